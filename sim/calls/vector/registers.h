// How calls read the vector unit's registers and the modes of the control register.
#pragma once

#include <array>
#include <optional>

#include "sim/abi/vector_move.h"
#include "sim/abi/vector_reduce.h"
#include "sim/calls/library_state.h"
#include "sim/isa/byte_mask.h"

namespace ascsim::vector {

inline VectorRegisters& registers(const Operation& op) { return op.core.state.vector; }
inline Modes& modes(const Operation& op) { return op.core.library.modes; }

// Sets normal mode and a full mask, as every call with a count does when it ends.
inline void restore_mask(const Operation& op) {
  registers(op).counter_mode = false;
  registers(op).mask = ByteMask::full();
  modes(op).overwrite(Mode::counter);
  modes(op).overwrite(Mode::mask);
}

// The control register determines saturation, and the architecture determines whether subnormals
// are flushed.
inline LaneMode arithmetic_mode(const Operation& op) {
  const ControlRegister& control = op.core.control();
  return {.saturate_float16 = control.saturates_float16(),
          .saturate_integer = control.saturates_integer_arithmetic(),
          .flush_subnormals = op.arch() == Arch::dav_3510,
          .spares_bfloat16 = op.arch() == Arch::dav_3510};
}
LaneMode cast_mode(const Operation& op, abi::CastMode mode = abi::CastMode::none);

// Makes the scalar unit wait until the vector pipe is idle, before it reads one of that pipe's
// registers.
void await_vector(Operation& op);

}  // namespace ascsim::vector
