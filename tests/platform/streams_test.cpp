// Streams in an ordinary session: how launches overlap, and what is reported when nothing orders
// them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/runtime/session.h"
#include "tests/platform/host.h"

namespace ascsim::test {
namespace {

class TwoStreams : public testing::Test {
 protected:
  std::vector<std::string> warnings() {
    std::vector<std::string> texts;
    for (const Finding& finding : session.total().findings) {
      EXPECT_EQ(finding.severity, Severity::warning);
      texts.push_back(finding.message + " [" + name_of(finding.kind) + "]");
    }
    return texts;
  }

  // Only GM's 100 GB/s limit the copies.
  Session session{small_chip().replace({{"gm.bandwidth_gb_s", 100}})};
  OwnStream first, second;
};

TEST_F(TwoStreams, LaunchesThatFitRunSideBySide) {
  spin(first, 4, 10'000);
  spin(first, 4, 10'000);
  spin(second, 4, 15'000);
  EXPECT_NEAR(session.elapsed_us(), 2 * (10 + 2), 0.1);
  EXPECT_NEAR(session.schedule()[2].end_us, 15 + 2, 0.1);
  EXPECT_NEAR(session.total().task_us(), 2 * (10 + 2) + 15 + 2, 0.1);
}

TEST_F(TwoStreams, ALaunchGetsTheCoresThatAnEarlierOneLeaves) {
  spin(first, 8, 10'000);
  spin(second, 8, 5'000);
  EXPECT_NEAR(session.schedule()[1].start_us, 10, 0.1);
  EXPECT_NEAR(session.elapsed_us(), 10 + 5 + 2, 0.1);
}

TEST_F(TwoStreams, EventsAndTheHostOrderThem) {
  const RecordedEvent start(first);
  spin(first, 1, 10'000);
  const RecordedEvent middle(first);
  spin(first, 1, 30'000);
  aclrtStreamWaitEvent(second, middle.handle);
  spin(second, 1, 5'000);
  const RecordedEvent end(second);
  aclrtSynchronizeEvent(end.handle);
  spin(nullptr, 1, 1'000);
  EXPECT_NEAR(middle.us_since(start), 12, 0.1);
  EXPECT_NEAR(end.us_since(start), 12 + 7, 0.1);
  EXPECT_NEAR(session.schedule()[3].start_us, 12 + 7, 0.1);
  aclrtSynchronizeDevice();
  spin(second, 1, 1'000);
  EXPECT_NEAR(session.elapsed_us(), 12 + 32 + 3, 0.2);
}

TEST_F(TwoStreams, TheyShareTheBandwidthOfGmAndTheContentsOfL2) {
  constexpr std::size_t kCount = 1 << 18;
  const double one_us = 4.0 * kCount / 100e3;
  std::array<void*, 5> x{};
  for (void*& buffer : x) buffer = upload(Words(kCount));
  const auto us_of_both = [&](void* one, void* other) {
    const double before = session.elapsed_us();
    add_one(first, 4, one, x[3], kCount);
    add_one(second, 4, other, x[4], kCount);
    aclrtSynchronizeDevice();
    return session.elapsed_us() - before - 2;
  };
  EXPECT_NEAR(us_of_both(x[0], x[1]) / (2 * one_us), 1, 0.05);
  EXPECT_NEAR(us_of_both(x[2], x[2]) / one_us, 1, 0.1);
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(TwoStreams, ARaceBetweenThemIsOneWarningAndChangesNoValue) {
  void* const x = upload(counting(1024, 0));
  void* const y = upload(Words(1024));
  void* const z = upload(Words(1024));
  for (int i = 0; i < 3; ++i) {
    add_one(first, 1, x, y, 1024);
    add_one(second, 1, static_cast<char*>(y) + 64, z, 16);
    aclrtSynchronizeDevice();
  }
  EXPECT_EQ(download(z, 16), counting(16, 18));
  EXPECT_THAT(warnings(), testing::ElementsAre(
                              "add_kernel on stream 2 reads bytes 64..127 of allocation 2, which "
                              "add_kernel on stream 1 may still be writing [stream-race]"));
}

TEST_F(TwoStreams, OrderedDisjointOrAtomicUsesDoNotRace) {
  void* const x = upload(counting(1024, 0));
  auto* const y = static_cast<std::int32_t*>(upload(Words(1024)));
  add_one(first, 1, x, y, 512);
  add_one(second, 1, x, y + 512, 512);
  aclrtStreamWaitEvent(second, RecordedEvent(first).handle);
  add_one(second, 1, y, x, 1024);
  aclrtSynchronizeStream(second);
  accumulate(first, x, y, 1024);
  accumulate(second, x, y, 1024);
  aclrtSynchronizeDevice();
  EXPECT_EQ(download(y, 1)[0], 1 + 2 + 2);
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(TwoStreams, TheHostMustWaitForTheRightOne) {
  void* const x = upload(counting(1024, 0));
  void* const y = upload(Words(1024));
  add_one(first, 1, x, y, 1024);
  aclrtSynchronizeStream(second);
  download(x, 8);
  Words result(8);
  aclrtMemcpyAsync(result.data(), 32, y, 32, ACL_MEMCPY_DEVICE_TO_HOST, first);
  EXPECT_THAT(warnings(), testing::IsEmpty());
  EXPECT_EQ(download(y, 8), counting(8, 1));
  aclrtMemsetAsync(x, 4, 0, 4, second);
  aclrtSynchronizeStream(second);
  aclrtFree(x);
  using testing::HasSubstr;
  EXPECT_THAT(warnings(),
              testing::ElementsAre(
                  "aclrtMemcpy reads bytes 0..31 of allocation 2, which add_kernel on stream 1 may "
                  "still be writing [missing-sync]",
                  HasSubstr("aclrtMemsetAsync on stream 2 writes bytes 0..3 of allocation 1"),
                  HasSubstr("aclrtFree frees bytes 0..4095 of allocation 1, which add_kernel on "
                            "stream 1 may still be reading")));
}

TEST(OneStream, ReadingWithoutASynchronisationIsAWarning) {
  const Session session(small_chip());
  void* const x = upload(counting(1024, 0));
  add_one(nullptr, 1, x, x, 1024);
  EXPECT_EQ(download(x, 1024), counting(1024, 1));
  aclrtSynchronizeStream(nullptr);
  download(x, 1024);
  ASSERT_EQ(session.host_findings().size(), 1);
  EXPECT_EQ(session.host_findings()[0].kind, FindingKind::missing_sync);
  EXPECT_THAT(to_string(session.host_findings()[0]),
              testing::HasSubstr("add_kernel was enqueued here"));
}

}  // namespace
}  // namespace ascsim::test
