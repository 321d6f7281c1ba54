// What all cores of one launch share.
#pragma once

#include <optional>

#include "models/chip.h"
#include "sim/check/checker.h"
#include "sim/exec/launch_options.h"
#include "sim/machine/global_memory.h"
#include "sim/report/report.h"
#include "sim/support/code_sites.h"

namespace ascsim {

class Watch;

struct LaunchState {
  const Chip& chip;
  GlobalMemory& memory;
  const Kernel& kernel;
  const LaunchOptions& options;
  int blocks = 1;
  int cores = 1;  // in use

  Report report{};
  Findings findings{options.policy};
  std::optional<Checker> checker{};
  Watch* watch = nullptr;
  CodeSites code_sites{};
  std::int64_t budget_bytes = 0;  // that report.ub_buffers reach up to
  std::size_t dumped_bytes = 0;
  RangeSet sync_workspaces{};  // of the software SyncAll, as simulated addresses
  std::optional<Site> asked_tiling_key{};
  bool wrote_gm = false;
  bool stopped = false;
  // Goes up with everything that may let a polling core go on.
  std::uint64_t progress = 0;
};

}  // namespace ascsim
