#include "models/system/block_dispatcher.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ascsim::models {

BlockDispatcher::BlockDispatcher(const sc_core::sc_module_name& name, const Parameters& parameters,
                                 std::span<const CoreSpec> specs, ChipState& state)
    : sc_module(name), parameters_(parameters), state_(state), clock_(parameters.clock_mhz) {
  for (const CoreSpec& spec : specs) {
    clusters_.resize(std::max<std::size_t>(clusters_.size(), spec.cluster + 1));
    clusters_[spec.cluster].push_back(static_cast<int>(seats_.size()));
    seats_.push_back({spec, spec.kind->is_cube()});
  }
  SC_METHOD(dispatch);
  sensitive << changed_;
}

void BlockDispatcher::submit(ChipLaunch& launch) {
  jobs_.push_back({launch, layout_on(parameters_, launch.workload)});
  if (simcontext()->elaboration_done()) changed_.notify(sc_core::SC_ZERO_TIME);
}

void BlockDispatcher::fail_running(const std::exception_ptr& failure) {
  for (Job& job : jobs_) {
    if (job.slots.empty() || job.launch.failure) continue;
    job.launch.failure = failure;
    job.launch.stopped = true;
  }
  changed_.notify(sc_core::SC_ZERO_TIME);
}

void BlockDispatcher::dispatch() {
  std::list<Job> ended;
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    if (job->has_ended()) {
      sum_up(*job);
      ended.splice(ended.end(), jobs_, job++);
    } else {
      ++job;
    }
  }
  bool cubes_wanted = false;
  bool vectors_wanted = false;
  for (Job& job : jobs_) {
    const bool uses_cubes = job.layout.cube_cores > 0;
    const bool uses_vectors = job.layout.vector_cores > 0;
    if (!(uses_cubes && cubes_wanted) && !(uses_vectors && vectors_wanted)) fill_slots(job);
    cubes_wanted |= uses_cubes && job.wants_cores();
    vectors_wanted |= uses_vectors && job.wants_cores();
  }
  // If every core waits for ever, the oldest launch ends unfinished.
  if (!jobs_.empty() && !any_core_can_go_on()) jobs_.front().launch.stopped = true;
  if (std::ranges::any_of(jobs_, &Job::has_ended)) changed_.notify(sc_core::SC_ZERO_TIME);
  for (const Job& job : ended) std::exchange(job.launch.on_end, {})();
}

void BlockDispatcher::fill_slots(Job& job) {
  ChipLaunch& launch = job.launch;
  const double now = clock_.cycles_in(simcontext()->time_stamp().value());
  const double interval = parameters_.cycles_of_ns(parameters_.launch_core_interval_ns);
  try {
    while (job.wants_cores()) {
      const std::vector<int> chosen = find_free_cores(job.layout);
      if (chosen.empty()) return;
      const int slot = static_cast<int>(job.slots.size());
      if (slot == 0) begin_launch(job, now);
      job.slots.push_back({chosen, 0, Moment()});
      for (int member = 0; member < std::ssize(chosen); ++member) {
        seats_[chosen[member]].job = &job;
        seats_[chosen[member]].slot = slot;
        cores[chosen[member]]->join(launch, job.layout.core_at(slot, member));
      }
      begin_group(job, slot, Moment(std::max(now, launch.origin + slot * interval)));
    }
  } catch (...) {
    launch.failure = std::current_exception();
    launch.stopped = true;
  }
}

// Returns the cores for one group, by member; or none.
std::vector<int> BlockDispatcher::find_free_cores(const BlockLayout& layout) {
  std::vector<int> chosen;
  for (const std::vector<int>& cluster : clusters_) {
    const auto choose = [&](bool cube, int count) {
      for (const int core : cluster) {
        if (count == 0 || seats_[core].job != nullptr || seats_[core].is_cube != cube) continue;
        chosen.push_back(core);
        --count;
      }
      return count == 0;
    };
    if (choose(false, layout.vector_cores) && choose(true, layout.cube_cores)) break;
    chosen.clear();
  }
  return chosen;
}

