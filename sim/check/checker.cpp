#include "sim/check/checker.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/check/core_order.h"

namespace ascsim {

class Checker::State final : public check::GmRaces::Clocks {
 public:
  State(CheckerOptions checker_options, Findings& findings)
      : options(std::move(checker_options)),
        report(options, findings),
        gm(options.cores, *this, origins, report),
        cross_core(options.blocks),
        shared{options, findings, origins, report, gm, cross_core},
        cores(options.cores) {}

  const check::Clock& clock_at(int core, Pipe pipe, check::Time time) const override {
    return cores[core]->clock_at(pipe, time);
  }
  void acquire(int core, const check::Clock& clock) override { cores[core]->acquire(clock); }

  CheckerOptions options;
  check::Origins origins;
  check::RaceReport report;
  check::GmRaces gm;
  check::CrossCoreFlags cross_core;
  check::Shared shared;
  std::vector<std::unique_ptr<check::CoreOrder>> cores;  // null until it runs a block
  int blocks_begun = 0;
  int blocks_ended = 0;
};

Checker::Checker(CheckerOptions options, Findings& findings)
    : state_(std::make_unique<State>(std::move(options), findings)) {}

Checker::~Checker() = default;

void Checker::begin_block(int core, int block) {
  auto& order = state_->cores[core];
  if (!order) order = std::make_unique<check::CoreOrder>(core, state_->shared);
  order->begin_block(block);
  ++state_->blocks_begun;
}

void Checker::end_block(int core) {
  state_->cores[core]->end_block();
  if (++state_->blocks_ended == state_->options.blocks) state_->gm.end_launch();
}

void Checker::access(int core, const Access& access) {
  if (state_->options.hazards && !access.footprint.empty()) state_->cores[core]->issue(access);
}

void Checker::instruction(int core, const Instruction& instruction) {
  state_->cores[core]->issue(instruction);
}

void Checker::memory_barrier(int core, Opcode barrier) {
  if (state_->options.hazards) state_->cores[core]->issue(barrier);
}

bool Checker::stuck(int core) const { return state_->cores[core] && state_->cores[core]->stuck(); }

bool Checker::waits_for_others(int core) const {
  return state_->cores[core] && state_->cores[core]->waits_for_others();
}

Finding Checker::deadlock() const {
  struct Wait {
    Note note;
    int first_block;
    int blocks;
  };
  std::vector<Wait> waits;
  // A core that is stuck by itself is the cause, and the others merely wait for it.
  for (const bool causes : {true, false}) {
    for (const auto& core : state_->cores) {
      if (!core || core->stuck() != causes) continue;
      for (const Note& note : core->blocked_pipes()) {
        const auto same = std::ranges::find_if(waits, [&](const Wait& wait) {
          return wait.note.site == note.site && wait.note.message == note.message;
        });
        if (same == waits.end()) {
          waits.push_back({note, core->block(), 1});
        } else {
          ++same->blocks;
        }
      }
    }
  }

  Finding finding{.kind = FindingKind::deadlock, .message = "the kernel would hang on the device"};
  if (!waits.empty()) finding.site = waits.front().note.site;
  for (const Wait& wait : waits) {
    const std::string more = wait.blocks > 1 ? fmt::format(" and {} more", wait.blocks - 1) : "";
    finding.notes.push_back({wait.note.site, fmt::format("in block {}{}, {}", wait.first_block,
                                                         more, wait.note.message)});
  }
  const CheckerOptions& options = state_->options;
  if (options.blocks > options.cores && state_->blocks_begun < options.blocks &&
      std::ranges::all_of(state_->cores, [](auto& core) { return !core || !core->stuck(); })) {
    finding.notes.push_back(
        {Site{}, fmt::format("{} blocks cannot meet on {} cores, since a block starts only when "
                             "another has ended: launch at most {}",
                             options.blocks, options.cores, options.cores)});
  }
  return finding;
}

}  // namespace ascsim
