// The units of the cube core, against closed forms and published figures.
#include <gtest/gtest.h>

#include "sim/report/profiler.h"
#include "tests/models/script.h"

namespace ascsim::test::cube {

constexpr Pipe kLoad = Pipe::mte2, kMove = Pipe::mte1, kMac = Pipe::mac, kFix = Pipe::fixpipe;

Chip round_chip(const char* name = "A2") {
  return plain_chip(name).replace({{"scalar.call_cycles", 0.125},
                                   {"cube_mte2.issue_cycles", 0},
                                   {"cube_mte2.requests", 64},
                                   {"cube_mte2.bytes_per_cycle", 128},
                                   {"cube_mte2.nd2nz_cycles", 50},
                                   {"cube_mte2.nd2nz_bytes_per_cycle", 128},
                                   {"cube_mte2.unaligned_bytes_per_cycle", 16},
                                   {"fixpipe.latency_cycles", 20},
                                   {"fixpipe.gm_bytes_per_cycle", 64},
                                   {"gm.latency_ns", 0}});
}

Script on_cube(const Program& program) {
  Script script(program);
  script.cube_cores = 1;
  script.vector_cores = 0;
  return script;
}

double busy(const Chip& chip, Pipe pipe, const Program& program) {
  const Timing timing = run(chip, on_cube(program));
  EXPECT_TRUE(timing.finished);
  return timing.cores.at(0).busy[pipe];
}

Instruction mmad(std::uint16_t m, std::uint16_t n, std::uint16_t k, UnitFlag flag = {}) {
  return on(kMac, MatrixOp{.m = m, .n = n, .k = k, .unit_flag = flag});
}

// Of 128 x 128 floats, which take 1024 cycles to GM.
Instruction tile_out(UnitFlag flag = {}) {
  const Transfer rows{.gm_stride = 4096, .burst_bytes = 512, .bursts = 128};
  return on(kFix, FixpipeOp{.gm = rows, .m = 128, .n = 128, .unit_flag = flag});
}

Instruction after(Pipe source, std::uint64_t count) {
  return on(source == kMac ? kFix : kMac, Await{source, count, true});
}

TEST(MatrixUnit, ALoneMmadTakesItsMeasuredTime) {
  // The matrix time of the vendor's matmul samples, divided by their Mmads.
  EXPECT_NEAR(busy(Chip("A2"), kMac, {mmad(64, 64, 64)}), 125, 1.01);
  EXPECT_NEAR(busy(Chip("A2"), kMac, {mmad(128, 256, 64)}), 575, 1.01);
  EXPECT_NEAR(busy(Chip("950"), kMac, {mmad(64, 64, 64)}), 156, 1.01);
  EXPECT_NEAR(busy(Chip("950"), kMac, {mmad(256, 256, 64)}), 1116, 1.01);
}

TEST(MatrixUnit, AStreamPaysTheLatencyOnce) {
  EXPECT_NEAR(busy(Chip("A2"), kMac, Program(8, mmad(128, 256, 64))), 8 * 514 + 60, 1e-6);
}

TEST(MatrixUnit, EachTypeHasItsDepthAndPaddingCosts) {
  using enum DataType;
  const std::tuple<const char*, DataType, bool, int> cases[] = {
      {"A2", i4, false, 2},  {"A2", i8, false, 3},   {"A2", bf16, false, 5},
      {"A2", f32, true, 9},  {"A2", f32, false, 18}, {"950", i8, false, 3},
      {"950", f32, true, 9}, {"950", f32, false, 72}};
  for (const auto& [chip, type, hf32, steps] : cases) {
    const MatrixOp op{.m = 17, .n = 33, .k = 65, .operand_type = type, .hf32 = hf32};
    const CoreTiming core = run(Chip(chip), on_cube({on(kMac, op)})).cores[0];
    EXPECT_DOUBLE_EQ(core.matrix_cycles, 2 * 3 * steps) << chip << " " << name_of(type);
  }
}

TEST(OperandMover, EachBufferHasItsRateAndLoadsOverlap) {
  const auto to = [](Space space, LocalTransfer::Form form = {}) {
    return on(kMove, LocalTransfer{.to = space, .form = form, .bytes = 1024});
  };
  const Chip a2 = round_chip(), large = round_chip("950");
  EXPECT_NEAR(busy(a2, kMove, {to(Space::l0a)}), 28 + 4, 1e-6);
  EXPECT_NEAR(busy(a2, kMove, {to(Space::l0b)}), 28 + 8, 1e-6);
  EXPECT_NEAR(busy(a2, kMove, {to(Space::bias)}), 28 + 32, 1e-6);
  EXPECT_NEAR(busy(a2, kMove, {to(Space::l0a, LocalTransfer::Form::image_to_column)}), 54, 1e-6);
  EXPECT_NEAR(busy(a2, kMove, Program(10, to(Space::l0b))), 9 * 9 + 28 + 8, 1e-6);
  EXPECT_NEAR(busy(large, kMove, {to(Space::l0b)}), 30 + 4, 1e-6);
  EXPECT_NEAR(busy(large, kMove, {to(Space::ub)}), 30 + 8, 1e-6);
}

TEST(OperandMover, AVectorCoreOfThe950WritesL1) {
  const LocalTransfer copy{.from = Space::ub, .to = Space::l1, .bytes = 12800};
  EXPECT_NEAR(ns_of(round_chip("950"), {on(Pipe::mte3, copy)}), 30 + 100, 0.2);
}

TEST(OperandLoader, RowsToFractalsCostARequestEach) {
  const auto rows = [](std::int64_t stride, bool to_fractals, std::int64_t address = 0) {
    return Program{on(kLoad, Transfer{.gm_address = address,
                                      .gm_stride = stride,
                                      .burst_bytes = 128,
                                      .bursts = 256,
                                      .to_fractals = to_fractals,
                                      .local = Space::l1})};
  };
  // A plain copy of abutting rows is 64 requests of 4 cycles, which are all in flight at once.
  EXPECT_NEAR(busy(round_chip(), kLoad, rows(128, false)), 100 + 256, 0.5);
  // Each of four rounds of 64 rows waits for a whole latency.
  EXPECT_NEAR(busy(round_chip(), kLoad, rows(128, true)), 4 * 151 + 63, 0.5);
  EXPECT_NEAR(busy(round_chip(), kLoad, rows(1024, true, 2)), 150 + 256 * 8, 0.5);
}

TEST(Fixpipe, TheSlowerOfReadingAndWritingSetsItsTime) {
  const auto local = [](Space to, DataType type, bool both) {
    return Program{on(
        kFix,
        FixpipeOp{.m = 64, .n = 64, .to = to, .result_type = type, .to_both_vector_cores = both})};
  };
  const Chip chip = round_chip("950");
  EXPECT_NEAR(busy(chip, kFix, local(Space::l1, DataType::i8, false)), 20 + 64, 1e-6);
  EXPECT_NEAR(busy(chip, kFix, local(Space::ub, DataType::f32, false)), 20 + 128, 1e-6);
  EXPECT_NEAR(busy(chip, kFix, local(Space::ub, DataType::f32, true)), 20 + 64, 1e-6);
  const Timing timing = run(chip, on_cube({tile_out(), tile_out()}));
  EXPECT_NEAR(timing.cores[0].busy[kFix], 20 + 2 * 1024, 0.5);
  EXPECT_EQ(timing.traffic.written_bytes, 2 * 65536);
}

// Each Mmad holds its unit for 64 * k / 16 + 2 cycles, and is complete 60 later.
Program two_tiles(std::uint16_t k) {
  constexpr UnitFlag kFlip = UnitFlag::flip;
  return {mmad(128, 128, k, kFlip), after(kMac, 1), tile_out(kFlip), after(kFix, 2),
          mmad(128, 128, k, kFlip), after(kMac, 3), tile_out(kFlip)};
}

TEST(UnitFlag, HidesAFixpipeBehindLongerMmads) {
  const Timing timing = run(round_chip(), on_cube(two_tiles(512)));
  EXPECT_NEAR(ns_of(timing), 2 * 2050 + 60 + 20, 0.5);
  const CoreTiming& core = timing.cores[0];
  EXPECT_NEAR(core.busy[kFix], ns_of(timing), 0.5);
  EXPECT_NEAR(core.busy[kFix] - core.unit_flag_cycles[kFix], 2 * (20 + 1024), 0.5);
  EXPECT_EQ(core.unit_flag_cycles[kMac], 0);
}

TEST(UnitFlag, HidesMmadsBehindLongerFixpipes) {
  // The first Fixpipe starts when one fractal is summed and has passed the pipeline.
  const Timing timing = run(round_chip(), on_cube(two_tiles(64)));
  EXPECT_NEAR(ns_of(timing), 4 + 60 + 2 * 1024 + 20, 0.5);
  // The second Mmad cannot end before the first Fixpipe has.
  EXPECT_NEAR(timing.cores[0].busy[kMac], 4 + 60 + 1024 + 20, 0.5);
}

TEST(MixedLaunch, TheCriticalPathCrossesFromTheCubeToAVectorCore) {
  const Chip chip = round_chip();
  Script script(1, [](int block) {
    if (!is_cube_block(block)) return Program{on(Pipe::scalar, WaitCrossCore{}), add(64)};
    return Program{mmad(128, 128, 64, UnitFlag::flip), after(kMac, 1), tile_out(UnitFlag::flip),
                   on(kFix, SetCrossCore{CoreGroup::other_kind})};
  });
  script.cube_cores = 1;
  script.vector_cores = 2;
  Profiler profiler(chip, script.layout(), true);
  Report report;
  report.clock_mhz = chip.clock_mhz();
  report.timing = Simulator(chip).run(script, std::array<Listener*, 1>{&profiler});
  std::map<std::string, double> critical;
  const std::shared_ptr<const Profile> profile = profiler.finish(report);
  for (const CallProfile& call : profile->calls) {
    critical[distinct_name(call.pipe, call.cube)] += call.critical;
  }
  EXPECT_NEAR(critical["mac"], 64, 0.5);
  EXPECT_NEAR(critical["fixpipe"], 20 + 1024 + 500, 0.5);
  EXPECT_NEAR(critical["vector"], 86, 0.5);
  EXPECT_NEAR(report.pipe_us(Pipe::vector), 0.086, 1e-6);
  EXPECT_NEAR(report.cube_pipe_us(kMac), 0.318, 1e-6);
  EXPECT_EQ(report.bottleneck(), "fixpipe");
}

TEST(MixedLaunch, WaitsForAColdChipOnce) {
  Script script(1, [](int block) {
    if (!is_cube_block(block)) return Program{on(Pipe::scalar, WaitCrossCore{}), load(0, 512)};
    const Transfer copy{.burst_bytes = 512, .local = Space::l1};
    return Program{on(kLoad, copy), on(kLoad, SetCrossCore{CoreGroup::other_kind})};
  });
  script.cube_cores = 1;
  const Chip cold = round_chip().replace({{"launch.cold_ns", 3000}});
  EXPECT_NEAR(ns_of(run(cold, script)) - ns_of(run(round_chip(), script)), 3000, 0.5);
}

TEST(MixedLaunch, ATotalKeepsTheKindsApart) {
  const auto report_of = [](const std::vector<CoreTiming>& cores) {
    Report report;
    report.clock_mhz = 1;
    report.timing.emplace().cores = cores;
    return report;
  };
  const CoreTiming vector{.cycles = 1}, cube{.cycles = 10, .cube = true};
  const Report sum = total(
      std::array{report_of({cube}), report_of({vector, cube, cube}), report_of({vector, vector})});
  std::vector<double> cycles;
  for (const CoreTiming& core : sum.timing->cores) cycles.push_back(core.cycles);
  EXPECT_EQ(cycles, (std::vector<double>{2, 1, 20, 10}));
  EXPECT_EQ(sum.core_us(), 1.5);
  EXPECT_EQ(sum.cube_core_us(), 15);
}

}  // namespace ascsim::test::cube
