#include "sim/report/profiler.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <tuple>

#include "tests/models/script.h"

namespace ascsim::test {
namespace {

Instruction at(std::uint32_t line, Instruction instruction) {
  instruction.site = Site::here("test.asc", line);
  return instruction;
}

// Keeps every event, and walks back from the one that ends last.
class WholeHistory : public Listener {
 public:
  void on_instruction(const InstructionEvent& event) override {
    const Instruction::Work& work = event.instruction.work;
    const bool set =
        std::holds_alternative<SetFlag>(work) || std::holds_alternative<SetCrossCore>(work);
    const double start = set && event.id.pipe != Pipe::scalar ? event.end : event.start;
    events_[key_of(event.id)] = {event.instruction.site.line, start, event.cause};
    busy_by_line[event.instruction.site.line] += event.busy;
    if (event.end > end_) std::tie(end_, last_) = std::tuple(event.end, event.id);
  }

  std::map<std::uint32_t, double> path_by_line() const {
    std::map<std::uint32_t, double> cycles;
    double until = end_;
    for (std::optional<EventId> id = last_; id;) {
      const Event& event = events_.at(key_of(*id));
      cycles[event.line] += until - event.start;
      until = event.start;
      id = event.cause;
    }
    return cycles;
  }

  std::map<std::uint32_t, double> busy_by_line;

 private:
  using Key = std::tuple<int, Pipe, std::uint64_t>;
  struct Event {
    std::uint32_t line;
    double start;
    std::optional<EventId> cause;
  };
  static Key key_of(EventId id) { return {id.core, id.pipe, id.serial}; }

