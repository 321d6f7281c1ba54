// Which part of the vector-function engine runs an opcode, and what kind of register it writes.
#pragma once

#include <cstdint>

#include "sim/isa/opcode.h"

namespace ascsim::models {

enum class VfResult : std::uint8_t { vector, mask, none };

struct VfOpClass {
  VfUnit unit = VfUnit::add;
  VfResult result = VfResult::vector;

  constexpr bool computes() const { return !loads() && !stores() && unit != VfUnit::barrier; }
  constexpr bool loads() const { return unit == VfUnit::load || unit == VfUnit::wide_load; }
  constexpr bool stores() const { return unit == VfUnit::store || unit == VfUnit::wide_store; }
};

constexpr VfOpClass class_of(Opcode opcode) {
  if (has_trait(opcode, op_traits::kWritesNoRegister)) return {unit_of(opcode), VfResult::none};
  return {unit_of(opcode),
          has_trait(opcode, op_traits::kWritesMask) ? VfResult::mask : VfResult::vector};
}

}  // namespace ascsim::models
