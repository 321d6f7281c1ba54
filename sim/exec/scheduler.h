// Decides every point at which a core's kernel gives way to the other cores and to the chip model.
//
// A kernel normally runs ahead of simulated time, a batch of records at a time. It must not run
// ahead of something that another core could see or change. API calls tell the scheduler what they
// are about to do, and the scheduler decides whether the kernel yields first.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "models/workload.h"

namespace ascsim {

class Core;
struct LaunchState;

class Scheduler {
 public:
  Scheduler(LaunchState& launch, std::vector<Core*> cores);

  // ---- For the launch.

  // The core has just been given its next block.
  void begin_block(int core);
  // Runs the core's kernel until it yields or ends, and returns what must happen before it runs
  // again. `cycle` is what the kernel's clock reads.
  Batch::Then resume(int core, std::uint64_t cycle);
  // Stops the launch if this core polls, and all the others poll too or wait for a flag.
  void stop_if_all_idle(int core);
  // With timing off, lets the cores of `launch` take turns. Returns whether every block ended.
  bool run_in_turns(Workload& launch);

  // ---- For API calls. Any of these may let other cores run before it returns.

  // `stream_size` is ExecutionStream::size().
  void after_call(int core, std::uint64_t stream_size) {
    if (stream_size - tasks_[core].batch_start >= batch_size_) yield(core, Batch::Then::more);
  }
  // Before an atomic, a read of the clock, or an access that bypasses or cleans the data cache.
  // These happen in order of simulated time among the cores.
  void before_shared_access(const Core& core);
  void after_cross_core_wait(const Core& core) { before_shared_access(core); }
  // Lets simulated time pass while the core waits for a cross-core flag.
  void wait_a_little(Core& core);
  // `source` is the host address of the first byte.
  void before_copy_from_gm(const Core& core, std::uintptr_t source);
  void before_copy_to_gm(const Core& core, std::int64_t bytes, bool atomic);
  // Before any timed access to a GM buffer that a block may write.
  void before_gm_access(const Core& core, Site site, std::int64_t bytes, bool write);

  // The core has read a signal in GM, and will read it again because it had the wrong value.
  void note_failed_poll(const Core& core);
  Core& core(int index) const { return *cores_[index]; }
  // Exact only just after before_shared_access().
  std::uint64_t cycle_of(const Core& core) const;

 private:
  // The last small GM access of one source line.
  struct SmallAccess {
    std::uint32_t line = 0;
    std::uint64_t scalar_waits = 0;  // how often the scalar unit had waited by then
  };
  struct Task {
    bool running = false;  // it has a block that has not ended
    Batch::Then then = Batch::Then::more;
    std::uint64_t cycle = 0;
    std::uint64_t batch_start = 0;
    bool runs_ahead = false;  // the chip asked for this batch before it had used up the last one
    std::uintptr_t last_copy_source = 0;
    std::optional<std::uint64_t> failed_poll;  // `progress_` at that time
    std::array<SmallAccess, 32> small_accesses{};
  };

  bool is_slot_busy(int slot) const;
  void begin_next_group(Workload& launch, int slot);
  void yield(int core, Batch::Then then);
  // Whether its last poll failed, and nothing has happened since that could change the result.
  bool is_polling(int core) const { return tasks_[core].failed_poll == progress_; }

  LaunchState& launch_;
  std::vector<Core*> cores_;
  std::vector<Task> tasks_;
  std::uint64_t batch_size_;
  int blocks_begun_ = 0;
  std::uint64_t progress_ = 0;  // goes up with everything that may let a polling core go on
};

}  // namespace ascsim
