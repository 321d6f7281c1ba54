// One run of a kernel over all its blocks. It connects the cores, their scheduler and the listeners
// of their stream, and it is the Workload from which the chip model takes its batches.
#pragma once

#include <optional>
#include <vector>

#include "models/simulator.h"
#include "sim/exec/core.h"
#include "sim/runtime/check_feed.h"
#include "sim/runtime/chip_feed.h"
#include "sim/runtime/signal_guard.h"
#include "sim/watch/non_finite.h"
#include "sim/watch/unwritten_output.h"
#include "sim/watch/watch.h"

namespace ascsim {

// Only one may exist at a time.
class KernelRun : private Workload {
 public:
  KernelRun(const Chip& chip, CoreKind kind, GlobalMemory& memory, const Kernel& kernel, int blocks,
            const LaunchOptions& options, const SignalGuard& signals, abi::KernelType type = {});

  // `simulator` is not used with timing off.
  Report run(Simulator& simulator);
  // After run(), the type with which the kernel must be run instead.
  std::optional<abi::KernelType> restart_as() const { return launch_.restart_as; }

 private:
  int block_count() const override { return launch_.blocks; }
  bool auto_sync() const override { return launch_.kernel.auto_sync; }
  bool vf_fusion() const override { return launch_.kernel.vf_fusion; }
  const CoreKind* core_kind(int /*core*/) const override { return &kind_; }
  void begin_block(int core, int block) override;
  Batch next_batch(int core, std::uint64_t cycle) override;

  std::optional<Checker> make_checker();
  // Returns whether every block ended.
  bool run_timed(Simulator& simulator);

  CoreKind kind_;
  LaunchState launch_;
  const SignalGuard& signals_;
  std::vector<Core*> cores_;
  Scheduler scheduler_;
  std::optional<Checker> checker_;
  SyncTracker sync_;
  CheckFeed check_feed_;
  ChipFeed& chip_feed_;
  std::optional<Watch> watch_;
  std::optional<NonFiniteCheck> non_finite_;
  std::optional<UnwrittenOutputCheck> unwritten_;
};

}  // namespace ascsim
