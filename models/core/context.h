// What the units of a run share, and what the units of a core share.
#pragma once

#include <exception>
#include <span>

#include "models/config/parameters.h"
#include "models/core/core_clock.h"
#include "models/core/flags.h"
#include "models/core/scalar_costs.h"
#include "models/timing.h"
#include "models/workload.h"

namespace ascsim::models {

struct RunContext {
  const Parameters& parameters;
  Workload& workload;
  std::span<Listener* const> listeners;
  BlockLayout layout;
  CrossCoreNetwork cross_core;
  CrossCoreNetwork cross_core_issues;  // when the scalar units issued the sets; see WaitCrossCore
  bool cold = false;                   // no launch has run on this chip yet
  bool first_of_process = false;
  CoreKind default_kind = vector_core(parameters.ub_bytes.whole());
  int groups_begun = 0;
  std::function<void(int core, Moment end)> end_block{};
  double last_block_start = 0;
  int blocks_ended = 0;
  Traffic traffic{};
  double assumed_cycles = 0;  // of all pipes' busy time
  bool stopped = false;
  std::exception_ptr failure{};
  ScalarCosts scalar_costs{parameters};
};

struct CoreContext {
  RunContext& run;
  const CoreKind& kind;
  int index = 0;
  int block = 0;
  CoreClock clock{run.parameters.clock_mhz};
  PipeFlagTimes flags{kind};
  CoreTiming timing{};
  double link_free = 0;  // of its link to L2, which its transfer engines share
};

// What one instruction did on one pipe.
struct Execution {
  Start start;
  double end = 0;
  double busy = 0;
  double assumed_share = 0;
  double conflict_cycles = 0;
  std::int64_t l2_hit_bytes = 0;
  Moment signal{};  // the set that a wait consumed
};

// Adds an execution to the totals and tells the listeners. Its pipe was idle from `idle_from`.
inline void record(CoreContext& core, const Instruction& instruction, EventId id,
                   const Execution& execution, double idle_from) {
  core.timing.busy[id.pipe] += execution.busy;
  core.run.assumed_cycles += execution.busy * execution.assumed_share;
  if (core.run.listeners.empty()) return;
  const double start = execution.start.moment.time;
  const InstructionEvent event{
      .instruction = instruction,
      .id = id,
      .block = core.block,
      .start = start,
      .end = execution.end,
      .busy = execution.busy,
      .stall = execution.start.stall,
      .stall_cycles = execution.start.stall == Stall::none ? 0 : std::max(0.0, start - idle_from),
      .cause = execution.start.moment.event(),
      .signal = execution.signal.event(),
      .conflict_cycles = execution.conflict_cycles,
      .l2_hit_bytes = execution.l2_hit_bytes,
      .assumed_share = execution.assumed_share};
  for (Listener* listener : core.run.listeners) listener->on_instruction(event);
}

}  // namespace ascsim::models
