// One run of a kernel over all its blocks: it feeds the chip model from the cores' fibers.
#pragma once

#include <memory>
#include <vector>

#include "models/simulator.h"
#include "sim/exec/core.h"
#include "sim/runtime/signal_guard.h"
#include "sim/watch/watch.h"

namespace ascsim {

// Only one may exist at a time.
class KernelRun : private Workload {
 public:
  KernelRun(const Chip& chip, GlobalMemory& memory, const Kernel& kernel, int blocks,
            const LaunchOptions& options, const SignalGuard& signals);

  // `simulator` is not used with timing off.
  Report run(Simulator& simulator);

 private:
  int block_count() const override { return launch_.blocks; }
  bool auto_sync() const override { return launch_.kernel.auto_sync; }
  bool vf_fusion() const override { return launch_.kernel.vf_fusion; }
  void begin_block(int core, int block) override;
  Batch next_batch(int core, std::uint64_t cycle) override;

  // Lets the cores take turns. Returns whether every block ended.
  bool run_timed(Simulator& simulator);
  bool run_untimed();
  // Stops the launch if some cores poll and the rest wait for them.
  void stop_if_all_idle();

  LaunchState launch_;
  const SignalGuard& signals_;
  std::optional<Watch> watch_;
  std::vector<Core*> cores_;
  std::vector<bool> running_;
  int blocks_begun_ = 0;
};

}  // namespace ascsim
