// Runs the chip model beside the kernels that feed it, on a second host thread where that pays.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "models/simulator.h"
#include "models/workload_settings.h"
#include "sim/support/fiber.h"

namespace ascsim {

// The chip asks for each core's next batch as it takes the last, and the kernels answer in the
// order asked. That order depends on the simulation alone, so threads change no result.
//
// Kernels stay on the caller's thread, which has their signals. The chip is a fiber that either
// thread may resume, so the caller never waits for a helper that the host has not scheduled.
// Only one runner may exist at a time.
class ChipRunner : private WorkloadWithSettings {
 public:
  // Each batch of `kernels` must stay valid while the next batch of its core is being made.
  // An idle thread calls `spare_work`, which does a little work or returns false.
  ChipRunner(Simulator& simulator, Workload& kernels, int cores,
             std::span<Listener* const> listeners, std::function<bool()> spare_work = {});
  ChipRunner(const ChipRunner&) = delete;
  ChipRunner& operator=(const ChipRunner&) = delete;
  ~ChipRunner() override;

  Timing run();

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct Request {
    int core = 0;
    std::optional<int> block{};  // to begin first
    std::uint64_t cycle = 0;
  };
  struct Answer {
    bool asked = false;
    std::optional<Batch> batch{};
  };
  enum class ChipIs : std::uint8_t { parked, running, done };

  // ---- On the chip's fiber.
  static void run_chip();
  const CoreKind* core_kind(int core) const override { return kernels_.core_kind(core); }
  void begin_block(int core, int block) override;
  Batch next_batch(int core, std::uint64_t cycle) override;
  void ask(const Request& request);

  // ---- On the threads.
  bool chip_can_run() const;
  void resume_chip(Lock& lock);
  Batch::Then answer(Lock& lock);
  bool do_spare_work(Lock& lock);
  void call_helper();
  void help();

  Simulator& simulator_;
  Workload& kernels_;
  std::span<Listener* const> listeners_;
  std::function<bool()> spare_work_;
  Fiber& fiber_;
  std::optional<Timing> timing_;
  std::exception_ptr chip_failure_;
  std::exception_ptr kernel_failure_;
  std::size_t records_ = 0;  // answered so far
  bool may_start_helper_ = true;
  std::thread helper_;

  std::mutex mutex_;  // for all below
  std::condition_variable wake_caller_;
  std::condition_variable wake_helper_;
  std::deque<Request> requests_;
  std::vector<Answer> answers_;  // by core
  std::size_t answers_waiting_ = 0;
  ChipIs chip_is_ = ChipIs::parked;
  bool is_on_caller_ = false;        // the chip is running, and not on the helper
  std::optional<int> awaited_core_;  // whose batch the parked chip needs
};

}  // namespace ascsim
