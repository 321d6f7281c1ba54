// The checker against a brute-force one: an explicit happens-before graph, and sets of bytes.
#include <gtest/gtest.h>

#include <bitset>
#include <optional>
#include <random>
#include <set>

#include "sim/check/sync_tracker.h"

namespace ascsim {
namespace {

constexpr int kMostSteps = 1024;
constexpr int kMemoryBytes = 4096;
constexpr std::int64_t kGmBase = 65536 - kMemoryBytes / 2;  // across two of the checker's pages

struct Step {
  int block;
  Instruction instruction;  // its line is its index + 1
  std::vector<Access> accesses;
};

struct Program {
  int cores;
  int blocks;
  bool auto_sync;
  bool waits_early;  // some waits come before their sets in the program
  std::vector<Step> steps;
};

class Generator {
 public:
  explicit Generator(int seed) : random_(seed) {}

  Program generate() {
    const int cores = 1 + below(3);
    const bool meet = below(2) == 0;
    program_ = {cores, meet ? cores : cores + below(3), below(2) == 0, below(4) == 0, {}};
    const int rounds = meet ? 1 + below(3) : 1;
    const int length = (below(8) == 0 ? 300 : 1 + below(40)) / rounds / program_.blocks + 1;
    sync_percent_ = below(95);
    for (int round = 0; round < rounds; ++round) {
      const CoreGroup group = below(2) == 0 ? CoreGroup::all : CoreGroup::pair;
      for (block_ = 0; block_ < program_.blocks; ++block_) {
        if (round > 0) add(Pipe::scalar, WaitCrossCore{0});
        for (int i = 0; i < length; ++i) below(100) < sync_percent_ ? add_sync() : add_work(pipe());
        if (round + 1 < rounds) add(kPipes[1 + below(3)], SetCrossCore{group, 0});
      }
    }
    return program_;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  Pipe pipe() { return kPipes[below(kPipeCount)]; }

  void add(Pipe pipe, Instruction::Work work, std::vector<Access> accesses = {}) {
    const Site site = Site::here("k", program_.steps.size() + 1);
    for (Access& access : accesses) {
      access.site = site;
      access.pipe = pipe;
    }
    program_.steps.push_back({block_, {"call", site, pipe, work}, accesses});
  }

  // GM accesses are longer than any signal, so that none of them synchronises.
  Access operand(Space space, AccessMode mode) {
    const bool gm = space == Space::gm;
    Footprint footprint{.address = (gm ? kGmBase : 0) + 512 + 64 * below(32), .bytes = 96};
    if (below(2) == 0) {
      footprint.address += below(64);
      footprint.bytes = gm ? 65 + below(20) : 1 + below(32);
      footprint.inner = {1 + below(3), 32 * below(6) - 32};
      footprint.outer = {1 + below(3), 128 * below(4) - 128};
      if (!gm && below(2) == 0) footprint.mask.words[0] = random_();
    }
    return {.space = space, .mode = mode, .footprint = footprint};
  }

  void add_work(Pipe pipe) {
    using enum AccessMode;
    if (pipe == Pipe::scalar) {
      add(pipe, ScalarAccess{}, {operand(Space::ub, below(2) == 0 ? read : write)});
    } else if (pipe == Pipe::vector) {
      add(pipe, VectorOp{}, {operand(Space::ub, read), operand(Space::ub, write)});
    } else if (pipe == Pipe::mte2) {
      add(pipe, Transfer{}, {operand(Space::gm, read), operand(Space::ub, write)});
    } else {
      add(pipe, Transfer{},
          {operand(Space::ub, read), operand(Space::gm, below(3) == 0 ? atomic : write)});
    }
  }

  void add_sync() {
    const Pipe from = pipe();
    const Pipe to = pipe();
    const Flag flag{from, to, static_cast<std::uint8_t>(below(kFlagIds))};
    if (from == to) return add(from, Barrier{});
    if (from != Pipe::scalar && below(4) == 0) {
      int count = 0;
      for (const Step& step : program_.steps) {
        count += step.block == block_ && step.instruction.pipe == from;
      }
      return add(to, Await{from, static_cast<std::uint64_t>(std::max(0, count - below(4)))});
    }
    const bool early = program_.waits_early && to != Pipe::scalar && below(2) == 0;
    early ? add(to, WaitFlag{flag}) : add(from, SetFlag{flag});
    if (below(2) == 0) add_work(pipe());
    early ? add(from, SetFlag{flag}) : add(to, WaitFlag{flag});
  }

  std::mt19937_64 random_;
  Program program_{};
  int block_ = 0;
  int sync_percent_ = 0;
};

class BruteForce {
 public:
  explicit BruteForce(const Program& program)
      : program_(program),
        steps_(program.steps),
        at_start_(steps_.size()),
        at_end_(steps_.size()) {}

