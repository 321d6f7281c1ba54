#include "models/simulator.h"

#include <stdexcept>

#include "models/memory/hbm.h"
#include "models/system/chip_module.h"
#include "models/system/simulation_scope.h"

// SystemC's shared library refers to this, although only its own main() would call it.
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }

namespace ascsim {
namespace {

// Building a core takes time, so a run has only those that it uses.
std::vector<models::CoreSpec> cores_for(const Workload& workload, const BlockLayout& layout,
                                        const CoreKind& default_kind) {
  std::vector<models::CoreSpec> cores;
  for (int core = 0; core < layout.cores(); ++core) {
    const CoreKind* const kind = workload.core_kind(core);
    cores.push_back({kind != nullptr ? kind : &default_kind, layout.slot_of(core)});
  }
  return cores;
}

}  // namespace

struct Simulator::State {
  Chip chip;
  MemoryFactory make_gm;
  models::ChipState lasting{chip.parameters()};
  CoreKind vector_kind = vector_core(chip.ub_bytes());
};

Simulator::Simulator(Chip chip, MemoryFactory make_gm)
    : state_(new State{std::move(chip), std::move(make_gm)}) {}

Simulator::~Simulator() = default;

void Simulator::start_process() { state_->lasting.process_starts = true; }

Timing Simulator::run(Workload& workload, std::span<Listener* const> listeners) {
  if (workload.block_count() < 1) throw std::invalid_argument("a launch needs at least one block");
  const models::Parameters& parameters = state_->chip.parameters();
  const BlockLayout layout =
      workload.layout().on_chip(parameters.core_count.whole(), parameters.cube_core_count());

  const models::SimulationScope scope;
  const std::unique_ptr<models::MemoryTarget> gm =
      state_->make_gm ? state_->make_gm() : std::make_unique<models::Hbm>("gm", parameters);
  models::ChipModule chip("chip", parameters, state_->lasting,
                          cores_for(workload, layout, state_->vector_kind));
  chip.gm_socket().bind(gm->socket);
  // The model of GM may have processes that never end.
  models::ChipLaunch launch{workload, listeners, sc_core::sc_pause};
  chip.dispatcher().submit(launch, layout);
  sc_core::sc_start();
  if (launch.failure) std::rethrow_exception(launch.failure);
  if (launch.on_end) throw std::runtime_error("the simulation stopped before the launch had ended");
  launch.timing.hbm_busy_us = gm->busy_time().to_seconds() * 1e6;
  return std::move(launch.timing);
}

}  // namespace ascsim
