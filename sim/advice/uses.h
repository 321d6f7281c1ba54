// The memory that a record reads and writes, as far as the record tells. Where it does not, the
// answer is too wide and never too narrow.
#pragma once

#include <boost/container/small_vector.hpp>

#include "sim/isa/core_kind.h"
#include "sim/isa/footprint.h"
#include "sim/isa/instruction.h"

namespace ascsim::advice {

// Addresses are those of sim/isa/address_map.h.
struct MemoryUse {
  Range bytes;
  bool write = false;

  bool conflicts_with(const MemoryUse& other) const {
    return (write || other.write) && bytes.overlaps(other.bytes);
  }
};

using MemoryUses = boost::container::small_vector<MemoryUse, 4>;

inline bool reads_ub(const RegisterOp& op) {
  return unit_of(op.opcode) == VfUnit::load || unit_of(op.opcode) == VfUnit::wide_load;
}

inline bool writes_ub(const RegisterOp& op) {
  return unit_of(op.opcode) == VfUnit::store || unit_of(op.opcode) == VfUnit::wide_store;
}

Range gm_hull(const Transfer& copy);
MemoryUses uses_of(const Instruction& record, const CoreKind& kind);

}  // namespace ascsim::advice
