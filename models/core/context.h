// What every unit of a core may read: which core this is, what it runs, and its clock.
#pragma once

#include <memory>

#include "models/config/parameters.h"
#include "models/core/chip_launch.h"
#include "models/core/core_clock.h"
#include "models/core/core_probe.h"

namespace ascsim::models {

struct CoreContext {
  const Parameters& parameters;
  const CoreKind& kind;
  CoreClock clock{parameters.clock_mhz};
  ChipLaunch* launch = nullptr;  // null while the core is free
  int index = 0;                 // among the cores of that launch
  int block = 0;
  CoreTiming timing{};                 // in that launch
  std::unique_ptr<CoreProbe> probe{};  // null unless waves are recorded
};

// What one instruction did on one pipe.
struct Execution {
  Start start;
  double end = 0;
  double busy = 0;
  double assumed_share = 0;
  double conflict_cycles = 0;
  std::int64_t l2_hit_bytes = 0;
  Moment signal{};             // the set that a wait consumed
  bool awaits_memory = false;  // so `end` is only a lower bound
};

[[gnu::noinline]] inline void tell_listeners(const CoreContext& core,
                                             const Instruction& instruction, EventId id,
                                             const Execution& execution, double idle_from) {
  const ChipLaunch& launch = *core.launch;
  const double start = execution.start.moment.time;
  const InstructionEvent event{
      .instruction = instruction,
      .id = id,
      .block = core.block,
      .start = start - launch.origin,
      .end = execution.end - launch.origin,
      .busy = execution.busy,
      .stall = execution.start.stall,
      .stall_cycles = execution.start.stall == Stall::none ? 0 : std::max(0.0, start - idle_from),
      .cause = execution.start.moment.event(),
      .signal = execution.signal.event(),
      .conflict_cycles = execution.conflict_cycles,
      .l2_hit_bytes = execution.l2_hit_bytes,
      .assumed_share = execution.assumed_share};
  for (Listener* listener : launch.listeners) listener->on_instruction(event);
}

// Adds an execution to the totals and tells the listeners. Its pipe was idle from `idle_from`.
inline void record(CoreContext& core, const Instruction& instruction, EventId id,
                   const Execution& execution, double idle_from) {
  core.timing.busy[id.pipe] += execution.busy;
  core.launch->assumed_cycles += execution.busy * execution.assumed_share;
  if (!core.launch->listeners.empty()) tell_listeners(core, instruction, id, execution, idle_from);
}

}  // namespace ascsim::models
