// What a record moves to or from GM.
#pragma once

#include <cstdint>
#include <variant>

#include "sim/isa/instruction.h"

namespace ascsim {

// That of a copy or of a Fixpipe, or else null. `Record` is an Instruction, which may be const.
template <class Record>
auto* gm_transfer_of(Record& record) {
  auto* fixpipe = std::get_if<FixpipeOp>(&record.work);
  return fixpipe != nullptr && fixpipe->to == Space::gm ? &fixpipe->gm
                                                        : std::get_if<Transfer>(&record.work);
}

inline std::int64_t bytes_of(const Transfer& copy) {
  return std::int64_t{copy.bursts} * copy.burst_bytes;
}

}  // namespace ascsim
