#include "sim/platform/platform_queue.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "sim/platform/guarded_workload.h"
#include "sim/platform/spawn.h"

namespace ascsim::platform {
namespace {

constexpr int kLaunchStackBytes = 1 << 20;
constexpr Range kAllOfGm{kFirstGmAddress, std::numeric_limits<std::int64_t>::max()};

}  // namespace

PlatformQueue::PlatformQueue(const sc_core::sc_module_name& name, Device& device,
                             models::ChipModule& chip, GmBridge& bridge)
    : sc_module(name), device_(device), chip_(chip), bridge_(bridge) {
  SC_METHOD(start_ready_launches);
  sensitive << changed_;
}

void PlatformQueue::submit(QueuedLaunch launch) {
  streams_[launch.task.stream].launches.push_back(std::move(launch));
  if (simcontext()->elaboration_done()) changed_.notify(sc_core::SC_ZERO_TIME);
}

void PlatformQueue::check_may_wait() const {
  const sc_core::sc_process_handle caller = sc_core::sc_get_current_process_handle();
  if (sc_core::sc_get_status() != sc_core::SC_RUNNING ||
      caller.proc_kind() != sc_core::SC_THREAD_PROC_) {
    throw CannotWait("this call must wait for simulated time, so it needs an SC_THREAD");
  }
}

bool PlatformQueue::have_ended(const StreamClock& tasks) const {
  return std::ranges::none_of(
      streams_, [&](const auto& entry) { return entry.second.launches.front().task.is_in(tasks); });
}

void PlatformQueue::wait_for(const StreamClock& tasks) {
  while (!have_ended(tasks)) {
    check_may_wait();
    sc_core::wait(launch_done_);
  }
}

// Before the sockets are bound, the bytes stay in the NPU's copy until the first launch.
void PlatformQueue::share_with_host(Range bytes) {
  if (bytes.empty() || !simcontext()->elaboration_done()) return;
  bridge_.exchange(bytes, GmBridge::Direction::both, [this] { check_may_wait(); });
}

bool PlatformQueue::fail_launches(const std::string& message) {
  const std::exception_ptr failure = std::make_exception_ptr(std::runtime_error(message));
  chip_.dispatcher().fail_running(failure);
  bool any = false;
  for (auto& [number, stream] : streams_) {
    if (stream.running && !stream.failure) stream.failure = failure;
    any |= stream.running;
  }
  return any;
}

// The launch that the host gave first gets the cores first.
void PlatformQueue::start_ready_launches() {
  std::map<std::uint64_t, int> ready;
  for (auto& [number, stream] : streams_) {
    const StreamTask& task = stream.launches.front().task;
    if (!stream.running && have_ended(task.after)) ready[task.number] = number;
  }
  if (ready.empty()) return;
  const int first = ready.begin()->second;
  streams_[first].running = true;
  spawn_thread("launch", kLaunchStackBytes, [this, first] { run_first_of(first); });
  if (ready.size() > 1) changed_.notify(sc_core::SC_ZERO_TIME);
}

void PlatformQueue::run_first_of(int number) {
  Stream& stream = streams_.at(number);
  stream.launches.front().run(
      [&](const Kernel& kernel, std::int64_t blocks, const LaunchOptions& options) {
        return launch(stream, kernel, blocks, options);
      });
  stream.launches.pop_front();
  stream.running = false;
  stream.failure = nullptr;
  if (stream.launches.empty()) streams_.erase(number);
  changed_.notify(sc_core::SC_ZERO_TIME);
  launch_done_.notify(sc_core::SC_ZERO_TIME);
}

Report PlatformQueue::launch(Stream& stream, const Kernel& kernel, std::int64_t blocks,
                             const LaunchOptions& options) {
  bridge_.exchange(kAllOfGm, GmBridge::Direction::both, [] {});
  if (stream.failure) std::rethrow_exception(stream.failure);
  GuardedWorkload guarded(options.timeout_s);
  double start_us = 0;
  const auto timer = [&](Workload& kernels, int /*cores*/, std::span<Listener* const> listeners) {
    guarded.wrap(kernels);
    return time_on_chip(guarded, listeners, start_us);
  };
  Report report = device_.launch_on(timer, kernel, blocks, options, guarded.signals());

  // The platform's other initiators cannot look into L2, so it gives up its results now. Writes
  // that never reached L2, such as those still in a scalar unit's cache, follow.
  const sc_core::sc_time task_ends =
      sc_core::sc_time_stamp() +
      sc_core::sc_time::from_value(models::overhead_of_launch(device_.chip().parameters()));
  chip_.l2().write_back_all();
  bridge_.wait_for_writes();
  bridge_.exchange(kAllOfGm, GmBridge::Direction::to_memory, [] {});
  if (sc_core::sc_time_stamp() < task_ends) sc_core::wait(task_ends - sc_core::sc_time_stamp());
  if (stream.failure) std::rethrow_exception(stream.failure);
  add_to_schedule(stream.launches.front().task, report.kernel, start_us, host_time_us());
  return report;
}

Timing PlatformQueue::time_on_chip(Workload& workload, std::span<Listener* const> listeners,
                                   double& start_us) {
  sc_core::sc_event ended;
  const double quantum_ns = tlm::tlm_global_quantum::instance().get().to_seconds() * 1e9;
  models::ChipLaunch launch{workload, listeners, [&] { ended.notify(); },
                            std::min(quantum_ns, models::kLargestQuantumNs)};
  chip_.dispatcher().submit(launch);
  sc_core::wait(ended);
  if (launch.failure) std::rethrow_exception(launch.failure);
  start_us = launch.origin / device_.chip().clock_mhz();
  return std::move(launch.timing);
}

}  // namespace ascsim::platform
