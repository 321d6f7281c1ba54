#include "models/core/core_module.h"

#include "models/core/make_unit.h"
#include "models/cube/make_cube_unit.h"

namespace ascsim::models {

CoreModule::CoreModule(const sc_core::sc_module_name& name, const Parameters& parameters,
                       const CoreKind& kind, int position, ChipState& state)
    : sc_module(name),
      context_{parameters, kind},
      position_(position),
      flags_(context_),
      bus_("biu", context_, position, wake_),
      scalar_("scalar", context_) {
  scalar_.flags.bind(flags_);
  scalar_.memory.bind(bus_);
  if (kind.is_cube()) buffers_ = std::make_unique<CubeBuffers>("buffers", parameters);
  for (const PipeSpec& spec : kind.queued_pipes()) {
    PipeUnit& unit = *pipes_.emplace_back(buffers_ ? make_cube_unit(spec, context_, *buffers_, bus_)
                                                   : make_unit(spec, context_, state, bus_));
    unit.flags.bind(flags_);
    scalar_.pipes.bind(unit);
  }
  SC_METHOD(activate);
  sensitive << wake_;
  dont_initialize();
}

void CoreModule::join(ChipLaunch& launch, int index) {
  context_.launch = &launch;
  context_.index = index;
  context_.timing = {.cube = context_.kind.is_cube()};
  context_.clock.set_quantum(static_cast<Ticks>(launch.quantum_ns * ticks_per_ns()));
  bus_.begin_launch();
  for (const auto& pipe : pipes_) pipe->begin_launch();
  scalar_.begin_launch();
}

void CoreModule::begin_block(int block, Moment start) {
  context_.block = block;
  context_.launch->workload.begin_block(context_.index, block);
  if (context_.probe) context_.probe->begin_block(block, start.time);
  flags_.begin_block();
  if (buffers_) buffers_->l0c.begin_block();
  for (const auto& pipe : pipes_) pipe->begin_block(start);
  scalar_.begin_block(start);
  begin_ = start.time;
  running_ = true;
  if (active_) return;
  will_wake_ = true;
  wake_.notify();
}

CoreTiming CoreModule::leave() {
  context_.launch = nullptr;
  running_ = false;
  return context_.timing;
}

void CoreModule::wake() {
  will_wake_ = true;
  wake_.notify(sc_core::SC_ZERO_TIME);
}

// An exception must not cross SystemC, which would turn it into a report.
void CoreModule::activate() {
  if (!running_ || context_.launch->stopped) return;
  ChipLaunch& launch = *context_.launch;
  active_ = true;
  will_wake_ = false;
  try {
    context_.clock.set_now(simcontext()->time_stamp().value());
    do {
      run_units();
    } while (!launch.stopped && end_block() && running_);
    const Ticks delay = context_.clock.delay_to_wake();
    if (delay != CoreClock::kNever) wake_.notify(sc_core::sc_time::from_value(delay));
    will_wake_ |= delay != CoreClock::kNever || bus_.awaits_memory();
  } catch (...) {
    launch.failure = std::current_exception();
    launch.stopped = true;
  }
  active_ = false;
  if (context_.probe) context_.probe->on_clock(context_.clock.cycles_in(context_.clock.now()));
  if (launch.stopped || !can_go_on()) dispatcher->halt(position_);
}

// Runs the units until each one waits for the clock, for memory, for another core, or for ever.
void CoreModule::run_units() {
  scalar_.advance();
  for (bool moved = true; moved && !context_.launch->stopped;) {
    moved = false;
    for (const auto& pipe : pipes_) moved |= pipe->advance();
    if (moved) scalar_.advance();
  }
}

// A block ends only when the clock has come to its end, so that the core that is free first takes
// the next one.
bool CoreModule::end_block() {
  const std::optional<Moment> end = scalar_.block_end();
  if (!end || !context_.clock.reached(end->time)) return false;
  context_.timing.cycles += end->time - begin_;
  ++context_.timing.blocks;
  running_ = false;
  if (context_.probe) context_.probe->end_block(end->time);
  dispatcher->end_block(position_, *end);
  return true;
}

}  // namespace ascsim::models
