// Drives sort and top-k through the C++ library alone.
#include "ops/sort/sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "ops/common/program.h"
#include "sim/runtime/session.h"

namespace ascsim {
namespace {

using vector_ops::host::DeviceArray;

constexpr const char* kSortChip = __NPU_ARCH__ == 3510 ? "950" : "A2";

struct SortCase {
  SortAlgorithm algorithm;
  std::int64_t rows;
  std::int64_t n;
  std::int64_t k;
  bool largest;
};

class SortOp : public testing::TestWithParam<SortCase> {};

TEST_P(SortOp, AgreesWithTheStandardLibrary) {
  const SortCase& test = GetParam();
  std::vector<float> input(test.rows * test.n);
  std::iota(input.begin(), input.end(), -1000.5F);
  std::shuffle(input.begin(), input.end(), std::mt19937(1));

  std::vector<float> expected_values;
  std::vector<std::int32_t> expected_indices;
  for (std::int64_t row = 0; row < test.rows; ++row) {
    const float* data = &input[row * test.n];
    std::vector<std::int32_t> order(test.n);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](int a, int b) { return test.largest ? data[a] > data[b] : data[a] < data[b]; });
    for (std::int64_t i = 0; i < test.k; ++i) {
      expected_indices.push_back(order[i]);
      expected_values.push_back(data[order[i]]);
    }
  }

  Session session(Chip{kSortChip});
  const DeviceArray<float> x(input);
  const DeviceArray<float> values(test.rows * test.k);
  const DeviceArray<std::int32_t> indices(test.rows * test.k);
  ASSERT_STREQ(TopK(nullptr, x.Address(), values.Address(), indices.Address(), test.rows, test.n,
                    test.k, test.largest, test.algorithm, kSortHybrid, 0, 0, 0, 0, nullptr),
               nullptr);
  aclrtSynchronizeDevice();
  EXPECT_EQ(values.Read(), expected_values);
  EXPECT_EQ(indices.Read(), expected_indices);
  EXPECT_GT(session.total().instructions, 0);
  EXPECT_TRUE(session.total().findings.empty());
}

INSTANTIATE_TEST_SUITE_P(Algorithms, SortOp,
                         testing::Values(SortCase{kSortBitonic, 5, 1000, 1000, true},
                                         SortCase{kSortHybrid, 3, 5000, 70, false},
                                         SortCase{kSortMerge, 1, 40000, 40000, false},
                                         SortCase{kSortReduce, 9, 777, 1, true},
                                         SortCase{kSortBlockwise, 2, 5000, 10, true},
                                         SortCase{kSortAuto, 100, 33, 5, true}));

TEST(SortRefusal, NamesTheRuleAndLaunchesNothing) {
  Session session(Chip{kSortChip});
  const auto refusal = [](std::int64_t k, std::int64_t algorithm) {
    return TopK(nullptr, nullptr, nullptr, nullptr, 2, 8, k, true, algorithm, 0, 0, 0, 0, 0,
                nullptr);
  };
  EXPECT_STREQ(refusal(9, kSortMerge), "k must be from 0 to n = 8, not 9");
  EXPECT_STREQ(refusal(2, 99), "algorithm must be a SortAlgorithm, not 99");
  EXPECT_TRUE(session.reports().empty());
}

}  // namespace
}  // namespace ascsim
