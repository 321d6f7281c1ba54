// Chooses the unit that runs each pipe of a vector core.
#pragma once

#include <memory>

#include "models/core/pipe_unit.h"
#include "models/system/chip_state.h"

namespace ascsim::models {

// Binds the unit to `memory` if it needs that. Its other ports are left to the caller.
std::unique_ptr<PipeUnit> make_unit(PipeSpec spec, CoreContext& core, ChipState& state,
                                    MemoryInterface& memory);

}  // namespace ascsim::models