  std::map<Key, Event> events_;
  EventId last_;
  double end_ = -1;
};

Report profiled(const Chip& chip, Script script, Listener* other = nullptr) {
  Profiler profiler(chip, script.layout().on_chip(chip.core_count(), chip.cube_core_count()), true);
  std::vector<Listener*> listeners{&profiler};
  if (other != nullptr) listeners.push_back(other);
  Report report;
  report.clock_mhz = chip.clock_mhz();
  report.timing = Simulator(chip).run(script, listeners);
  EXPECT_TRUE(report.timing->finished);
  report.profile = profiler.finish(report);
  return report;
}

std::map<std::uint32_t, double> path_by_line(const Report& report) {
  std::map<std::uint32_t, double> cycles;
  for (const CallProfile& call : report.profile->calls) cycles[call.site.line] += call.critical;
  return cycles;
}

TEST(CriticalPath, ChargesEachLinkOfAChain) {
  const Program program = {at(1, idle(1000)),
                           at(2, load(0, 12800)),
                           at(3, set(Pipe::mte2, Pipe::mte3)),
                           at(4, wait(Pipe::mte2, Pipe::mte3)),
                           at(5, store(1 << 20, 6400)),
                           at(6, idle(50))};
  auto cycles = path_by_line(profiled(plain_chip(), Script(program)));
  EXPECT_NEAR(cycles[1], 1000, 0.1);
  EXPECT_NEAR(cycles[2], 100 + 200 + 12800.0 / 128, 0.1);
  EXPECT_NEAR(cycles[5], 80 + 6400.0 / 64, 0.1);
  EXPECT_EQ(cycles[6], 0);
}

TEST(CriticalPath, OutlastsAnyAmountOfWorkBesideIt) {
  constexpr int kBytes = 16 << 20;
  Program program = {at(1, idle(500)), at(2, load(0, kBytes))};
  program.insert(program.end(), 50'000, at(3, idle(1)));
  auto cycles = path_by_line(profiled(plain_chip(), Script(program)));
  EXPECT_NEAR(cycles[1], 500, 0.1);
  EXPECT_NEAR(cycles[2], 100 + 200 + kBytes / 128.0, 1);
  EXPECT_EQ(cycles[3], 0);
}

// A list that recurs, or a loop of any length. There are more of those than the chip remembers.
Instruction plain_code(int choice) {
  using enum ScalarOperation;
  static constexpr ScalarStep kSteps[] = {
      {.file = "test.asc", .line = 1, .operation = multiply, .inputs = {}},
      {.file = "test.asc", .line = 2, .operation = divide, .inputs = {}},
      {.file = "test.asc", .line = 3, .operation = multiply, .inputs = {1}},
      {.file = "test.asc", .line = 4, .operation = branch, .inputs = {1}}};
  static constexpr ScalarWork kWorks[] = {{kSteps, 1, 0, 1}, {kSteps + 1, 5, 1, 3, 0, 1}};
  Instruction record{kPlainCodeCall, Site{}, Pipe::scalar, ScalarWorkList{kWorks}};
  if (choice % 4 != 0) record.work = ScalarWork{kSteps + 1, 1 + choice / 64, choice % 64, 3};
  return record;
}

// Every block meets the others at the same steps. A flag is set again only after a full barrier.
Program random_program(unsigned seed, int block, int lines, bool meets) {
  std::mt19937 random(seed * 100 + block);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Program program;
  const auto emit = [&](const Instruction& one) { program.push_back(at(1 + below(lines), one)); };
  for (int round = 0; round < 30; ++round) {
    Program waits;
    for (int step = 0, flags = 0; step < 60; ++step) {
      const int kind = below(9);
      const Pipe from = kPipes[below(4)];
      const Pipe to = kPipes[(index_of(from) + 1 + below(3)) % 4];
      const int times = below(20) == 0 ? 150 : 1;
      for (int time = 0; time < times && kind < 4; ++time) {
        emit(kind == 0   ? idle(below(40))
             : kind == 1 ? load(below(1000) * 4096, 32 << below(11))
             : kind == 2 ? store(below(1000) * 4096, 32 << below(11))
                         : add(1 + below(100)));
      }
      for (int time = 0; time < 4 * times && kind == 7; ++time) {
        program.push_back(plain_code(below(8192)));
      }
      for (int time = 0; time < 4 * times && kind == 8; ++time) {
        emit(on(Pipe::scalar, ScalarAccess{below(4096), Space::ub, below(2) == 0}));
      }
      if (kind == 4 && from != Pipe::scalar) emit(on(from, Barrier{}));
      if (kind == 5 && flags < kFlagIds) {
        emit(set(from, to, flags));
        waits.push_back(wait(from, to, flags++));
      }
      if (kind == 6 && !waits.empty()) {
        emit(waits.back());
        waits.pop_back();
      }
    }
    for (const Instruction& left : waits) emit(left);
    emit(on(Pipe::scalar, Barrier{}));
    if (meets && round % 4 == 0) {
      emit(on(Pipe::mte3, SetCrossCore{CoreGroup::all, 3}));
      emit(on(Pipe::scalar, WaitCrossCore{3}));
    }
  }
  return program;
}

TEST(Profiler, AgreesWithTheWholeHistory) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const Chip chip = Chip("A2").replace({{"core.count", 3}, {"core.flag_cycles", 0}});
    const bool meets = seed % 2 == 0;
    const int lines = seed < 4 ? 20 : 700;
    WholeHistory history;
    const Report report = profiled(
        chip,
        Script(meets ? 3 : 5, [&](int block) { return random_program(seed, block, lines, meets); }),
        &history);

    auto expected = history.path_by_line();
    double total = report.profile->launch_cycles + report.profile->core_start_cycles;
    for (const auto& [line, cycles] : path_by_line(report)) {
      EXPECT_NEAR(cycles, expected[line], 1e-3) << "line " << line;
      total += cycles;
    }
    for (const CallProfile& call : report.profile->calls) {
      history.busy_by_line[call.site.line] -= call.busy;
    }
    for (const auto& [line, rest] : history.busy_by_line) EXPECT_NEAR(rest, 0, 1e-3) << line;
    EXPECT_NEAR(total, report.task_us() * report.clock_mhz, 1e-3);
    for (std::size_t index = 0; index < report.profile->tracks.size(); ++index) {
      double busy = 0;
      for (const BusySpan& span : report.profile->tracks[index].spans()) busy += span.busy;
      EXPECT_NEAR(busy, report.timing->cores[index / 4].busy[kPipes[index % 4]], 1e-3);
    }
  }
}

TEST(CauseTree, CompactsToTheLiveNodesAndTheirForks) {
  CauseTree tree;
  std::vector<CauseTree::Node> live(2, tree.add(CauseTree::kNone, 0, 5));
  for (int step = 1; step <= 1000; ++step) {
    live[0] = tree.add(live[0], 1, 5 + step);
    live[1] = tree.add(live[1], 2, 5 + 2 * step);
    if (step % 100 == 0) tree.compact(live, 3);
  }
  EXPECT_EQ(tree.size(), 3);
  std::vector<double> cycles(3);
  EXPECT_EQ(tree.charge_path(live[1], 2010, cycles), 5);
  EXPECT_EQ(cycles, (std::vector<double>{2, 0, 2003}));
}

TEST(Track, GivesUpItsLinesBeforeItsTimes) {
  Track track({}, 64);
  const auto add_from = [&](int first, int end) {
    for (int step = first; step < end; ++step) {
      track.add({4.0 * step, 4.0 * step + 4, 4, Site::here("k.asc", 1 + step % 2)});
    }
  };
  add_from(0, 64);
  ASSERT_EQ(track.size(), 64);
  EXPECT_EQ(track.spans()[3].site.line, 2);
  add_from(64, 1000);
  EXPECT_LE(track.size(), 2);
  EXPECT_EQ(track.spans().front().site.line, 0);
  EXPECT_EQ(track.resolution(), 0);
}

TEST(Track, IsExactUntilFullAndThenCoversTheWholeRun) {
  Track track({}, 64);
  const auto add_from = [&](int first, int end) {
    for (int step = first; step < end; ++step) track.add({10.0 * step, 10.0 * step + 4, 4});
  };
  add_from(0, 64);
  EXPECT_EQ(track.spans().size(), 64);
  EXPECT_EQ(track.resolution(), 0);
  add_from(64, 100'000);
  EXPECT_LE(track.spans().size(), 64);
  EXPECT_GE(track.spans().size(), 16);
  EXPECT_EQ(track.spans().front().start, 0);
  EXPECT_EQ(track.spans().back().end, 999'994);
  for (const BusySpan& span : track.spans()) EXPECT_LE(span.end - span.start, track.resolution());
}

}  // namespace
}  // namespace ascsim::test
