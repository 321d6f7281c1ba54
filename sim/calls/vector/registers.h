// The vector unit's registers, which carry state from one call to the next.
#pragma once

#include <array>
#include <optional>

#include "sim/abi/vector_move.h"
#include "sim/abi/vector_reduce.h"
#include "sim/exec/operation.h"
#include "sim/isa/byte_mask.h"

namespace ascsim::vector {

struct ReducedRegister {
  abi::Reduced reduced{};
  DataType type = DataType::other;  // until a reduction fills it
  bool written = true;              // false if it comes from garbage
};

struct Registers {
  bool counter_mode = false;
  ByteMask mask = ByteMask::full();  // a bit for each lane; in counter mode, word 0 is the count
  std::array<std::uint64_t, 2> compare{};
  std::optional<std::uint64_t> dequant_scale;
  std::optional<abi::UbRef> dequant_table;
  ReducedRegister sum;
  ReducedRegister extreme;
  abi::MergeCounts merge_counts{};
};

inline Registers& registers(const Operation& op) { return op.core.state<Registers>(); }

// What the control register says of saturation, and the architecture of subnormals.
inline LaneMode arithmetic_mode(const Operation& op) {
  const ControlRegister& control = op.core.control();
  return {.saturate_float16 = control.saturates_float16(),
          .saturate_integer = control.saturates_integer_arithmetic(),
          .flush_subnormals = op.arch() == Arch::dav_3510};
}
LaneMode cast_mode(const Operation& op, abi::CastMode mode = abi::CastMode::none);

// Holds the scalar unit, which is about to read a register, until the vector pipe is idle.
void await_vector(Operation& op);

}  // namespace ascsim::vector
