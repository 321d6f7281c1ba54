// Copies, L2, GM and the scalar data cache, against closed forms.
#include "models/memory.h"

#include <gtest/gtest.h>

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
  EXPECT_NEAR(ns_of(plain_chip(), {read(0), read(60), read(128)}), 2 * 300 + 3 * 10, 0.1);
  EXPECT_NEAR(ns_of(plain_chip(), {read(0), on(Pipe::scalar, CacheClean{8}), read(0)}),
              300 + 100 + 3 * 10, 0.1);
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
