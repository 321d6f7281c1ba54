#include "sim/exec/scheduler.h"

#include <fmt/core.h>

#include "sim/exec/core.h"

namespace ascsim {

Scheduler::Scheduler(LaunchState& launch, std::vector<Core*> cores)
    : launch_(launch),
      cores_(std::move(cores)),
      tasks_(cores_.size()),
      batch_size_(launch.options.test_hooks.batch_size) {}

void Scheduler::begin_block(int core) {
  tasks_[core] = {.running = true, .failed_poll = {}};
  ++blocks_begun_;
}

Batch::Then Scheduler::resume(int core, std::uint64_t cycle) {
  Task& task = tasks_[core];
  task.cycle = cycle;
  task.batch_start = cores_[core]->stream.size();
  task.then = Batch::Then::stop;  // unless the kernel yields or ends
  task.failed_poll.reset();
  if (cores_[core]->resume()) {
    task.then = Batch::Then::block_ends;
    task.running = false;
  }
  if (!task.failed_poll) ++progress_;
  return task.then;
}

void Scheduler::yield(int core, Batch::Then then) {
  tasks_[core].then = then;
  tasks_[core].runs_ahead = then == Batch::Then::more;
  cores_[core]->fiber().suspend();
}

void Scheduler::before_shared_access(const Core& core) {
  yield(core.index(), Batch::Then::more_in_order);
}

void Scheduler::wait_a_little(Core& core) {
  constexpr std::uint32_t kCycles = 64;
  core.stream.pass_time(kCycles, core.last_site());
  note_failed_poll(core);
  before_shared_access(core);
}

// A core that reads one place twice in a row may be polling it for another core's signal.
void Scheduler::before_copy_from_gm(const Core& core, std::uintptr_t source) {
  if (std::exchange(tasks_[core.index()].last_copy_source, source) == source) {
    before_shared_access(core);
  }
}

// A copy of one 32-byte block may be a signal that another core polls for.
void Scheduler::before_copy_to_gm(const Core& core, std::int64_t bytes, bool atomic) {
  if (atomic || bytes <= kBlockBytes) before_shared_access(core);
}

// A small access may be one end of a hand-written signal, so it must not run ahead of the chip.
// Yielding at every small access would be slow. So when a source line repeats its access, and the
// scalar unit has not waited for anything in between, the access is taken to be plain data.
void Scheduler::before_gm_access(const Core& core, Site site, std::int64_t bytes, bool write) {
  if (bytes > (write ? kLargestSignal : kLargestPoll) || !core.timed() || tasks_.size() == 1)
    return;
  Task& task = tasks_[core.index()];
  SmallAccess& last = task.small_accesses[site.line % task.small_accesses.size()];
  if (last.line == site.line && last.scalar_waits == core.stream.scalar_waits()) return;
  last = {site.line, core.stream.scalar_waits()};
  if (core.stream.size() > task.batch_start || task.runs_ahead) {
    yield(core.index(), Batch::Then::more_if_used);
  }
}

void Scheduler::note_failed_poll(const Core& core) { tasks_[core.index()].failed_poll = progress_; }

std::uint64_t Scheduler::cycle_of(const Core& core) const { return tasks_[core.index()].cycle; }

bool Scheduler::is_slot_busy(int slot) const {
  for (int member = 0; member < launch_.layout.group_size(); ++member) {
    if (tasks_[launch_.layout.core_at(slot, member)].running) return true;
  }
  return false;
}

// A group starts when all cores of its slot are free.
void Scheduler::begin_next_group(Workload& launch, int slot) {
  const BlockLayout& layout = launch_.layout;
  if (blocks_begun_ == layout.blocks() || is_slot_busy(slot)) return;
  const int group = blocks_begun_ / layout.group_size();
  for (int member = 0; member < layout.group_size(); ++member) {
    launch.begin_block(layout.core_at(slot, member), layout.block_at(group, member));
  }
}

bool Scheduler::run_in_turns(Workload& launch) {
  std::uint64_t turns = 0;  // stands in for the clock, which must not stand still
  for (bool moved = true; moved && !launch_.stopped;) {
    moved = false;
    for (int core = 0; core < launch_.cores && !launch_.stopped; ++core) {
      const Task& task = tasks_[core];
      if (!task.running) begin_next_group(launch, launch_.layout.slot_of(core));
      // A core keeps its turn for many batches, so that its UB stays in the host's cache.
      constexpr int kBatchesPerTurn = 16;
      for (int batch = 0; batch < kBatchesPerTurn; ++batch) {
        if (!task.running || launch_.sync->waits_for_others(core)) break;
        moved = true;
        if (launch.next_batch(core, ++turns).then != Batch::Then::more) break;
      }
    }
  }
  return !launch_.stopped && std::ranges::none_of(tasks_, &Task::running);
}

void Scheduler::stop_if_all_idle(int polling_core) {
  if (!is_polling(polling_core)) return;
  const BlockLayout& layout = launch_.layout;
  for (int core = 0; core < launch_.cores; ++core) {
    // A free core takes the next block at once, unless it must wait for the rest of its group.
    const bool is_idle =
        tasks_[core].running
            ? is_polling(core) || launch_.sync->waits_for_others(core)
            : blocks_begun_ == layout.blocks() || is_slot_busy(layout.slot_of(core));
    if (!is_idle) return;
  }
  Finding finding{FindingKind::deadlock, Site{},
                  "deadlock: every running block waits for a signal that none can give"};
  for (int core = 0; core < launch_.cores; ++core) {
    if (!tasks_[core].running) continue;
    const Core& waiting = *cores_[core];
    if (finding.site.line == 0) finding.site = waiting.last_site();
    finding.notes.push_back(
        {waiting.last_site(),
         fmt::format("the scalar pipe of {} {}", name_of_block(waiting.block()),
                     is_polling(core) ? "polls GM here" : "waits for a cross-core flag here")});
  }
  if (blocks_begun_ < layout.blocks()) {
    finding.notes.push_back(
        {Site{},
         fmt::format("{} blocks have not started, since the chip has {} cores",
                     (layout.blocks() - blocks_begun_) / layout.group_size(), layout.slots)});
  }
  launch_.findings.add_stop(std::move(finding));
  launch_.stopped = true;
}

}  // namespace ascsim
