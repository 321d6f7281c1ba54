// The C++ entry point, with kernels written as plain lambdas.
#include "sim/runtime/device.h"

#include <gmock/gmock.h>

#include <random>

#include "kernel_operator.h"
#include "operator_tiling.h"
#include "sim/machine/written_bits.h"
#include "sim/report/format.h"

// What a kernel's memcpy becomes.
extern "C" void* ascsim_memcpy(void* to, const void* from, std::size_t bytes);

namespace ascsim {
namespace {

using testing::HasSubstr;

constexpr int kTile = 512;

// Double-buffered; adds each block's number to the first element of each of its tiles.
void stamp_tiles(std::int32_t* data, int tiles) {
  using namespace AscendC;
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 2, kTile * sizeof(int32_t));
  GlobalTensor<int32_t> gm;
  gm.SetGlobalBuffer(data);
  for (int64_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
    auto local = queue.AllocTensor<int32_t>();
    DataCopy(local, gm[tile * kTile], kTile);
    local.SetValue(0, local.GetValue(0) + GetBlockIdx());
    queue.EnQue(local);
    DataCopy(gm[tile * kTile], queue.DeQue<int32_t>(), kTile);
    queue.FreeTensor(local);
  }
}

Report run_stamps(int blocks, const LaunchOptions& options) {
  constexpr int kTiles = 300;
  std::vector<std::int32_t> data(kTiles * kTile, 5);
  Device device(Chip("A2"));
  device.memory().attach(data.data(), data.size() * sizeof data[0], "data");
  Report report = device.launch(
      {"stamp", Arch::dav_2201, true, [&] { stamp_tiles(data.data(), kTiles); }}, blocks, options);
  for (int tile = 0; tile < kTiles; ++tile) EXPECT_EQ(data[tile * kTile], 5 + tile % blocks);
  EXPECT_THAT(report.findings, testing::IsEmpty());
  return report;
}

TEST(Device, BatchSizeAndChecksChangeNoTime) {
  for (const int blocks : {3, 100}) {
    const double expected = run_stamps(blocks, {}).task_us();
    EXPECT_EQ(run_stamps(blocks, {.test_hooks = {.batch_size = 1}}).task_us(), expected);
    EXPECT_EQ(run_stamps(blocks, {.test_hooks = {.batch_size = 7}}).task_us(), expected);
    EXPECT_EQ(run_stamps(blocks, {.checks = false}).task_us(), expected);
    EXPECT_FALSE(run_stamps(blocks, {.timing = false}).timing);
  }
}

TEST(Device, AWarmLaunchHitsL2AndAppliesItsValuesOnce) {
  const Report cold = run_stamps(4, {});
  const Report warm = run_stamps(4, {.warm_l2 = true});
  EXPECT_EQ(cold.timing->traffic.l2_hit_bytes, 0);
  EXPECT_EQ(warm.timing->traffic.l2_hit_bytes, 300 * kTile * 4);
  EXPECT_LT(warm.task_us(), cold.task_us());
}

TEST(Device, ReportsAddUp) {
  const Report parts[] = {run_stamps(4, {}), run_stamps(8, {})};
  const Report sum = total(parts);
  EXPECT_DOUBLE_EQ(sum.task_us(), parts[0].task_us() + parts[1].task_us());
  EXPECT_THAT(summary(sum), HasSubstr("8 blocks, 2 launches"));
  EXPECT_THAT(summary(sum), HasSubstr("1.2 MiB in"));
}

TEST(Device, JsonIsUtf8WhateverAPathHolds) {
  Report report;
  report.findings.push_back({FindingKind::race, Site::here("\xBC\xD3-加.asc", 3), "late"});
  EXPECT_THAT(to_json("A2", {&report, 1}), HasSubstr(R"("file":"��-加.asc","line":3)"));
}

TEST(Device, ALaunchFindsNothingOfTheLast) {
  Device device(Chip("A2"));
  const auto run = [&](const std::function<void()>& body) {
    return device.launch({"k", Arch::dav_2201, true, body}, 1, {.checks = false});
  };
  const auto word = [] {
    return AscendC::LocalTensor<int32_t>(AscendC::TPosition::VECCALC, 100 << 10, 8);
  };
  std::uint8_t workspace = 0;
  run([&] {
    const std::int32_t seven = 7;
    ascsim_memcpy(reinterpret_cast<void*>(word().GetPhyAddr()), &seven, sizeof seven);
    AscendC::SetSysWorkspace(&workspace);
  });
  std::int32_t found = 0;
  run([&] { found = word().GetValue(0); });
  EXPECT_EQ(found, -1);
  EXPECT_TRUE(run([] { GetSysWorkSpacePtr(); }).stopped);
}

[[gnu::noinline]] int recurse(int depth) {
  volatile int frame[64] = {depth};
  return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

TEST(Device, SurvivesEachFaultManyTimes) {
  const Mapping guarded(1, /*guard=*/4096);
  const std::tuple<FindingKind, const char*, std::function<void()>> faults[] = {
      {FindingKind::crash, "wild pointer",
       [&] { *reinterpret_cast<volatile char*>(guarded.data() - 1) = 0; }},
      {FindingKind::crash, "overflowed its stack", [] { recurse(0); }},
      {FindingKind::crash, "trapped", [] { __builtin_trap(); }},
      {FindingKind::crash, "exception after this call: 7", [] { throw std::out_of_range("7"); }},
      {FindingKind::assertion, "'block_idx < 0' failed: at 0",
       [] { ascendc_assert(block_idx < 0, "at %d", block_idx); }},
      {FindingKind::timeout, "timeout",
       [] {
         for (volatile bool on = true; on;) continue;
       }},
      {FindingKind::timeout, "timeout",
       [] {
         while (true) AscendC::PipeBarrier<PIPE_V>();
       }},
  };
  Device device(Chip("A2"));
  for (int round = 0; round < 6; ++round) {
    for (const auto& [kind, message, body] : faults) {
      LaunchOptions options{.timing = round % 2 == 0};
      if (kind == FindingKind::timeout) options.timeout_s = 0.005;
      const Report report = device.launch({"faulty", Arch::dav_2201, true, body}, 2, options);
      ASSERT_EQ(report.findings.size(), 1U) << message;
      EXPECT_EQ(report.findings[0].kind, kind);
      EXPECT_THAT(report.findings[0].message, HasSubstr(message));
    }
    run_stamps(2, {});
  }
}

TEST(GlobalMemory, AddressesFollowTheOrderOfAllocation) {
  GlobalMemory memory;
  std::byte host[600];
  const std::int64_t first = memory.attach(host + 3, 513, "first").address;
  GmBuffer& second = memory.allocate(10, "second");
  EXPECT_EQ(first % 512, 0);
  EXPECT_EQ(second.address, first + 1024);
  EXPECT_EQ(memory.at(first + 1023)->name, "first");
  EXPECT_THROW(memory.attach(host, 4, "overlapping"), std::invalid_argument);
  EXPECT_THROW(memory.allocate(kMaxGmBytes, "huge"), std::invalid_argument);
  memory.free(second.data);
  EXPECT_THROW(memory.free(second.data), std::invalid_argument);
}

TEST(ByteSets, AgreeWithABitPerByte) {
  constexpr int kBytes = 1000;
  std::mt19937 random(1);
  const auto any_range = [&] {
    const std::int64_t begin = random() % kBytes;
    return Range{begin, std::min<std::int64_t>(begin + random() % 300, kBytes)};
  };
  std::vector<bool> written(kBytes + kVectorBytes);
  WrittenBits bits;
  bits.resize(kBytes);
  RangeSet unwritten;
  unwritten.insert({0, kBytes});
  for (int step = 0; step < 500; ++step) {
    const Range changed = any_range();
    const bool value = random() % 3 != 0;
    std::fill(written.begin() + changed.begin, written.begin() + changed.end, value);
    if (changed.size() <= kVectorBytes && step % 2 == 0) {
      bits.assign(changed.begin, ByteMask::first(changed.size()),
                  value ? ByteMask::full() : ByteMask{});
    } else {
      bits.assign(changed, value);
    }
    value ? unwritten.erase(changed) : unwritten.insert(changed);

    const Range asked = any_range();
    const auto expected =
        std::count(written.begin() + asked.begin, written.begin() + asked.end, false);
    std::int64_t found[2] = {};
    bits.for_each_unwritten(asked, [&](Range range) { found[0] += range.size(); });
    unwritten.for_each_in(asked, [&](Range range) { found[1] += range.size(); });
    ASSERT_THAT(found, testing::Each(expected));
    ASSERT_EQ(bits.all(asked), expected == 0);
    const ByteMask mask = bits.at(asked.begin);
    for (int bit = 0; bit < kVectorBytes; ++bit)
      ASSERT_EQ(mask.test(bit), written[asked.begin + bit]);
  }
}

}  // namespace
}  // namespace ascsim
