#include "models/simulator.h"

#include <deque>
#include <stdexcept>

#include "models/system/chip_simulation.h"
#include "models/system/timed_calls.h"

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

void throw_unless_ended(const models::ChipLaunch& launch) {
  if (launch.failure) std::rethrow_exception(launch.failure);
  if (launch.on_end) throw std::runtime_error("the simulation stopped before the launch had ended");
}

}  // namespace

struct Simulator::State {
  Chip chip;
  MemoryFactory make_gm;
  models::ChipState lasting{chip.parameters()};
  CoreKind vector_kind = vector_core(chip.ub_bytes());
  Waves* waves = nullptr;
};

Simulator::Simulator(Chip chip, MemoryFactory make_gm)
    : state_(new State{std::move(chip), std::move(make_gm)}) {}

Simulator::Simulator(const Simulator& other)
    : Simulator(other.state_->chip, other.state_->make_gm) {
  const models::ChipState& source = other.state_->lasting;
  state_->lasting.cold = source.cold;
  state_->lasting.process_starts = source.process_starts;
  state_->lasting.l2_tags = source.l2_tags;
}

Simulator::~Simulator() = default;

void Simulator::start_process() { state_->lasting.process_starts = true; }

void Simulator::record(Waves* waves) { state_->waves = waves; }

Timing Simulator::run(Workload& workload, std::span<Listener* const> listeners) {
  if (workload.block_count() < 1) throw std::invalid_argument("a launch needs at least one block");
  const models::Parameters& parameters = state_->chip.parameters();
  const BlockLayout layout = models::layout_on(parameters, workload);

  const std::vector<models::CoreSpec> cores = cores_for(workload, layout, state_->vector_kind);
  // Nothing resets a user's model of GM, or takes the probes for the waves off a chip.
  const bool reusable = !state_->make_gm && state_->waves == nullptr;
  auto simulation =
      reusable ? models::ChipSimulation::take(state_->chip, cores)
               : std::make_unique<models::ChipSimulation>(state_->chip, cores, state_->make_gm);
  if (state_->waves != nullptr) simulation->chip().record(*state_->waves);
  // The model of GM may have processes that never end.
  models::ChipLaunch launch{workload, listeners, sc_core::sc_pause};
  simulation->chip().dispatcher().submit(launch);
  simulation->run(state_->lasting);
  throw_unless_ended(launch);
  launch.timing.hbm_busy_us = simulation->gm().busy_time().to_seconds() * 1e6;
  if (reusable) models::ChipSimulation::give_back(std::move(simulation));
  return std::move(launch.timing);
}

void Simulator::run_together(std::span<Overlapping> launches) {
  if (launches.empty()) return;
  const models::Parameters& parameters = state_->chip.parameters();
  const models::ChipCores cores(state_->chip);
  models::ChipSimulation simulation(state_->chip, cores.specs(), state_->make_gm);
  models::ChipModule& chip = simulation.chip();
  models::TimedCalls calls("calls");

  std::deque<models::ChipLaunch> runs;
  std::vector<std::size_t> awaited;
  std::vector<std::vector<std::size_t>> followers(launches.size());
  std::size_t ended = 0;
  const auto release_followers = [&](std::size_t index) {
    for (const std::size_t follower : followers[index]) {
      if (--awaited[follower] == 0) chip.dispatcher().submit(runs[follower]);
    }
    if (++ended == launches.size()) sc_core::sc_pause();
  };
  for (std::size_t index = 0; index < launches.size(); ++index) {
    const auto on_end = [&, index] {
      calls.after(models::overhead_of_launch(parameters), [&, index] { release_followers(index); });
    };
    runs.push_back({*launches[index].workload, {}, on_end});
    awaited.push_back(launches[index].after.size());
    for (const std::size_t earlier : launches[index].after) followers.at(earlier).push_back(index);
    if (awaited.back() == 0) chip.dispatcher().submit(runs.back());
  }
  simulation.run(state_->lasting);
  for (std::size_t index = 0; index < launches.size(); ++index) {
    throw_unless_ended(runs[index]);
    launches[index].start_us = runs[index].origin / parameters.clock_mhz;
    launches[index].end_us = launches[index].start_us + runs[index].timing.task_us;
  }
}

}  // namespace ascsim
