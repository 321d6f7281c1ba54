// Copies, L2, GM and the scalar data cache, against closed forms.
#include "models/memory.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "models/system/timed_calls.h"
#include "sim/abi/scalar.h"
#include "sim/runtime/device.h"
#include "tests/models/script.h"

namespace ascsim::test {
namespace {

constexpr std::int64_t kMiB = 1 << 20;

Program stream(Instruction (*copy)(std::int64_t, std::uint32_t, CacheHint), std::int64_t begin,
               std::int64_t bytes, CacheHint hint = {}) {
  Program program;
  for (std::int64_t at = 0; at < bytes; at += 65536)
    program.push_back(copy(begin + at, 65536, hint));
  return program;
}

Timing run_on(Simulator& simulator, const Program& program) {
  Script script(program);
  return simulator.run(script);
}

TEST(Copy, TakesItsLatencyAndThenItsBytes) {
  Simulator simulator(plain_chip());
  EXPECT_NEAR(ns_of(run_on(simulator, {load(0, 32768)})), 300 + 32768.0 / 128, 0.1);
  const Timing warm = run_on(simulator, {load(32, 32000)});
  EXPECT_NEAR(ns_of(warm), 100 + 32000.0 / 128, 0.1);
  EXPECT_EQ(warm.traffic.l2_hit_bytes, 32000);
  EXPECT_NEAR(ns_of(plain_chip(), {store(0, 16384)}), 80 + 16384.0 / 64, 0.1);
}

TEST(Copy, SmallOnesOverlapAtTheIssueInterval) {
  Program program;
  for (int i = 0; i < 100; ++i) program.push_back(load(i * 512, 128));
  const Timing timing = run(plain_chip(), Script(program));
  EXPECT_NEAR(ns_of(timing), 99 * 20 + 301, 0.1);
  EXPECT_NEAR(timing.cores[0].busy[Pipe::mte2], ns_of(timing), 1e-6);
}

TEST(Copy, RequestsInFlightLimitShortBursts) {
  const Transfer rows{.gm_stride = 1024, .burst_bytes = 128, .bursts = 1000};
  EXPECT_NEAR(ns_of(plain_chip().replace({{"mte2.requests", 10}}), {on(Pipe::mte2, rows)}),
              100 * 301 + 9, 1);
}

TEST(Gm, CoresSaturateIt) {
  const Chip chip = plain_chip().replace(
      {{"gm.bandwidth_gb_s", 1000}, {"gm.efficiency", 0.8}, {"gm.unaligned_efficiency", 0.5}});
  const auto time = [&](int cores, auto copy, int offset) {
    return ns_of(run(chip, Script(cores, [&](int block) {
                       return stream(copy, block * 8 * kMiB + offset, 4 * kMiB, CacheHint::bypass);
                     })));
  };
  EXPECT_NEAR(time(2, load, 0) / (4 * kMiB / 128.0), 1, 0.02);
  EXPECT_NEAR(time(32, load, 0) / (32 * 4 * kMiB / 800.0), 1, 0.01);
  EXPECT_NEAR(time(32, load, 32) / (32 * 4 * kMiB / 400.0), 1, 0.04);
  EXPECT_NEAR(time(32, store, 0) / (32 * 4 * kMiB / 400.0), 1, 0.01);
}

TEST(L2, HoldsWhatFitsAndWritesBackOnlyWhatItEvicts) {
  Simulator simulator(plain_chip().replace({{"l2.bytes", 2 * kMiB}}));
  const auto traffic = [&](const Program& program) { return run_on(simulator, program).traffic; };
  EXPECT_EQ(traffic(stream(store, 0, 3 * kMiB)).hbm_written_bytes, kMiB);
  EXPECT_EQ(traffic(stream(load, 0, 8 * kMiB, CacheHint::bypass)).l2_hit_bytes, 2 * kMiB);
  EXPECT_EQ(traffic(stream(load, 8 * kMiB, 3 * kMiB)).hbm_written_bytes, 2 * kMiB);
  EXPECT_EQ(traffic(stream(load, 8 * kMiB, 3 * kMiB)).l2_hit_bytes, 0);
  traffic(stream(load, 0, kMiB, CacheHint::persistent));
  traffic(stream(load, 8 * kMiB, 3 * kMiB));
  EXPECT_EQ(traffic(stream(load, 0, kMiB)).l2_hit_bytes, kMiB);
}

TEST(L2, EvictsTheLeastRecentlyUsed) {
  const auto segment = [](int index) { return load(index * 8192, 8192); };
  const Program program = {segment(0), segment(1), segment(0), segment(2),
                           segment(0), segment(1), segment(0)};
  const Timing timing = run(plain_chip().replace({{"l2.bytes", 2 * 8192}}), Script(program));
  EXPECT_EQ(timing.traffic.l2_hit_bytes, 3 * 8192);
}

TEST(L2, AStridedTileDoesNotBringItsNeighbour) {
  const auto tile = [](std::int64_t column) {
    return on(Pipe::mte2,
              Transfer{.gm_address = column, .gm_stride = 1024, .burst_bytes = 128, .bursts = 64});
  };
  const Traffic traffic = run(plain_chip(), Script({tile(0), tile(128), tile(0)})).traffic;
  EXPECT_EQ(traffic.hbm_read_bytes, 2 * 64 * 128);
  EXPECT_EQ(traffic.l2_hit_bytes, 64 * 128);
}

TEST(L2, ServesCoresOnOneLineInTurn) {
  const Chip chip = plain_chip().replace({{"gm.shared_line_ns", 50}});
  for (const int pitch : {0, 512}) {
    const Script script(8, [&](int i) { return Program{load(i * pitch, 128, CacheHint::bypass)}; });
    EXPECT_NEAR(ns_of(run(chip, script)), 301 + (pitch == 0 ? 7 * 50 : 0), 0.1);
  }
}

TEST(DataCache, MissesOnceALineUntilItIsCleaned) {
  const auto read = [](std::int64_t at) { return on(Pipe::scalar, ScalarAccess{at, Space::gm}); };
  EXPECT_NEAR(ns_of(plain_chip(), {read(0), read(60), read(512)}), 2 * 300 + 3 * 10, 0.1);
  EXPECT_NEAR(ns_of(plain_chip(), {read(0), on(Pipe::scalar, CacheClean{8}), read(0)}),
              300 + 100 + 3 * 10, 0.1);
}

TEST(DataCache, AMissBringsItsNeighboursIntoL2) {
  const auto read = [](std::int64_t at) { return on(Pipe::scalar, ScalarAccess{at, Space::gm}); };
  EXPECT_NEAR(
      ns_of(plain_chip().replace({{"gm.scalar_latency_ns", 150}}), {read(0), read(64), read(448)}),
      250 + 2 * 100 + 3 * 10, 0.1);
}

TEST(DataCache, StoresTakeNewLinesAtAFixedRate) {
  const auto time = [](int step) {
    Program program;
    for (int i = 0; i < 8; ++i) {
      program.push_back(on(Pipe::scalar, ScalarAccess{i * step, Space::gm, true}));
    }
    return ns_of(plain_chip().replace({{"scalar.store_miss_ns", 45}}), program);
  };
  EXPECT_NEAR(time(4), 8 * 10, 0.1);
  EXPECT_NEAR(time(64), 7 * 45 + 10, 0.1);
}

TEST(L2, MayFetchWholeLines) {
  const Chip chip = plain_chip().replace({{"l2.fills_lines", 1}});
  const Traffic traffic = run(chip, Script({load(0, 128), load(384, 128)})).traffic;
  EXPECT_EQ(traffic.hbm_read_bytes, 512);
  EXPECT_EQ(traffic.l2_hit_bytes, 128);
  EXPECT_EQ(run(chip, Script({load(0, 128, CacheHint::bypass)})).traffic.hbm_read_bytes, 128);
}

TEST(L2, ServesWritesAndShortReadsOfOneLineInTurn) {
  const Chip chip = plain_chip().replace({{"l2.line_write_ns", 50}, {"l2.short_read_ns", 90}});
  const auto time = [&](Pipe pipe, std::int64_t stride, std::uint32_t bytes) {
    return ns_of(chip,
                 {on(pipe, Transfer{.gm_stride = stride, .burst_bytes = bytes, .bursts = 8})});
  };
  EXPECT_NEAR(time(Pipe::mte3, 64, 32), 7 * 50 + 80, 1);
  EXPECT_NEAR(time(Pipe::mte3, 512, 32), 80 + 8 * 0.5, 1);
  EXPECT_NEAR(time(Pipe::mte2, 64, 16), 6 * 90 + 300, 1);  // the seventh is the last to miss
  EXPECT_NEAR(time(Pipe::mte2, 64, 32), 300 + 8 * 0.25, 1);
  const Script cores(8, [](int block) { return Program{store(32 * block, 32)}; });
  EXPECT_NEAR(ns_of(run(chip, cores)), 7 * 50 + 80, 1);
}

TEST(Copy, BothDirectionsShareTheLinkOfTheirCore) {
  const Chip chip = plain_chip().replace({{"l2.core_gb_s", 50}});
  Program both;
  for (std::int64_t at = 0; at < 4 * kMiB; at += 65536) {
    both.insert(both.end(), {load(at, 65536), store(8 * kMiB + at, 65536)});
  }
  EXPECT_NEAR(ns_of(chip, stream(load, 0, 4 * kMiB)) / (4 * kMiB / 50.0), 1, 0.01);
  EXPECT_NEAR(ns_of(chip, both) / (8 * kMiB / 50.0), 1, 0.02);
}

TEST(Gm, ItsLatencyGrowsWithItsLoad) {
  // One request at a time takes t = 300 + 4 + 100 + 400 * load, where the load is 100 / t.
  const Chip chip = plain_chip().replace(
      {{"gm.bandwidth_gb_s", 5.12}, {"gm.load_latency_ns", 400}, {"mte2.requests", 1}});
  const Transfer lines{.gm_stride = 1024, .burst_bytes = 512, .bursts = 1000};
  EXPECT_NEAR(ns_of(chip, {on(Pipe::mte2, lines)}) / 1000, 202 + std::sqrt(202 * 202 + 40000), 1);
}

class SlowMemory : public models::MemoryTarget {
 public:
  SlowMemory(const sc_core::sc_module_name& name, std::vector<std::uint64_t>& addresses)
      : MemoryTarget(name), addresses_(addresses) {}

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    addresses_.push_back(payload.get_address());
    delay += sc_core::sc_time(1, sc_core::SC_US);
    payload.set_response_status(payload.get_address() < kMiB ? tlm::TLM_OK_RESPONSE
                                                             : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

 private:
  std::vector<std::uint64_t>& addresses_;
};

TEST(Gm, CanBeReplacedByAnotherModel) {
  std::vector<std::uint64_t> addresses;
  Simulator simulator(plain_chip(), [&] { return std::make_unique<SlowMemory>("own", addresses); });
  EXPECT_NEAR(ns_of(run_on(simulator, {load(4096, 8192)})), 1000 + 100 + 64, 0.1);
  EXPECT_EQ(addresses, (std::vector<std::uint64_t>{4096, 8192}));
  EXPECT_THROW(run_on(simulator, {load(kMiB, 32)}), std::runtime_error);
}

// It takes 300 ns, and has a refresh timer that never stops.
class TickingMemory : public models::MemoryTarget {
 public:
  TickingMemory(const sc_core::sc_module_name& name, bool answers_later)
      : MemoryTarget(name), answers_later_(answers_later) {
    refresh();
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    delay += sc_core::sc_time(300, sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    b_transport(payload, delay);
    if (!answers_later_) return tlm::TLM_COMPLETED;
    calls_.after(delay.value(), [this, &payload] {
      tlm::tlm_phase response = tlm::BEGIN_RESP;
      sc_core::sc_time none;
      socket->nb_transport_bw(payload, response, none);
    });
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }

 private:
  void refresh() {
    calls_.after(100'000, [this] { refresh(); });
  }

  bool answers_later_;
  models::TimedCalls calls_{"calls"};
};

Timing run_ticking(const Chip& chip, const Program& program, bool answers_later) {
  Simulator simulator(chip, [=] { return std::make_unique<TickingMemory>("own", answers_later); });
  return run_on(simulator, program);
}

TEST(Gm, ARunEndsAlthoughItsMemoryTicksOn) {
  EXPECT_NEAR(ns_of(run_ticking(plain_chip(), {load(0, 8192)}, false)), 300 + 100 + 64, 0.1);
  EXPECT_FALSE(
      run_ticking(plain_chip(), {load(0, 32), wait(Pipe::mte2, Pipe::vector)}, true).finished);
}

// One pipe uses memory at a time, so its requests reach L2 in the same order either way.
TEST(Gm, AnsweringLaterChangesNoTime) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const Pipe pipe = seed % 3 == 0 ? Pipe::mte3 : Pipe::mte2;
    Program program;
    for (int i = 0; i < 60; ++i) {
      const auto bytes = static_cast<std::uint32_t>(random() % (i % 2 == 0 ? 20'000 : 300));
      const Transfer copy{.gm_address = static_cast<std::int64_t>(random() % 400'000),
                          .gm_stride = bytes + 700,
                          .burst_bytes = bytes,
                          .bursts = static_cast<std::uint32_t>(random() % 4),
                          .hint = random() % 3 == 0 ? CacheHint::bypass : CacheHint::normal};
      const Program after[] = {{},
                               {},
                               {set(pipe, Pipe::vector), wait(pipe, Pipe::vector), add(50)},
                               {add(99), set(Pipe::vector, pipe), wait(Pipe::vector, pipe)},
                               {on(pipe, Barrier{})},
                               {on(Pipe::scalar, Await{pipe, random() % 60})}};
      program.push_back(on(pipe, copy));
      std::ranges::copy(after[random() % std::size(after)], std::back_inserter(program));
    }
    const double requests = 1 + random() % 40;
    const Chip chip =
        plain_chip().replace({{"mte2.requests", requests}, {"mte3.requests", requests}});
    const Timing at_once = run_ticking(chip, program, false);
    const Timing later = run_ticking(chip, program, true);
    EXPECT_NEAR(ns_of(later), ns_of(at_once), 0.5) << seed;
    EXPECT_NEAR(later.cores[0].busy[pipe], at_once.cores[0].busy[pipe], 0.5) << seed;
  }
}

TEST(Gm, AnotherModelServesAKernel) {
  std::vector<std::uint64_t> addresses;
  Device device(Chip("A2"), [&] { return std::make_unique<SlowMemory>("own", addresses); });
  std::int32_t word = 0;
  const std::int64_t address = device.memory().attach(&word, sizeof word, "word").address;
  const auto read = [&] {
    std::int32_t value = 0;
    abi::get_value(abi::GmRef{.base = reinterpret_cast<std::byte*>(&word)}, &value, sizeof value,
                   Site::here());
  };
  // This model has no memory that high, and says so.
  EXPECT_THROW(device.launch({"read", Arch::dav_2201, true, read}, 1), std::runtime_error);
  EXPECT_EQ(addresses, std::vector{static_cast<std::uint64_t>(address)});
}

}  // namespace
}  // namespace ascsim::test
