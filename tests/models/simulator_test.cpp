// The cores, their ordering and the 2201 vector unit, against closed forms.
#include <gtest/gtest.h>
#include <malloc.h>

#include <random>

#include "tests/models/script.h"

namespace ascsim::test {
namespace {

constexpr Pipe kS = Pipe::scalar, kV = Pipe::vector, kIn = Pipe::mte2, kOut = Pipe::mte3;

TEST(VectorUnit, AddTakesThePublishedCyclesForEachPlacement) {
  // cannmirror/asc-devkit@0da921b9, the bank_conflict_ub sample: src0, src1, dst and cycles.
  const std::uint32_t cases[][4] = {{0, 0x10100, 0x20000, 86},
                                    {0, 0x4000, 0x10000, 150},
                                    {0, 0x10000, 0x14100, 150},
                                    {0, 0x10100, 0x4000, 86},
                                    {0, 0x10100, 0x10100, 86}};
  for (const auto& [x, y, z, cycles] : cases) {
    const CoreTiming core = run(Chip("A2"), Script({on(kV, add_op(64, x, y, z))})).cores[0];
    EXPECT_NEAR(core.busy[kV], cycles, 1e-6) << y << " " << z;
    EXPECT_NEAR(core.conflict_cycles, cycles - 86, 1e-6);
  }
}

TEST(VectorUnit, BlocksOfOneOperandCollide) {
  for (const auto& [stride, each] : {std::pair{16, 8}, {8, 4}, {17, 1}}) {
    VectorOp op = add_op(10);
    op.sources[1].blocks = 0;
    op.result.block_stride = stride;
    EXPECT_EQ(ns_of(plain_chip(), {on(kV, op)}), 22 + 10 * each);
  }
}

TEST(VectorUnit, AConflictEndsWhereAnOperandEntersOtherBanks) {
  // Each read meets the previous write until the result passes 64 KiB, after 7 repeats.
  EXPECT_EQ(ns_of(plain_chip(), {on(kV, add_op(20, 0, 0x20100, 0xF900))}), 22 + 2 * 7 + 13);
}

TEST(VectorUnit, OverlapsOnlyWithoutBarriers) {
  Script script(Program(10, add(8)));
  EXPECT_EQ(ns_of(run(plain_chip(), script)), 10 * (22 + 8));
  script.syncs = false;
  EXPECT_EQ(ns_of(run(plain_chip(), script)), 22 + 10 * 8);
  Script barred({add(8), on(kV, Barrier{}), add(8)});
  barred.syncs = false;
  EXPECT_EQ(ns_of(run(plain_chip(), barred)), 2 * (22 + 8));
}

Program tiles(int count, int buffers, std::int64_t base = 0) {
  Program program;
  for (int tile = 0; tile < count; ++tile) {
    const auto id = static_cast<std::uint8_t>(tile % buffers);
    if (tile >= buffers) program.push_back(wait(kV, kIn, id));
    program.insert(program.end(), {load(base + tile * 8192, 8192), set(kIn, kV, id),
                                   wait(kIn, kV, id), add(478), set(kV, kIn, id)});
    std::get<VectorOp>(program.end()[-2].work).sources = {};
  }
  return program;
}

TEST(Core, DoubleBufferingHidesAllLoadsButTheFirst) {
  constexpr double kLoad = 300 + 8192.0 / 128, kCompute = 500;
  EXPECT_NEAR(ns_of(plain_chip(), tiles(100, 1)), 100 * (kLoad + kCompute), 1);
  EXPECT_NEAR(ns_of(plain_chip(), tiles(100, 2)), kLoad + 100 * kCompute, 1);
}

TEST(Core, TheScalarUnitWaitsOnlyWhereItIsToldTo) {
  const Chip chip = plain_chip();
  EXPECT_EQ(ns_of(chip, {add(78), idle(70)}), 100);
  EXPECT_EQ(ns_of(chip, {add(78), on(kS, Barrier{}), idle(70)}), 170);
  EXPECT_EQ(ns_of(chip, {add(78), set(kV, kS), wait(kV, kS), idle(70)}), 170);
  EXPECT_EQ(ns_of(chip, {add(78), add(8), on(kS, Await{kV, 1}), idle(70)}), 170);
  EXPECT_NEAR(ns_of(chip, {load(0, 128), load(512, 1280), on(kV, Await{kIn, 1}), add(78)}),
              301 + 100, 0.1);
}

TEST(Core, AFullQueueHoldsTheScalarUnit) {
  Program program(10, add(78));
  program.push_back(idle(5000));
  EXPECT_EQ(ns_of(plain_chip(), program), 5000);
  EXPECT_EQ(ns_of(plain_chip().replace({{"core.queue_depth", 4}}), program), 6 * 100 + 5000);
}

TEST(Launch, BlocksQueueOnTheCoreThatIsFreeFirst) {
  const Chip chip = plain_chip().replace({{"core.count", 2},
                                          {"launch.overhead_ns", 500},
                                          {"launch.core_interval_ns", 30},
                                          {"launch.block_ns", 100}});
  Script script(4, [](int block) { return Program{idle(block == 0 ? 1000 : 400)}; });
  const Timing timing = Simulator(chip).run(script);
  EXPECT_EQ(script.placements, (std::vector{0, 1, 1, 1}));
  EXPECT_DOUBLE_EQ(ns_of(timing), 500 + 30 + 3 * (100 + 400));
  EXPECT_EQ(timing.cores[1].blocks, 3);
  EXPECT_EQ(timing.cores[0].cycles, 1100);
}

TEST(Launch, OnlyTheFirstCopyOfAColdChipWaitsForIt) {
  Simulator simulator(plain_chip().replace({{"launch.cold_ns", 3000}}));
  Script script({store(0, 6400), on(kS, Barrier{}), store(0, 6400)});
  const Timing cold = simulator.run(script);
  EXPECT_NEAR(ns_of(cold), 3000 + 2 * 180, 0.1);
  EXPECT_EQ(cold.cold_us, 3);
  EXPECT_NEAR(ns_of(simulator.run(script)), 2 * 180, 0.1);
}

TEST(Launch, CrossCoreFlagsJoinTheirGroup) {
  for (const auto& [group, first_end] : {std::pair{CoreGroup::all, 400}, {CoreGroup::pair, 200}}) {
    const CoreGroup joined = group;
    const Timing timing =
        run(plain_chip(), Script(4, [&](int block) {
              return Program{idle(100 * (block + 1)), on(kOut, SetCrossCore{joined, 3}),
                             on(kS, WaitCrossCore{3})};
            }));
    EXPECT_EQ(timing.cores[0].cycles, first_end + 500);
    EXPECT_EQ(timing.cores[3].cycles, 400 + 500);
  }
}

TEST(Launch, EndsUnfinishedOnDeadlockOrStop) {
  EXPECT_FALSE(run(plain_chip(), Script({wait(kIn, kV)})).finished);
  EXPECT_FALSE(run(plain_chip(), Script({on(kS, WaitCrossCore{0})})).finished);
  Script stopping({add(1)});
  stopping.last = Batch::Then::stop;
  EXPECT_FALSE(run(plain_chip(), stopping).finished);
}

TEST(Launch, PassesOnAnExceptionAndStaysUsable) {
  Simulator simulator(plain_chip().replace({{"core.count", 1}}));
  Script failing(2,
                 [](int block) { return block == 0 ? tiles(2, 2) : throw std::range_error(""); });
  EXPECT_THROW(simulator.run(failing), std::range_error);
  Script good({add(8)});
  EXPECT_EQ(ns_of(simulator.run(good)), 30);
}

// A seeded mix of work that cannot deadlock.
Program random_program(int seed) {
  std::mt19937 random(seed);
  Program program;
  for (int i = 0; i < 300; ++i) {
    const Pipe from = kPipes[random() % 4], to = kPipes[random() % 4];
    const auto address = static_cast<std::int64_t>(random() % 300'000);
    const auto size = static_cast<std::uint32_t>(random() % 20'000);
    const Program choices[] = {{load(address, size)},
                               {store(address, size)},
                               {add(size % 100)},
                               {on(kS, ScalarAccess{address, Space::gm, size % 2 == 0})},
                               Program(size % 9, on(kS, ScalarAccess{0, Space::ub, i % 2 == 0})),
                               {set(from, to), wait(from, to)},
                               {on(from, Barrier{})},
                               {on(to, Await{from, size % 100})}};
    const Program& choice = choices[random() % std::size(choices)];
    program.insert(program.end(), choice.begin(), choice.end());
    if (i % 100 == 0) {
      program.insert(program.end(), {on(from, SetCrossCore{}), on(kS, WaitCrossCore{})});
    }
  }
  return program;
}

// Checks the promises of events.h.
struct Auditor : Listener {
  void on_instruction(const InstructionEvent& event) override {
    auto& earlier = starts[{event.id.core, event.id.pipe}];
    EXPECT_EQ(event.id.serial, earlier.size());
    EXPECT_LE(event.busy, event.end - event.start + 1e-6);
    if (event.cause) {
      EXPECT_LE((starts[{event.cause->core, event.cause->pipe}].at(event.cause->serial)),
                event.start + 1e-6);
    } else {
      EXPECT_EQ(event.id.serial, 0U);
    }
    earlier.push_back(event.start);
    if (event.id.core == 0) busy[event.id.pipe] += event.busy;
  }

  std::map<std::pair<int, Pipe>, std::vector<double>> starts;
  PerPipe<double> busy{};
};

TEST(Launch, DependsOnNeitherBatchSizeNorListeners) {
  for (const char* name : {"A2", "950"}) {
    Script script(5, random_program);
    const Timing expected = run(Chip(name), script);
    ASSERT_TRUE(expected.finished);
    for (const std::size_t size : {1, 7}) {
      script.batch_size = size;
      Auditor auditor;
      const Timing timing = Simulator(Chip(name)).run(script, std::array<Listener*, 1>{&auditor});
      EXPECT_EQ(timing.task_us, expected.task_us);
      EXPECT_EQ(auditor.busy, expected.cores[0].busy);
    }
  }
}

TEST(Launch, AsksInOrderOfTimeWhenToldTo) {
  Script script(5, random_program);
  script.batch_size = 3;
  script.between = Batch::Then::more_in_order;
  ASSERT_TRUE(Simulator(Chip("A2")).run(script).finished);
  EXPECT_GT(script.calls.size(), 500U);
  EXPECT_TRUE(std::ranges::is_sorted(script.calls));
}

TEST(Launch, ReportsTheShareOfAssumedTime) {
  const Chip chip = plain_chip().replace({{"op.add.latency_cycles", 25}});
  EXPECT_DOUBLE_EQ(run(chip, Script({add(25), idle(50)})).assumed_share, 0.25);
}

TEST(Launch, AThousandRunsAreSilentEqualAndLeaveMemoryFlat) {
  const auto once = [] {
    return run(Chip("A2"), Script(3, [](int block) { return tiles(2, 2, block << 20); })).task_us;
  };
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const double first = once();
  const std::size_t before = mallinfo2().uordblks;
  int different = 0;
  for (int i = 0; i < 1000; ++i) different += once() != first ? 1 : 0;
  const std::size_t after = mallinfo2().uordblks;
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(different, 0);
  EXPECT_LT(after, before + 32 * 1024);
}

TEST(Launch, OnlyTheFirstOfAProcessPaysForItsStart) {
  Simulator simulator(plain_chip().replace({{"launch.first_ns", 9000}, {"core.count", 1}}));
  Script script(2, [](int) { return Program{idle(100)}; });
  simulator.start_process();
  EXPECT_NEAR(ns_of(simulator.run(script)), 9000 + 2 * 100, 0.1);
  simulator.start_process();
  EXPECT_NEAR(ns_of(simulator.run(script)), 2 * 100, 0.1);
}

TEST(Launch, FurtherBlocksAreHandedOutOneAtATime) {
  const Chip chip = plain_chip().replace({{"launch.block_interval_ns", 30}, {"core.count", 8}});
  const Script script(108, [](int) { return Program{idle(10)}; });
  EXPECT_NEAR(ns_of(run(chip, script)), 100 * 30 + 10, 0.1);
}

TEST(Barrier, KeepsItsPipeBusy) {
  const Chip chip = plain_chip().replace({{"core.barrier_cycles", 4}});
  const Timing timing = run(chip, Script({add(8), on(Pipe::vector, Barrier{}), add(8)}));
  EXPECT_NEAR(timing.cores[0].busy[Pipe::vector], 2 * (22 + 8) + 4, 1e-6);
}

}  // namespace
}  // namespace ascsim::test
