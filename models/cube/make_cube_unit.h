// Chooses the unit that runs each pipe of a cube core.
#pragma once

#include <memory>

#include "models/core/pipe_unit.h"
#include "models/cube/buffers.h"

namespace ascsim::models {

// Binds the unit to the buffers and to `memory` as it needs. Its flags are left to the caller.
std::unique_ptr<PipeUnit> make_cube_unit(PipeSpec spec, CoreContext& core, CubeBuffers& buffers,
                                         MemoryInterface& memory);

}  // namespace ascsim::models
