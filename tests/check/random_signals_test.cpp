// Signals and read-modify-writes in GM, against a brute-force happens-before graph. The generator
// knows which reads are polls. The checker sees only the accesses, and must work that out.
#include <gtest/gtest.h>

#include <bitset>
#include <map>
#include <random>

#include "sim/check/sync_tracker.h"

namespace ascsim {
namespace {

constexpr int kMostEvents = 512;

// In the order in which the accesses run. Each is complete before its block goes on.
struct WordAccess {
  int block;
  int line;
  AccessMode mode;
  int word;
  bool polls = false;
  int sees = -1;  // the event that a successful poll or an atomic has read
};

class SignalProgram {
 public:
  explicit SignalProgram(int seed) : random_(seed), blocks(2 + below(3)) {
    int holder = 0;  // the block that has been told of all work so far
    const int careless_percent = below(3) * 25;
    for (int steps = 1 + below(24); steps > 0; --steps) {
      const int block = below(100) < careless_percent ? below(blocks) : holder;
      const int other = (block + 1 + below(blocks - 1)) % blocks;
      const int kind = below(5);
      if (kind == 0) update(block);
      if (kind == 1) add({block, kWriteLine + below(2), AccessMode::write, kFirstData + below(3)});
      if (kind == 2) atomic(block);
      if (kind == 3) signal(block, holder = other);
      if (kind == 4) {
        atomic(block);
        atomic(holder = other);
      }
    }
  }

  // Whether two accesses conflict, are unordered, and are not a poll and its signal.
  bool has_race() const {
    std::vector<std::bitset<kMostEvents>> before(events.size());
    for (std::size_t j = 0; j < events.size(); ++j) {
      const WordAccess& later = events[j];
      for (std::size_t i = 0; i < j; ++i) {
        if (events[i].block == later.block || static_cast<int>(i) == later.sees) {
          before[j] |= before[i];
          before[j].set(i);
        }
      }
      for (std::size_t i = 0; i < j; ++i) {
        const WordAccess& earlier = events[i];
        const bool conflict = earlier.mode != later.mode || later.mode == AccessMode::write;
        if (earlier.word == later.word && conflict && !before[j][i] && !earlier.polls &&
            !later.polls) {
          return true;
        }
      }
    }
    return false;
  }

 private:
  static constexpr int kUpdateLine = 10, kWriteLine = 20, kAtomicLine = 30, kSignalLine = 40;
  static constexpr int kFirstCounter = 0, kFirstData = 4, kTicket = 8, kFirstFlag = 16;

  int below(int limit) { return static_cast<int>(random_() % limit); }
  int add(const WordAccess& event) {
    events.push_back(event);
    return static_cast<int>(events.size()) - 1;
  }

  // A read-modify-write, at one of two pairs of lines.
  void update(int block) {
    const int word = kFirstCounter + below(3);
    const int line = kUpdateLine + 2 * below(2);
    add({block, line, AccessMode::read, word});
    add({block, line + 1, AccessMode::write, word});
  }

  void atomic(int block) {
    last_atomic_ = add({block, kAtomicLine, AccessMode::atomic, kTicket, false, last_atomic_});
  }

  // The receiver polls in vain, sees the signal, and may reset it.
  void signal(int sender, int receiver) {
    const int word = next_flag_++;
    const int line = kSignalLine + 3 * word;
    for (int polls = 1 + below(3); polls > 0; --polls) {
      add({receiver, line, AccessMode::read, word, true});
    }
    const int sent = add({sender, line + 1, AccessMode::write, word});
    add({receiver, line, AccessMode::read, word, true, sent});
    if (below(2) == 0) add({receiver, line + 2, AccessMode::write, word});
  }

  std::mt19937 random_;
  int last_atomic_ = -1;
  int next_flag_ = kFirstFlag;

 public:
  int blocks;
  std::vector<WordAccess> events;
};

// Each word has a cache line of its own.
std::vector<Finding> check_program(const SignalProgram& program, bool by_copies) {
  Findings findings;
  Checker checker({.cores = program.blocks}, findings);
  SyncTracker tracker(program.blocks, program.blocks, &checker);
  for (int core = 0; core < program.blocks; ++core)
    tracker.begin_block(core, core, vector_core(64));
  for (const WordAccess& event : program.events) {
    const Site site = Site::here("k", event.line);
    const bool reads = event.mode == AccessMode::read;
    const bool copies = by_copies && event.mode != AccessMode::atomic;
    const Pipe pipe = !copies ? Pipe::scalar : reads ? Pipe::mte2 : Pipe::mte3;
    tracker.access(event.block, {"call", site, pipe, Space::gm, event.mode, {64 * event.word, 4}});
    if (copies && reads) {
      tracker.access(event.block, {"call", site, pipe, Space::ub, AccessMode::write, {0, 4}});
    }
    tracker.instruction(event.block, {"call", site, pipe, ScalarCall{}});
    tracker.instruction(event.block, {"call", site, Pipe::scalar, Barrier{}});
    if (copies && reads) {
      tracker.access(event.block, {"call", site, Pipe::scalar, Space::ub, event.mode, {0, 4}});
    }
  }
  for (int core = 0; core < program.blocks; ++core) tracker.end_block(core);
  return findings.all();
}

TEST(RandomSignals, ARunIsCleanExactlyIfBruteForceFindsNoRace) {
  std::map<bool, int> programs;
  for (int seed = 0; seed < 1500; ++seed) {
    const SignalProgram program(seed);
    const bool racy = program.has_race();
    ++programs[racy];
    for (const bool by_copies : {false, true}) {
      const std::vector<Finding> findings = check_program(program, by_copies);
      ASSERT_EQ(!findings.empty(), racy) << "seed " << seed << ", by copies " << by_copies << ": "
                                         << (racy ? "missed" : to_string(findings.front()));
    }
  }
  EXPECT_GT(programs[true], 200);
  EXPECT_GT(programs[false], 200);
}

}  // namespace
}  // namespace ascsim
