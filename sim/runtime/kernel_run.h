// One run of a kernel over all its blocks. It connects the cores, their scheduler and the listeners
// of their stream, and it is the Workload from which the chip model takes its batches.
#pragma once

#include <optional>
#include <vector>

#include "models/simulator.h"
#include "sim/advice/recorder.h"
#include "sim/exec/core.h"
#include "sim/runtime/check_feed.h"
#include "sim/runtime/core_pool.h"
#include "sim/runtime/device.h"
#include "sim/runtime/signal_guard.h"
#include "sim/watch/non_finite.h"
#include "sim/watch/unwritten_output.h"
#include "sim/watch/watch.h"

namespace ascsim {

// What an earlier attempt has learnt of the cores that a kernel needs.
struct CoreRequest {
  abi::KernelType type{};
  bool serves_cube = false;  // without this, a mixed kernel runs on its vector cores alone
};

// Several may exist, but only one may run its kernel at a time.
class KernelRun : private Workload {
 public:
  // `kind` is that of the vector cores.
  KernelRun(const Chip& chip, CoreKind kind, GlobalMemory& memory, const Kernel& kernel, int blocks,
            const LaunchOptions& options, const SignalGuard& signals,
            const CoreRequest& cores = {});

  // `simulator` is not used with timing off.
  Report run(Simulator& simulator);
  Report run(const ChipTimer& timer);
  // After run(), the cores on which the kernel must be run instead.
  std::optional<CoreRequest> restart_as() const {
    if (!launch_.restart_as) return std::nullopt;
    return CoreRequest{*launch_.restart_as, launch_.serves_cube};
  }

 private:
  int block_count() const override { return launch_.layout.groups; }
  BlockLayout layout() const override { return launch_.layout; }
  bool auto_sync() const override { return launch_.kernel.auto_sync; }
  bool vf_fusion() const override { return launch_.kernel.vf_fusion; }
  int argument_bytes() const override { return launch_.kernel.argument_bytes; }
  const CoreKind* core_kind(int core) const override {
    return launch_.layout.is_cube_core(core) ? &cube_kind_ : &kind_;
  }
  void begin_block(int core, int block) override;
  Batch next_batch(int core, std::uint64_t cycle) override;

  void begin_member(int core, int block);
  std::optional<Checker> make_checker();
  // Returns whether every block ended.
  bool run_timed(const ChipTimer& timer);

  CoreKind kind_;
  CoreKind cube_kind_;
  LaunchState launch_;
  const SignalGuard& signals_;
  CorePoolLease pool_;
  std::vector<Core*> cores_;
  std::vector<int> groups_;  // the last that each slot has begun
  Scheduler scheduler_;
  std::optional<Checker> checker_;
  SyncTracker sync_;
  CheckFeed check_feed_;
  ChipFeed& chip_feed_;
  std::optional<advice::Recorder> recorder_;
  std::optional<Watch> watch_;
  std::optional<NonFiniteCheck> non_finite_;
  std::optional<UnwrittenOutputCheck> unwritten_;
};

}  // namespace ascsim
