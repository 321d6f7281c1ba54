// What the Matmul library needs of the runtime beyond the basic calls.
#pragma once

#include <cstdint>

#include "sim/abi/sync.h"

namespace ascsim::abi {

// A kernel that reaches this, and declares no type, gets two vector cores for each cube core.
void become_matmul_client(Site site);

}  // namespace ascsim::abi

namespace ascsim::abi::matmul {

inline constexpr int kMostObjects = 4;

// The library's own arithmetic, which the chip file gives a time.
enum class Work : std::uint8_t {
  call,           // of a method that starts a product
  step,           // around one Mmad
  constant_step,  // likewise, under a constant tiling
  load,           // around one copy into L1
};
void work(Work kind, Site site);

// The first stops the launch. The message follows the name of the call.
[[noreturn]] void reject(const char* call, const char* message, Site site);
void warn(const char* call, const char* message, Site site);

// Zeroed memory that lasts as long as the block. Each call of a block gets the same.
void* block_memory(std::int64_t bytes, Site site);
// The size of one of the cube core's memories.
std::int64_t capacity(Space space, Site site);
// GM that stands for the system's workspace. Each vector core has its own for each `purpose`.
GmRef staging(int purpose, std::int64_t bytes, Site site);

// ---- On a vector core. A message arrives when the core's earlier MTE3 copies have ended.

// Stops the launch if it has no cube cores.
void require_cube_core(const char* call, Site site);
void send(const char* call, const void* message, std::int64_t bytes, Site site);
void await_reply(const char* call, int object, Site site);
void disconnect(Site site);

// ---- On a cube core. A client is named by its sub-block.

inline constexpr int kAnyClient = -1;
// Waits for the next message of `client`, and returns its sender. Returns kAnyClient instead once
// that client has disconnected, or all of them have.
int receive(int client, void* message, std::int64_t bytes, Site site);
// The reply arrives when the earlier work of `pipe` has ended.
void reply(const char* call, int client, int object, pipe_t pipe, Site site);

}  // namespace ascsim::abi::matmul
