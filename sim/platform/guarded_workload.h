// Takes over the process's signals only while a kernel runs, and leaves them to the platform's
// other modules in between.
#pragma once

#include <chrono>
#include <optional>

#include "models/workload_settings.h"
#include "sim/runtime/signal_guard.h"

namespace ascsim::platform {

class GuardedWorkload final : public WorkloadWithSettings {
 public:
  // The timeout counts only the host time of the kernel itself.
  explicit GuardedWorkload(std::optional<double> timeout_s) : timeout_s_(timeout_s) {
    signals_ = &guard_.emplace(timeout_s);
    guard_.reset();
  }
  GuardedWorkload(const GuardedWorkload&) = delete;
  GuardedWorkload& operator=(const GuardedWorkload&) = delete;

  // Each guard is made at this address. It exists only during next_batch().
  const SignalGuard& signals() const { return *signals_; }
  void wrap(Workload& kernels) {
    kernels_ = &kernels;
    settings_ = WorkloadSettings::of(kernels);
  }

  const CoreKind* core_kind(int core) const override { return kernels_->core_kind(core); }
  void begin_block(int core, int block) override { kernels_->begin_block(core, block); }

  Batch next_batch(int core, std::uint64_t cycle) override {
    const auto began = std::chrono::steady_clock::now();
    guard_.emplace(timeout_s_, used_.count());
    try {
      const Batch batch = kernels_->next_batch(core, cycle);
      guard_.reset();
      used_ += std::chrono::steady_clock::now() - began;
      return batch;
    } catch (...) {
      guard_.reset();
      throw;
    }
  }

 private:
  std::optional<double> timeout_s_;
  std::chrono::duration<double> used_{};
  std::optional<SignalGuard> guard_;
  const SignalGuard* signals_;
  Workload* kernels_ = nullptr;
};

}  // namespace ascsim::platform