void BlockDispatcher::begin_launch(Job& job, double now) {
  ChipLaunch& launch = job.launch;
  launch.origin = job.end = now;
  launch.cold = std::exchange(state_.cold, false);
  launch.first_of_process = launch.cold && state_.process_starts;
  const auto wake_block = [this, &job](int block) { wake(job, block); };
  launch.cross_core.emplace(job.layout, parameters_.cycles_of_ns(parameters_.cross_core_ns),
                            wake_block);
  launch.cross_core_issues.emplace(job.layout, 0, wake_block);
  launch.plain_code.emplace(parameters_);
  launch.timing.cores.resize(job.layout.cores());
}

void BlockDispatcher::begin_group(Job& job, int slot, Moment start) {
  const int group = job.groups_begun++;
  const std::vector<int>& members = job.slots[slot].cores;
  job.slots[slot].blocks_running = job.layout.group_size();
  job.slots[slot].end = start;
  for (int member = 0; member < std::ssize(members); ++member) {
    const int block = seats_[members[member]].block = job.layout.block_at(group, member);
    cores[members[member]]->begin_block(block, start);
  }
}

void BlockDispatcher::end_block(int core, Moment end) {
  Job& job = *seats_[core].job;
  const int index = seats_[core].slot;
  Slot& slot = job.slots[index];
  slot.end = later(end, slot.end);
  job.end = std::max(job.end, end.time);
  if (--slot.blocks_running > 0) return;
  ++job.groups_ended;
  if (job.groups_begun < job.layout.groups) return begin_group(job, index, slot.end);
  release(job, index);
  if (job.has_ended() || jobs_.size() > 1) changed_.notify(sc_core::SC_ZERO_TIME);
}

void BlockDispatcher::halt(int core) {
  const Job* const job = seats_[core].job;
  if ((job != nullptr && job->launch.stopped) || !any_core_can_go_on()) {
    changed_.notify(sc_core::SC_ZERO_TIME);
  }
}

void BlockDispatcher::release(Job& job, int slot) {
  const std::vector<int> members = std::exchange(job.slots[slot].cores, {});
  for (int member = 0; member < std::ssize(members); ++member) {
    job.launch.timing.cores[job.layout.core_at(slot, member)] = cores[members[member]]->leave();
    seats_[members[member]].job = nullptr;
  }
}

void BlockDispatcher::wake(const Job& job, int block) {
  const auto wake_in = [&](const Slot& slot) {
    const auto found =
        std::ranges::find(slot.cores, block, [&](int at) { return seats_[at].block; });
    if (found != slot.cores.end()) cores[*found]->wake();
    return found != slot.cores.end();
  };
  // A launch whose blocks all meet has group i in slot i.
  const int group = job.layout.group_of(block);
  if (group < std::ssize(job.slots) && wake_in(job.slots[group])) return;
  std::ranges::for_each(job.slots, wake_in);
}

bool BlockDispatcher::any_core_can_go_on() {
  for (int tried = 0; tried < std::ssize(seats_); ++tried) {
    if (cores[last_able_]->can_go_on()) return true;
    if (++last_able_ == std::ssize(seats_)) last_able_ = 0;
  }
  return false;
}

void BlockDispatcher::sum_up(Job& job) {
  for (int slot = 0; slot < std::ssize(job.slots); ++slot) release(job, slot);
  ChipLaunch& launch = job.launch;
  Timing& timing = launch.timing;
  timing.finished = !launch.stopped;
  // Other launches may have kept some cores for as long as this one had blocks.
  if (timing.finished)
    std::erase_if(timing.cores, [](const auto& core) { return core.blocks == 0; });
  double busy = 0;
  for (const CoreTiming& core : timing.cores) {
    busy += std::accumulate(core.busy.begin(), core.busy.end(), 0.0);
  }
  timing.task_us =
      parameters_.launch_overhead_ns / 1000 + (job.end - launch.origin) / parameters_.clock_mhz;
  const bool copied = timing.traffic.read_bytes + timing.traffic.written_bytes > 0;
  if (launch.cold && copied) timing.cold_us = parameters_.launch_cold_ns / 1000;
  if (launch.first_of_process) timing.cold_us += parameters_.launch_first_ns / 1000;
  timing.assumed_share = busy > 0 ? std::min(1.0, launch.assumed_cycles / busy) : 0;
  // A launch that stops before it reads anything has not warmed the chip.
  if (!timing.finished && timing.traffic.read_bytes == 0) state_.cold |= launch.cold;
}

}  // namespace ascsim::models
