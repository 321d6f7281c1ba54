// Keeps the host alive through a kernel that crashes, never ends or is interrupted.
#pragma once

#include <optional>

#include "sim/exec/core.h"

namespace ascsim {

// Handles signals for as long as it lives, then puts the previous handlers back. A signal makes
// the running core abandon its kernel: at once for a crash, and as soon as that is safe for a
// timeout or Ctrl-C. Only one may exist at a time.
class SignalGuard {
 public:
  // `used_s` of the timeout have passed already.
  explicit SignalGuard(std::optional<double> timeout_s, double used_s = 0);
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();

  // Runs the host's deferred handlers if a signal has come. Returns whether the last core to run
  // was paused for them, and so must be resumed before any other.
  bool run_due_handlers() const;
  // Whether this thread is inside one of them, and so in the middle of a launch.
  static bool is_in_handler();

  bool triggered() const;
  // What happened. `core` is the one that ran last.
  Finding finding(Core& core) const;

 private:
  std::optional<double> timeout_s_;
};

}  // namespace ascsim
