#include "sim/check/checker.h"

#include "sim/check/core_hazards.h"

namespace ascsim {

class Checker::State final : public check::GmRaces::Clocks {
 public:
  State(CheckerOptions checker_options, Findings& findings)
      : options(std::move(checker_options)),
        report(options, findings),
        gm(options.cores, *this, origins, report),
        cores(options.cores) {}

  const check::Clock& clock_at(int core, Pipe pipe, check::Time time) const override {
    return cores[core]->clock_at(pipe, time);
  }
  void acquire(int core, int sender, const check::Clock& sent) override {
    cores[core]->acquire(sender, sent);
  }

  CheckerOptions options;
  check::Origins origins;
  check::RaceReport report;
  check::GmRaces gm;
  std::vector<std::unique_ptr<check::CoreHazards>> cores;  // null until the core runs a block
};

Checker::Checker(CheckerOptions options, Findings& findings)
    : findings_(findings), state_(std::make_unique<State>(std::move(options), findings)) {}

Checker::~Checker() = default;

check::CoreHazards& Checker::add_core(int core, const CoreKind& kind) {
  State& state = *state_;
  state.cores[core] = std::make_unique<check::CoreHazards>(core, kind, state.options, state.origins,
                                                           state.report, state.gm, state.cores);
  return *state.cores[core];
}

void Checker::end_launch() { state_->gm.end_launch(); }

}  // namespace ascsim
