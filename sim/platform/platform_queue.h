// The queue of an Npu. Its launches run in the platform's own simulated time.
#pragma once

#include <deque>
#include <map>

#include "models/system/chip_module.h"
#include "sim/platform/gm_bridge.h"
#include "sim/runtime/device.h"
#include "sim/runtime/launch_queue.h"

namespace ascsim::platform {

// Each launch in progress has an SC_THREAD. It brings the NPU's buffers up to date, waits while the
// chip runs the kernel, and then writes the results to the memory.
class PlatformQueue final : public LaunchQueue, public sc_core::sc_module {
 public:
  PlatformQueue(const sc_core::sc_module_name& name, Device& device, models::ChipModule& chip,
                GmBridge& bridge);

  const sc_core::sc_event& launch_done() const { return launch_done_; }
  // Returns false if no launch is in progress that could report it.
  bool fail_launches(const std::string& message);

  void submit(QueuedLaunch launch) override;
  void check_may_wait() const override;
  void wait_for(const StreamClock& tasks) override;
  bool is_idle() const override { return streams_.empty(); }
  void share_with_host(Range bytes) override;
  double host_time_us() const override { return sc_core::sc_time_stamp().to_seconds() * 1e6; }

 private:
  using SC_CURRENT_USER_MODULE = PlatformQueue;  // for SC_METHOD before SystemC 3

  struct Stream {
    std::deque<QueuedLaunch> launches;  // that have not ended
    bool running = false;               // the first of them
    std::exception_ptr failure;         // of the memory, while that one runs
  };

  bool have_ended(const StreamClock& tasks) const;
  void start_ready_launches();
  void run_first_of(int stream);
  Report launch(Stream& stream, const Kernel& kernel, std::int64_t blocks,
                const LaunchOptions& options);
  Timing time_on_chip(Workload& workload, std::span<Listener* const> listeners, double& start_us);

  Device& device_;
  models::ChipModule& chip_;
  GmBridge& bridge_;
  std::map<int, Stream> streams_;  // those that have launches
  sc_core::sc_event changed_;
  sc_core::sc_event launch_done_{"launch_done"};
};

}  // namespace ascsim::platform
