// What the toolkit's helpers and the compiler's intrinsics need beyond the documented calls.
#pragma once

#include <cstdint>

#include "sim/abi/buffers.h"

namespace ascsim::abi {

// The tensor that reaches from `pointer` to the end of the buffer that it points into.
LocalRef tensor_at(const char* call, const volatile void* pointer, Site site);
// Where a pool's memory starts in UB.
std::int64_t pool_address(Handle pool, Site site);
// Writes a tensor's bytes to a file of the host, in no simulated time. Returns whether it could.
bool write_to_file(const LocalRef& tensor, const char* path, Site site);

// It is null as a block starts.
void set_system_workspace(std::uint8_t* workspace, Site site);
std::uint8_t* get_system_workspace(Site site);

// Tells the runtime, as a library is loaded, where its __BLOCK_LOCAL__ variables lie.
void declare_block_locals(char* start, char* end);

// The whole CTRL register.
std::uint64_t read_control(Site site);
void write_control(std::uint64_t bits, Site site);

float small_float_value(std::uint8_t bits, DataType type, Site site);
float hifloat8_value(std::uint8_t bits, Site site);

// These stop the launch. They are not marked noreturn, since the compiler would then drop the calls
// that follow, which `ascsim check` must list too.
void refuse_unmodelled(const char* what, Site site);
void retired_call(const char* call, Site site);  // one that only chips older than A2 have

}  // namespace ascsim::abi
