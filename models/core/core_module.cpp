#include "models/core/core_module.h"

#include "models/core/transfer_engine.h"
#include "models/vector/vector_function_engine.h"
#include "models/vector/vector_unit.h"

namespace ascsim::models {
namespace {

const CoreKind& kind_of_core(const RunContext& run, int index) {
  const CoreKind* const kind = run.workload.core_kind(index);
  return kind != nullptr ? *kind : run.default_kind;
}

std::unique_ptr<PipeUnit> make_unit(PipeSpec spec, CoreContext& core, ChipState& state,
                                    MemoryTarget& l2) {
  const char* const name = name_of(spec.pipe);
  if (spec.role == PipeRole::gm_load || spec.role == PipeRole::gm_store) {
    auto engine = std::make_unique<TransferEngine>(name, core, spec, state.l2_tags);
    engine->l2.socket.bind(l2.socket);
    return engine;
  }
  if (spec.role != PipeRole::vector) return std::make_unique<PipeUnit>(name, core, spec.pipe);
  if (core.run.parameters.arch == Arch::dav_2201) {
    return std::make_unique<VectorUnit>(name, core, spec.pipe, state.banks);
  }
  return std::make_unique<VectorFunctionEngine>(name, core, spec.pipe, state.banks, state.vf_costs);
}

}  // namespace

CoreModule::CoreModule(const sc_core::sc_module_name& name, RunContext& run, int index,
                       ChipState& state, MemoryTarget& l2)
    : sc_module(name), context_{run, kind_of_core(run, index), index}, scalar_("scalar", context_) {
  scalar_.l2.socket.bind(l2.socket);
  for (const PipeSpec& spec : context_.kind.queued_pipes()) {
    scalar_.attach(spec.pipe, *pipes_.emplace_back(make_unit(spec, context_, state, l2)));
  }
  context_.timing.cube = context_.kind.is_cube();
  SC_METHOD(activate);
  sensitive << wake_;
}

void CoreModule::begin_block(int block, Moment start) {
  context_.block = block;
  context_.run.workload.begin_block(context_.index, context_.block);
  context_.flags.clear();
  for (const auto& pipe : pipes_) pipe->begin_block(start);
  scalar_.begin_block(start);
  begin_ = start.time;
  running_ = true;
}

// An exception must not cross SystemC, which would turn it into a report.
void CoreModule::activate() {
  RunContext& run = context_.run;
  if (!running_ || run.stopped) return;
  try {
    context_.clock.set_now(simcontext()->time_stamp().value());
    do {
      run_units();
    } while (!run.stopped && next_block());
    const Picoseconds delay = context_.clock.delay_to_wake();
    if (delay != CoreClock::kNever) wake_.notify(sc_core::sc_time::from_value(delay));
  } catch (...) {
    run.failure = std::current_exception();
    run.stopped = true;
  }
}

// Runs the units until each one waits for the clock, for another core, or for ever.
void CoreModule::run_units() {
  scalar_.advance();
  for (bool moved = true; moved && !context_.run.stopped;) {
    moved = false;
    for (const auto& pipe : pipes_) moved |= pipe->advance();
    if (moved) scalar_.advance();
  }
}

// The core that is free first takes the next block.
bool CoreModule::next_block() {
  const std::optional<Moment> end = scalar_.block_end();
  if (!end || !context_.clock.reached(end->time)) return false;
  end_ = end->time;
  context_.timing.cycles += end_ - begin_;
  ++context_.timing.blocks;
  ++context_.run.blocks_ended;
  running_ = false;
  context_.run.end_block(context_.index, *end);
  return running_;
}

}  // namespace ascsim::models
