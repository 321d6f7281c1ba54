// Reports the accesses that a kernel's flags and barriers do not make safe. A SyncTracker feeds it.
// It never sees simulated time, so a hazard is found on every run.
#pragma once

#include <memory>

#include "sim/check/checker_options.h"
#include "sim/check/findings.h"
#include "sim/isa/core_kind.h"

namespace ascsim {

namespace check {
class CoreHazards;
}

class Checker {
 public:
  Checker(CheckerOptions options, Findings& findings);
  ~Checker();

  Findings& findings() { return findings_; }
  // Makes the part that checks one core. Called once for each core.
  check::CoreHazards& add_core(int core, const CoreKind& kind);
  // Reports what could not be judged until every block had ended.
  void end_launch();

 private:
  class State;
  Findings& findings_;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim
