// What the reductions share, and what the calls that are made of them use.
#pragma once

#include "sim/abi/vector_reduce.h"
#include "sim/calls/vector/stream.h"

namespace ascsim::vector {

// add, max or min.
constexpr Opcode combining(abi::Reduction reduction) {
  if (reduction == abi::Reduction::sum) return Opcode::add;
  return reduction == abi::Reduction::max ? Opcode::max : Opcode::min;
}

// The repeats of a source that has been read, side by side, with masked-off lanes set to change no
// result. Uses scratch slot 0.
class PaddedLanes {
 public:
  PaddedLanes(const Stream& source, Opcode combine, DataType type);

  const std::byte* data() const { return data_; }
  // The first lane of `repeat` that holds its maximum or minimum.
  std::int64_t first_extreme(std::int64_t repeat) const;
  // The same over all repeats, given what each reduces to, with the bits of that value.
  abi::Reduced overall_extreme(const std::byte* by_repeat) const;

 private:
  const Repeats& repeats_;
  Opcode combine_;
  DataType type_;
  const std::byte* data_;
  std::uint8_t active_[kVectorBytes];  // for each lane, unless the lanes are consecutive
};

// One instruction of abi::reduce_each, with its record, whatever the architecture.
void run_reduce_each(Operation& op, abi::VectorCall id, abi::Reduction reduction,
                     const abi::Extent& extent, const abi::LocalRef& dst, std::int64_t dst_stride,
                     const abi::Operand& src, abi::IndexOrder order = abi::IndexOrder::only_value);

}  // namespace ascsim::vector
