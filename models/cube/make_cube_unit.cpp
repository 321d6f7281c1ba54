#include "models/cube/make_cube_unit.h"

#include "models/cube/fixpipe.h"
#include "models/cube/matrix_unit.h"
#include "models/cube/movers.h"

namespace ascsim::models {

std::unique_ptr<PipeUnit> make_cube_unit(PipeSpec spec, CoreContext& core, CubeBuffers& buffers,
                                         MemoryInterface& memory) {
  const char* const name = name_of(spec.pipe);
  switch (spec.role) {
    case PipeRole::gm_load: {
      auto unit = std::make_unique<OperandLoader>(name, core, spec.pipe);
      unit->memory.bind(memory);
      buffers.bind(unit->buffers);
      return unit;
    }
    case PipeRole::local_copy: {
      auto unit = std::make_unique<OperandMover>(name, core, spec.pipe);
      buffers.bind(unit->buffers);
      return unit;
    }
    case PipeRole::matrix: {
      auto unit = std::make_unique<MatrixUnit>(name, core, spec.pipe);
      unit->l0c.bind(buffers.l0c);
      return unit;
    }
    case PipeRole::fixpipe: {
      auto unit = std::make_unique<FixpipeUnit>(name, core, spec.pipe);
      unit->memory.bind(memory);
      unit->l0c.bind(buffers.l0c);
      buffers.bind(unit->buffers);
      return unit;
    }
    default: {
      const Parameters& chip = core.parameters;
      const TransferRates rates{true, chip.mte3_issue_cycles, chip.mte3_bytes_per_cycle,
                                chip.mte3_requests.whole(), kLinkWithoutLimit};
      auto unit = std::make_unique<TransferEngine>(name, core, spec.pipe, rates);
      unit->memory.bind(memory);
      return unit;
    }
  }
}

}  // namespace ascsim::models
