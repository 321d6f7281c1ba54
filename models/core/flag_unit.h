// Holds the flags of a core, and connects it to the cross-core flags of its launch.
#pragma once

#include "models/core/context.h"
#include "models/core/interfaces.h"

namespace ascsim::models {

class FlagUnit final : public FlagInterface {
 public:
  explicit FlagUnit(CoreContext& core) : core_(core), flags_(core.kind) {}

  void begin_block() { flags_.clear(); }

  void set(Flag flag, Moment fired) override { flags_.set(flag, fired); }
  std::optional<Moment> take(Flag flag) override { return flags_.take(flag); }

  void set(SetCrossCore flag, Moment fired) override {
    core_.launch->cross_core->set(core_.block, flag, fired);
  }
  // Only the 3510 has waits that look at these times.
  void note_issue(SetCrossCore flag, Moment issued) override {
    if (core_.parameters.arch != Arch::dav_3510) return;
    core_.launch->cross_core_issues->set(core_.block, flag, issued);
  }
  std::optional<Moment> take(WaitCrossCore flag, Pipe waiter) override {
    CrossCoreNetwork& issues = *core_.launch->cross_core_issues;
    const bool scalar = waiter == Pipe::scalar;
    if (scalar && flag.holds != Pipe::scalar) return issues.take(core_.block, flag.id);
    const std::optional<Moment> fired = core_.launch->cross_core->take(core_.block, flag.id);
    if (fired && scalar) issues.take(core_.block, flag.id);
    return fired;
  }

 private:
  CoreContext& core_;
  PipeFlagTimes flags_;
};

}  // namespace ascsim::models
