// The unit flags, by which Mmad and Fixpipe hand L0C to each other without an event. They are
// followed in program order, and each wait becomes an Await for the record that ends it.
#pragma once

#include "sim/calls/cube/operands.h"

namespace ascsim::cube {

UnitFlag unit_flag_of(const Operation& op, std::int64_t value);

// To be called just before an Mmad or a Fixpipe on `pipe` declares its operands. `sums` are offsets
// in L0C. Stops the launch if the device would wait for ever.
void pass_unit_flags(Operation& op, Pipe pipe, UnitFlag flag, const Footprint& sums);

void clear_unit_flags(CubeState& state);

// For the end of a block.
void report_unit_flags_left_full(Core& core);

}  // namespace ascsim::cube
