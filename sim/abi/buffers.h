// Placing buffers in local memory, and passing them between pipes in queues.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"

namespace AscendC {

enum class TPosition : std::uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};

}  // namespace AscendC

namespace ascsim::abi {

using Position = AscendC::TPosition;

// GM stands for every position that has no local memory on these chips.
constexpr Space memory_at(Position position) {
  switch (position) {
    case Position::VECIN:
    case Position::VECOUT:
    case Position::VECCALC:
      return Space::ub;
    case Position::A1:
    case Position::B1:
    case Position::C1:
    case Position::TSCM:
    case Position::SPM:
      return Space::l1;
    case Position::A2:
      return Space::l0a;
    case Position::B2:
      return Space::l0b;
    case Position::CO1:
      return Space::l0c;
    case Position::C2:
      return Space::bias;
    case Position::C2PIPE2GM:
    case Position::C2PIPE2LOCAL:
      return Space::scale;
    default:
      return Space::gm;
  }
}

// Names a pool or a queue within a block.
using Handle = std::int32_t;
inline constexpr Handle kNoHandle = -1;
inline constexpr Handle kPipePool = 0;  // the TPipe's, which has all of every memory

// Where a queue's data comes from and goes to; that decides its flags.
struct Route {
  Position from;
  Position to;
};

void open_pipe(void* pipe, Site site);
void close_pipe(void* pipe, bool drain, Site site);
void* current_pipe();
// Where it was made. The kernel does not keep this, since an overrun of its stack could wreck it.
Site pipe_site();

// `shared` is a pool whose memory the new one reuses, or kNoHandle.
Handle make_pool(Handle parent, Position position, std::int64_t bytes, Handle shared,
                 std::int64_t most_buffers, Site site);
void reset_pool(Handle pool, Site site);
LocalRef make_buffer(Handle pool, Position position, std::int64_t bytes, Site site);
// Part of a buffer; all that follows `offset` if `bytes` is negative.
LocalRef view_buffer(const LocalRef& buffer, std::int64_t offset, std::int64_t bytes, Site site);
LocalRef place_tensor(Position position, std::int64_t address, std::int64_t bytes,
                      bool by_allocator, Site site);
LocalRef unused_memory(Position position, Site site);
void set_tag(const LocalRef& tensor, std::int32_t tag, Site site);
std::int32_t get_tag(const LocalRef& tensor, Site site);

// `placements` is null, or an address and a size for each buffer.
Handle make_queue(Handle pool, Route route, int depth, std::int64_t count, std::int64_t bytes,
                  const std::int64_t* placements, Site site);
// `in_place` is for the forms that fill in a tensor, rather than return one.
LocalRef allocate_tensor(Handle queue, bool in_place, Site site);
bool enqueue(Handle queue, Route route, const LocalRef& tensor, Site site);
LocalRef dequeue(Handle queue, bool in_place, Site site);
void free_tensor(Handle queue, const LocalRef& tensor, Site site);
void free_events(Handle queue, Site site);

struct QueueCounts {
  int queued;
  int vacant;
  int idle;
};
QueueCounts count_queue(Handle queue, Site site);

}  // namespace ascsim::abi
