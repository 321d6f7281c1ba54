// The code that the reductions share, also for use in calls that consist of several instructions.
#pragma once

#include "sim/abi/vector_reduce.h"
#include "sim/calls/vector/stream.h"

namespace ascsim::vector {

// add, max or min.
constexpr Opcode combining(abi::Reduction reduction) {
  if (reduction == abi::Reduction::sum) return Opcode::add;
  return reduction == abi::Reduction::max ? Opcode::max : Opcode::min;
}

// The repeats of a source as one contiguous array, in which the masked-off lanes hold the identity
// of the reduction. The source must have been read. It uses scratch slot 0.
class PaddedLanes {
 public:
  PaddedLanes(const Stream& source, Opcode combine, DataType type);

  const std::byte* data() const { return data_; }
  // The first lane of `repeat` that holds its maximum or minimum.
  std::int64_t first_extreme(std::int64_t repeat) const;
  // The same over all repeats, together with the bits of that value. `by_repeat` holds the result
  // of each repeat.
  abi::Reduced overall_extreme(const std::byte* by_repeat) const;

 private:
  const Repeats& repeats_;
  Opcode combine_;
  DataType type_;
  const std::byte* data_;
  std::uint8_t active_[kVectorBytes];  // for each lane, unless the lanes are consecutive
};

// Runs one instruction of abi::reduce_each and issues its record, on any architecture.
void run_reduce_each(Operation& op, abi::VectorCall id, abi::Reduction reduction,
                     const abi::Extent& extent, const abi::LocalRef& dst, std::int64_t dst_stride,
                     const abi::Operand& src, abi::IndexOrder order = abi::IndexOrder::only_value);

}  // namespace ascsim::vector
