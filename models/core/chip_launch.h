// One launch, as the chip sees it: its work, what its cores share, and its result.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>

#include "models/core/flags.h"
#include "models/core/plain_code_timer.h"
#include "models/memory/ticks.h"
#include "models/timing.h"
#include "models/workload.h"

namespace ascsim::models {

// A cache miss in L2 takes longer than this, and the chips' numbers were fitted with it.
inline constexpr double kLargestQuantumNs = 64;

struct ChipLaunch {
  // ---- Given by whoever submits it.
  Workload& workload;
  std::span<Listener* const> listeners;
  // Called once, when the last block has ended or the launch has stopped. The chip does not use
  // the launch afterwards.
  std::function<void()> on_end;
  double quantum_ns = kLargestQuantumNs;

  // ---- The result.
  Timing timing{};
  std::exception_ptr failure{};  // what a workload, a listener or GM threw

  // ---- Shared by its cores.
  double origin = 0;  // the cycle in which it began; listeners and workloads count from there
  bool cold = false;  // no launch has run on this chip yet
  bool first_of_process = false;
  bool stopped = false;
  double last_block_start = 0;
  double assumed_cycles = 0;  // of all pipes' busy time
  std::optional<CrossCoreNetwork> cross_core{};
  // When the scalar units issued those sets; see WaitCrossCore.
  std::optional<CrossCoreNetwork> cross_core_issues{};
  std::optional<PlainCodeTimer> plain_code{};
};

}  // namespace ascsim::models
