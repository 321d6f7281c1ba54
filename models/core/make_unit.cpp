#include "models/core/make_unit.h"

#include "models/core/transfer_engine.h"
#include "models/cube/movers.h"
#include "models/vector/vector_function_engine.h"
#include "models/vector/vector_unit.h"

namespace ascsim::models {
namespace {

TransferRates rates_of(PipeRole role, const Parameters& parameters) {
  if (role == PipeRole::gm_store) {
    return {true, parameters.mte3_issue_cycles, parameters.mte3_bytes_per_cycle,
            parameters.mte3_requests.whole(), parameters.l2_core_gb_s};
  }
  return {false, parameters.mte2_issue_cycles, parameters.mte2_bytes_per_cycle,
          parameters.mte2_requests.whole(), parameters.l2_core_gb_s};
}

}  // namespace

std::unique_ptr<PipeUnit> make_unit(PipeSpec spec, CoreContext& core, ChipState& state,
                                    MemoryInterface& memory) {
  const char* const name = name_of(spec.pipe);
  if (spec.role == PipeRole::gm_load || spec.role == PipeRole::gm_store) {
    const TransferRates rates = rates_of(spec.role, core.parameters);
    auto engine = rates.writes && core.parameters.arch == Arch::dav_3510
                      ? std::make_unique<StoreEngineWithL1>(name, core, spec.pipe, rates)
                      : std::make_unique<TransferEngine>(name, core, spec.pipe, rates);
    engine->memory.bind(memory);
    return engine;
  }
  if (core.parameters.arch == Arch::dav_2201) {
    return std::make_unique<VectorUnit>(name, core, spec.pipe, state.banks);
  }
  return std::make_unique<VectorFunctionEngine>(name, core, spec.pipe, state.banks, state.vf_costs);
}

}  // namespace ascsim::models