  // Pairs of lines, the lower first.
  std::set<std::pair<int, int>> races() {
    std::vector<std::vector<Bytes>> bytes;
    for (const Step& step : steps_) {
      bytes.emplace_back();
      for (const Access& access : step.accesses) bytes.back().push_back(bytes_of(access));
    }
    std::set<std::pair<int, int>> races;
    for (int j = 0; j < std::ssize(steps_); ++j) {
      for (int i = 0; i < j; ++i) {
        if (bytes[i].empty() || bytes[j].empty() || ordered(i, j)) continue;
        for (std::size_t a = 0; a < bytes[i].size(); ++a) {
          for (std::size_t b = 0; b < bytes[j].size(); ++b) {
            const Access& one = steps_[i].accesses[a];
            const Access& two = steps_[j].accesses[b];
            if (one.space == two.space && (one.space == Space::gm || same_block(i, j)) &&
                (one.mode != two.mode || one.mode == AccessMode::write) &&
                (bytes[i][a] & bytes[j][b]).any()) {
              races.insert({i + 1, j + 1});
            }
          }
        }
      }
    }
    return races;
  }

 private:
  using Bytes = std::bitset<kMemoryBytes>;
  using StepSet = std::bitset<kMostSteps>;

  static Bytes bytes_of(const Access& access) {
    const Footprint& f = access.footprint;
    const std::int64_t start = f.address - (access.space == Space::gm ? kGmBase : 0);
    Bytes bytes;
    for (int j = 0; j < f.outer.count; ++j) {
      for (int i = 0; i < f.inner.count; ++i) {
        for (int k = 0; k < f.bytes; ++k) {
          if (f.mask.test(i * f.bytes + k)) {
            bytes.set(start + j * f.outer.stride + i * f.inner.stride + k);
          }
        }
      }
    }
    return bytes;
  }

  Pipe pipe(int i) const { return steps_[i].instruction.pipe; }
  bool same_block(int i, int j) const { return steps_[i].block == steps_[j].block; }
  template <class Work>
  const Work* as(int i) const {
    return std::get_if<Work>(&steps_[i].instruction.work);
  }
  bool blocks_pipe(int i) const {
    return as<WaitFlag>(i) || as<Barrier>(i) || as<Await>(i) || as<WaitCrossCore>(i);
  }

  bool ordered(int i, int j) {
    const bool in_order =
        pipe(i) == Pipe::scalar || (pipe(i) == Pipe::vector && program_.auto_sync);
    return (same_block(i, j) && pipe(i) == pipe(j) && in_order) || at_start(j)[i] || at_start(i)[j];
  }

  // The steps that are complete when step j starts, and when it ends.
  StepSet at_start(int j) {
    if (at_start_[j]) return *at_start_[j];
    StepSet done;
    for (int i = 0; i < j; ++i) {
      if (!same_block(i, j) || (pipe(i) != pipe(j) && pipe(i) != Pipe::scalar)) continue;
      if (blocks_pipe(i) || (pipe(i) == Pipe::scalar && program_.auto_sync)) done |= at_end(i);
    }
    return *(at_start_[j] = done);
  }

