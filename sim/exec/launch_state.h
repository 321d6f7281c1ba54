// What all cores of one launch share.
#pragma once

#include <memory>
#include <optional>

#include "models/chip.h"
#include "sim/abi/kernel_type.h"
#include "sim/check/sync_tracker.h"
#include "sim/exec/execution_listener.h"
#include "sim/exec/foreign_calls.h"
#include "sim/exec/launch_options.h"
#include "sim/exec/scheduler.h"
#include "sim/machine/global_memory.h"
#include "sim/report/report.h"
#include "sim/support/code_sites.h"

namespace ascsim {

class MatmulService;

struct LaunchState {
  // Makes these buffers the report's UB budget if they need more than any so far. Called before
  // buffers are dropped.
  void record_budget(const BufferLayout& layout) {
    const std::int64_t used = layout.used_bytes();
    if (used <= budget_bytes) return;
    budget_bytes = used;
    report.ub_buffers = layout.budget();
  }

  const Chip& chip;
  GlobalMemory& memory;
  const Kernel& kernel;
  const LaunchOptions& options;
  abi::KernelType type{};
  BlockLayout layout{};
  int cores = layout.cores();  // in use

  Report report{};
  Findings findings{options.policy};
  ExecutionListeners listeners{};
  SyncTracker* sync = nullptr;              // set before the first block begins
  Scheduler* scheduler = nullptr;           // likewise
  std::shared_ptr<MatmulService> matmul{};  // sim/calls defines it
  CodeSites code_sites{};
  std::int64_t budget_bytes = 0;  // how far report.ub_buffers reach
  std::size_t dumped_bytes = 0;
  bool times_pointers = false;  // the kernel tells of every access through one
  RangeSet sync_workspaces{};   // of the software SyncAll, as simulated addresses
  std::optional<Site> asked_tiling_key{};
  std::optional<abi::KernelType> restart_as{};  // the run has stopped, and its report is void
  ForeignCalls foreign_calls{};
  bool serves_cube = false;  // the kernel was also built for cube cores
  bool wrote_gm = false;
  bool stopped = false;
};

}  // namespace ascsim
