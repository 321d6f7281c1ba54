#include "sim/check/sync_tracker.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/check/pipe_order.h"

namespace ascsim {

struct SyncTracker::Parts {
  BlockLayout layout;
  Checker* checker;
  check::CrossCoreClocks cross_core{layout, check::CrossCoreClocks::Choice::widest_group};
  std::optional<check::DirectedFlags> directed{};
  std::vector<std::unique_ptr<check::PipeOrder>> cores{};  // null until the core runs a block
  int blocks_begun = 0;
  int blocks_ended = 0;
};

SyncTracker::SyncTracker(const BlockLayout& layout, Checker* checker)
    : state_(new Parts{layout, checker}) {
  state_->cores.resize(layout.cores());
  if (checker != nullptr) state_->directed.emplace(checker->findings());
}

SyncTracker::~SyncTracker() = default;

void SyncTracker::begin_block(int core, int block, const CoreKind& kind) {
  auto& order = state_->cores[core];
  if (!order) {
    order = std::make_unique<check::PipeOrder>(core, kind, state_->cross_core, state_->checker,
                                               state_->directed ? &*state_->directed : nullptr);
  }
  order->begin_block(block);
  ++state_->blocks_begun;
}

void SyncTracker::end_block(int core) {
  state_->cores[core]->end_block();
  if (++state_->blocks_ended == state_->layout.blocks() && state_->directed) {
    state_->directed->end_launch();
    state_->checker->end_launch();
  }
}

bool SyncTracker::instruction(int core, const Instruction& instruction) {
  check::PipeOrder& order = *state_->cores[core];
  order.issue(instruction);
  return !order.stuck();
}

void SyncTracker::access(int core, const Access& access) {
  if (!access.footprint.empty()) state_->cores[core]->issue(access);
}

void SyncTracker::memory_barrier(int core, Opcode barrier) { state_->cores[core]->issue(barrier); }

bool SyncTracker::stuck(int core) const {
  return state_->cores[core] && state_->cores[core]->stuck();
}

bool SyncTracker::waits_for_others(int core) const {
  return state_->cores[core] && state_->cores[core]->waits_for_others();
}

Finding SyncTracker::deadlock() const {
  struct Wait {
    Note note;
    int first_block;
    int blocks;
  };
  std::vector<Wait> waits;
  // A stuck core is listed first, because it is the cause and the other cores only wait for it.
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
    finding.notes.push_back(
        {wait.note.site,
         fmt::format("in {}{}, {}", name_of_block(wait.first_block), more, wait.note.message)});
  }
  const int blocks = state_->layout.groups;
  const int cores = state_->layout.slots;
  if (blocks > cores && state_->blocks_begun < state_->layout.blocks() &&
      std::ranges::all_of(state_->cores, [](auto& core) { return !core || !core->stuck(); })) {
    finding.notes.push_back(
        {Site{}, fmt::format("{} blocks cannot meet on {} cores, since a block starts only when "
                             "another has ended: launch at most {}",
                             blocks, cores, cores)});
  }
  return finding;
}

}  // namespace ascsim
