// Runs one lane-wise instruction: it declares the accesses, checks for overlap, tracks
// uninitialised data and computes the values.
#pragma once

#include <functional>
#include <span>

#include "sim/calls/vector/stream.h"
#include "sim/isa/lanes.h"

namespace ascsim::vector {

// Some consecutive repeats as plain arrays. Only the last repeat may be incomplete. A 1-bit lane is
// stored as a byte that holds 0 or 1.
struct Chunk {
  void* result;
  const void* sources[3];
  std::size_t lanes;
  std::int64_t first_lane;  // of the whole instruction
};

using Compute = std::function<void(const Chunk&)>;

inline Compute computing(LaneFunction lanes, const LaneMode& mode) {
  return [lanes, mode](const Chunk& chunk) {
    lanes(chunk.result, chunk.sources[0], chunk.sources[1], chunk.sources[2], chunk.lanes, mode);
  };
}

// Which of its sources a lane's result needs.
enum class Dependence : std::uint8_t {
  all,
  chosen,       // the third source, and the source that it selects
  unless_zero,  // both sources, unless one of them is an initialised zero
};

struct LaneJob {
  Stream& result;
  std::span<Stream> sources;  // at most three
  // The index of a source that may be the result itself, or -1. Each repeat then reads what the
  // earlier repeats wrote.
  int accumulator = -1;
  Dependence dependence = Dependence::all;
};

// Leaves the record to the caller.
void run(Operation& op, const LaneJob& job, const Compute& compute);

// The record of `job`. Its sources are the first two that lie in UB.
VectorOp record_of(const LaneJob& job, Opcode opcode, DataType result, DataType source);

}  // namespace ascsim::vector