  StepSet at_end(int j) {
    if (at_end_[j]) return *at_end_[j];
    StepSet done = at_start(j).set(j);
    for (int i = 0; i < std::ssize(steps_); ++i) {
      if (waits_for(j, i)) done |= at_end(i);
    }
    return *(at_end_[j] = done);
  }

  bool waits_for(int j, int i) const {
    if (as<WaitCrossCore>(j)) {
      const auto* set = as<SetCrossCore>(i);
      return set && rank(i) == rank(j) &&
             (set->group == CoreGroup::all || steps_[i].block / 2 == steps_[j].block / 2);
    }
    if (!same_block(i, j)) return false;
    if (const auto* wait = as<WaitFlag>(j)) {
      return as<SetFlag>(i) && as<SetFlag>(i)->flag == wait->flag && rank(i) == rank(j);
    }
    if (const auto* await = as<Await>(j)) {
      if (pipe(i) != await->source) return false;
      std::uint64_t before = 0;
      for (int k = 0; k < i; ++k) before += same_block(k, i) && pipe(k) == pipe(i);
      return before < await->count;
    }
    if (as<Barrier>(j) && pipe(j) == Pipe::scalar) return i < j;
    return (as<Barrier>(j) || as<SetFlag>(j) || as<SetCrossCore>(j)) && i < j && pipe(i) == pipe(j);
  }

  // How many like it, on the same flag, its block has run before.
  int rank(int j) const {
    int rank = 0;
    for (int i = 0; i < j; ++i) {
      rank += same_block(i, j) &&
              steps_[i].instruction.work.index() == steps_[j].instruction.work.index() &&
              (!as<SetFlag>(j) || as<SetFlag>(i)->flag == as<SetFlag>(j)->flag) &&
              (!as<WaitFlag>(j) || as<WaitFlag>(i)->flag == as<WaitFlag>(j)->flag);
    }
    return rank;
  }

  const Program& program_;
  const std::vector<Step>& steps_;
  std::vector<std::optional<StepSet>> at_start_;
  std::vector<std::optional<StepSet>> at_end_;
};

std::vector<Finding> run_checker(const Program& program) {
  Findings findings({.ignored = {FindingKind::not_modelled}, .fatal = {}});
  Checker checker({program.cores, program.auto_sync, program.auto_sync}, findings);
  SyncTracker tracker(program.cores, program.blocks, &checker);
  std::vector<int> running(program.cores, -1);
  for (const Step& step : program.steps) {
    const int core = step.block % program.cores;
    if (running[core] != step.block) {
      if (running[core] >= 0) tracker.end_block(core);
      tracker.begin_block(core, running[core] = step.block, vector_core(kMemoryBytes));
    }
    for (const Access& access : step.accesses) tracker.access(core, access);
    tracker.instruction(core, step.instruction);
  }
  for (int core = 0; core < program.cores; ++core) {
    tracker.end_block(core);
    EXPECT_FALSE(tracker.stuck(core));
  }
  return findings.all();
}

TEST(RandomStreams, GiveTheSameRacesAsBruteForce) {
  int racy = 0;
  int clean = 0;
  for (int seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const Program program = Generator(seed).generate();
    const auto expected = BruteForce(program).races();
    ++(expected.empty() ? clean : racy);

    std::set<int> reported;
    for (const Finding& finding : run_checker(program)) {
      ASSERT_EQ(finding.kind, FindingKind::race) << to_string(finding);
      const int line = static_cast<int>(finding.site.line);
      const int other = static_cast<int>(finding.notes[0].site.line);
      ASSERT_TRUE(expected.contains(std::minmax(line, other))) << to_string(finding);
      reported.insert(line);
    }
    for (const auto& [earlier, later] : expected) {
      ASSERT_TRUE(reported.contains(later) || (program.waits_early && reported.contains(earlier)))
          << "missed the race of lines " << earlier << " and " << later;
    }
  }
  EXPECT_GT(racy, 100);
  EXPECT_GT(clean, 10);
}

}  // namespace
}  // namespace ascsim
