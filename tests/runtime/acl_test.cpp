#include "acl/acl.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <vector>

#include "sim/runtime/session.h"

namespace ascsim {
namespace {

class Acl : public testing::Test {
 protected:
  std::byte* allocate(std::size_t bytes) {
    void* pointer = nullptr;
    EXPECT_EQ(aclrtMalloc(&pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    return static_cast<std::byte*>(pointer);
  }

  std::vector<std::int64_t> unwritten_bounds(const void* pointer) {
    const GmBuffer& buffer = *session.device().memory().find(pointer);
    std::vector<std::int64_t> bounds;
    buffer.unwritten.for_each_in({0, buffer.bytes}, [&](Range hole) {
      bounds.insert(bounds.end(), {hole.begin, hole.end});
    });
    return bounds;
  }

  Session session{Chip("910B1")};
  std::array<char, 64> host{"abcdefgh"};
};

TEST_F(Acl, CopiesCarryValuesAndWhichBytesWereWritten) {
  std::byte* first = allocate(32);
  std::byte* second = allocate(32);
  aclrtMemcpy(first + 4, 28, host.data(), 8, ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtMemset(second, 32, 'x', 32);
  aclrtMemcpy(second + 2, 30, first + 4, 10, ACL_MEMCPY_DEVICE_TO_DEVICE);
  aclrtMemcpy(host.data(), host.size(), second, 10, ACL_MEMCPY_DEFAULT);

  EXPECT_STREQ(host.data(), "xxabcdefgh");
  EXPECT_THAT(unwritten_bounds(first), testing::ElementsAre(0, 4, 12, 32));
  EXPECT_THAT(unwritten_bounds(second), testing::ElementsAre(10, 12));
  EXPECT_TRUE(session.host_findings().empty());
}

TEST_F(Acl, AMisuseFailsAndIsAFindingEvenIfItsCodeIsIgnored) {
  std::byte* live = allocate(32);
  std::byte* freed = allocate(32);
  aclrtFree(freed);
  void* none = nullptr;
  const auto to_device = ACL_MEMCPY_HOST_TO_DEVICE;
  const std::pair<std::function<aclError()>, const char*> misuses[] = {
      {[&] { return aclrtMemcpy(live, 8, host.data(), 9, to_device); }, "do not fit"},
      {[&] { return aclrtMemcpy(live + 8, 64, host.data(), 25, to_device); }, "which has 32"},
      {[&] { return aclrtMemcpyAsync(host.data(), 64, live, 8, to_device, nullptr); },
       "on the device"},
      {[&] { return aclrtMemcpy(live, 32, nullptr, 8, to_device); }, "source is null"},
      {[&] { return aclrtMemset(freed, 32, 0, 8); }, "has been freed"},
      {[&] { return aclrtFree(freed); }, "freed twice"},
      {[&] { return aclrtFree(live + 1); }, "not the start"},
      {[&] { return aclrtFreeHost(live); }, "device memory"},
      {[&] { return aclrtMalloc(&none, 0, ACL_MEM_MALLOC_HUGE_FIRST); }, "0 bytes"},
      {[&] { return aclrtCreateStream(nullptr); }, "null"},
  };
  for (const auto& [misuse, words] : misuses) {
    EXPECT_EQ(misuse(), ACL_ERROR_INVALID_PARAM) << words;
    EXPECT_THAT(aclGetRecentErrMsg(), testing::HasSubstr(words));
  }
  EXPECT_EQ(session.total().findings.size(), std::size(misuses));
}

TEST_F(Acl, OnlyAnAsynchronousCopyHeedsItsKind) {
  std::byte* device = allocate(8);
  EXPECT_EQ(aclrtMemcpy(device, 8, host.data(), 8, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
  EXPECT_EQ(device[7], std::byte{'h'});
  EXPECT_EQ(aclrtMemcpyAsync(&host[8], 8, host.data(), 8, ACL_MEMCPY_HOST_TO_HOST, nullptr),
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  EXPECT_EQ(session.host_findings().size(), 1);
  EXPECT_FALSE(session.total().has_errors());
}

TEST_F(Acl, RunningOutOfMemoryIsOnlyAnErrorCode) {
  void* pointer = &host;
  EXPECT_EQ(aclrtMalloc(&pointer, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST),
            ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_EQ(pointer, nullptr);
  EXPECT_TRUE(session.host_findings().empty());
}

TEST_F(Acl, EventsMeasureTheSimulatedTimeBetweenThem) {
  const Kernel empty{.name = "empty", .body = [] {}};
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  aclrtCreateEvent(&start);
  aclrtCreateEvent(&end);
  session.launch(empty, 48);
  aclrtRecordEvent(start, nullptr);
  const double task_us = session.launch(empty, 1).task_us();
  aclrtRecordEvent(end, nullptr);

  float ms = 0;
  aclrtEventElapsedTime(&ms, start, end);
  EXPECT_FLOAT_EQ(ms, task_us / 1000);
  aclrtDestroyEvent(start);
  aclrtDestroyEvent(end);
}

TEST_F(Acl, NothingRunsBetweenAStoppedKernelAndTheSynchronisationThatReportsIt) {
  const Kernel empty{.name = "empty", .body = [] {}};
  session.enqueue(empty, 0, Site::here());
  session.enqueue(empty, 1, Site::here());
  EXPECT_EQ(session.reports().size(), 1);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  session.enqueue(empty, 1, Site::here());
  EXPECT_EQ(session.reports().size(), 2);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
}

TEST_F(Acl, AChipWithOneVectorCoreHasAnAiCore) {
  const Session small{Chip("910B1").replace({{"core.count", 1}})};
  std::int64_t cores = 0;
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_AICORE_CORE_NUM, &cores), ACL_SUCCESS);
  EXPECT_EQ(cores, 1);
}

TEST_F(Acl, TheNewestSessionOfTheThreadAnswers) {
  {
    const Session inner{Chip("950")};
    EXPECT_STREQ(aclrtGetSocName(), "Ascend950PR_9589");
  }
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B1");
}

}  // namespace
}  // namespace ascsim
