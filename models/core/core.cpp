#include "models/core/core.h"

#include "models/vector/vector_function_engine.h"
#include "models/vector/vector_unit.h"

namespace ascsim::models {
namespace {

std::unique_ptr<PipeUnit> make_vector_pipe(CoreContext& core, UnifiedBuffer& ub, VfCosts& costs) {
  if (core.run.parameters.arch == Arch::dav_2201) {
    return std::make_unique<VectorUnit>("vector", core, ub);
  }
  return std::make_unique<VectorFunctionEngine>("vector", core, ub, costs);
}

}  // namespace

Core::Core(const sc_core::sc_module_name& name, RunContext& run, int index, ChipState& state,
           MemoryTarget& l2)
    : sc_module(name),
      context_{run, index},
      ub_("ub", run.parameters, state.banks),
      vector_(make_vector_pipe(context_, ub_, state.vf_costs)),
      mte2_("mte2", context_, Pipe::mte2, state.l2_tags),
      mte3_("mte3", context_, Pipe::mte3, state.l2_tags),
      scalar_("scalar", context_, {{nullptr, vector_.get(), &mte2_, &mte3_}}) {
  for (MemoryPort* port : {&scalar_.l2, &mte2_.l2, &mte3_.l2}) port->socket.bind(l2.socket);
  SC_METHOD(activate);
  sensitive << wake_;
}

void Core::begin_block(Moment start) {
  context_.block = context_.run.blocks_begun++;
  context_.run.workload.begin_block(context_.index, context_.block);
  context_.flags.clear();
  for (PipeUnit* pipe : std::initializer_list<PipeUnit*>{vector_.get(), &mte2_, &mte3_}) {
    pipe->begin_block(start);
  }
  scalar_.begin_block(start);
  begin_ = start.time;
  running_ = true;
}

// An exception must not cross SystemC, which would turn it into a report.
void Core::activate() {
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

// Until every unit waits for the clock, for another core or for ever.
void Core::run_units() {
  scalar_.advance();
  for (bool moved = true; moved && !context_.run.stopped;) {
    moved = mte2_.advance();
    moved |= vector_->advance();
    moved |= mte3_.advance();
    if (moved) scalar_.advance();
  }
}

// The core that is free first takes the next block.
bool Core::next_block() {
  const std::optional<Moment> end = scalar_.block_end();
  if (!end || !context_.clock.reached(end->time)) return false;
  end_ = end->time;
  context_.timing.cycles += end_ - begin_;
  ++context_.timing.blocks;
  ++context_.run.blocks_ended;
  running_ = false;
  if (context_.run.blocks_begun < context_.run.blocks) begin_block(*end);
  return running_;
}

}  // namespace ascsim::models
