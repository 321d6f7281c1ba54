// Shorthand for the acl calls of the tests, and a chip with round numbers.
#pragma once

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "acl/acl.h"
#include "tests/models/script.h"
#include "tests/platform/kernels.h"

namespace ascsim::test {

using Words = std::vector<std::int32_t>;

inline Words counting(std::size_t count, std::int32_t first) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

inline void* upload(const Words& words) {
  void* buffer = nullptr;
  const std::size_t bytes = words.size() * 4;
  EXPECT_EQ(aclrtMalloc(&buffer, bytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpy(buffer, bytes, words.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE),
            ACL_SUCCESS);
  return buffer;
}

inline Words download(const void* buffer, std::size_t count) {
  Words words(count);
  EXPECT_EQ(aclrtMemcpy(words.data(), count * 4, buffer, count * 4, ACL_MEMCPY_DEVICE_TO_HOST),
            ACL_SUCCESS);
  return words;
}

struct OwnStream {
  OwnStream() { aclrtCreateStream(&handle); }
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream() { aclrtDestroyStream(handle); }
  operator aclrtStream() const { return handle; }  // NOLINT: implicit

  aclrtStream handle = nullptr;
};

struct RecordedEvent {
  explicit RecordedEvent(aclrtStream stream) {
    aclrtCreateEvent(&handle);
    aclrtRecordEvent(handle, stream);
  }
  RecordedEvent(const RecordedEvent&) = delete;
  RecordedEvent& operator=(const RecordedEvent&) = delete;
  ~RecordedEvent() { aclrtDestroyEvent(handle); }

  double us_since(const RecordedEvent& start) const {
    float ms = 0;
    aclrtEventElapsedTime(&ms, start.handle, handle);
    return ms * 1000;
  }

  aclrtEvent handle = nullptr;
};

// It has 8 vector cores. A launch costs 2 us, and 1000 cycles take 1 us.
inline Chip small_chip() {
  return plain_chip().replace({{"core.count", 8}, {"launch.overhead_ns", 2000}});
}

}  // namespace ascsim::test
