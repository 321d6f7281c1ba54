// Drives index_select, exp_sub and softmax through the C++ library alone.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "ops/common/program.h"
#include "ops/exp_sub/exp_sub.h"
#include "ops/exp_sub/softmax.h"
#include "ops/index_select/index_select.h"
#include "sim/runtime/session.h"

namespace ascsim {
namespace {

using vector_ops::host::DeviceArray;

struct MatrixCase {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t blocks;
  std::int64_t tile;
  std::int64_t buffers;
};

class StreamingOp : public testing::TestWithParam<MatrixCase> {
 protected:
  static std::vector<float> wave(std::int64_t count, double step) {
    std::vector<float> values(count);
    for (std::int64_t i = 0; i < count; ++i) {
      values[i] = static_cast<float>(5 * std::sin(step * static_cast<double>(i)));
    }
    return values;
  }

  void expect_clean_launches() {
    ASSERT_FALSE(session_.reports().empty());
    for (const Report& report : session_.reports()) {
      EXPECT_TRUE(report.findings.empty());
      EXPECT_GT(report.cycles(), 0);
    }
    EXPECT_TRUE(session_.host_findings().empty());
  }

  Session session_{Chip(__NPU_ARCH__ == 3510 ? "950" : "A2")};
};

TEST_P(StreamingOp, IndexSelectCopiesTheRowsWithoutTheirFirstColumn) {
  const auto [rows, columns, blocks, tile, buffers] = GetParam();
  const std::vector<float> table = wave(rows * columns, 0.37);
  const std::vector<std::int64_t> index = {rows - 1, 0, rows / 2, 0, rows - 1};
  std::vector<float> expected;
  for (const std::int64_t row : index) {
    expected.insert(expected.end(), table.begin() + row * columns + 1,
                    table.begin() + (row + 1) * columns);
  }

  const DeviceArray<float> src(table);
  const DeviceArray<std::int64_t> indices(index);
  const DeviceArray<float> out(expected.size());
  const std::int64_t shape[] = {rows, columns};
  const std::int64_t offset[] = {0, 1};
  ASSERT_STREQ(IndexSelect(nullptr, src.Address(), indices.Address(), out.Address(), 4, 8, 5, 2, 0,
                           shape, offset, shape, blocks, tile == 0 ? 0 : 2, buffers),
               nullptr);
  aclrtSynchronizeDevice();
  EXPECT_EQ(out.Read(), expected);
  expect_clean_launches();
}

TEST_P(StreamingOp, ExpSubTakesAValueForEachRowAndAMask) {
  const auto [rows, columns, blocks, tile, buffers] = GetParam();
  const std::vector<float> a = wave(rows * columns, 0.37);
  const std::vector<float> b = wave(rows, 1.3);
  std::vector<std::uint8_t> mask(a.size());
  std::iota(mask.begin(), mask.end(), 0);

  const DeviceArray<float> device_a(a);
  const DeviceArray<float> device_b(b);
  const DeviceArray<std::uint8_t> device_mask(mask);
  const DeviceArray<float> out(a.size());
  ASSERT_STREQ(ExpSub(nullptr, device_a.Address(), device_b.Address(), device_mask.Address(),
                      out.Address(), rows, columns, 1, __NPU_ARCH__ == 3510, blocks, tile, buffers),
               nullptr);
  aclrtSynchronizeDevice();
  const std::vector<float> result = out.Read();
  for (std::size_t i = 0; i < a.size(); ++i) {
    ASSERT_FLOAT_EQ(result[i], mask[i] != 0 ? std::exp(a[i] - b[i / columns]) : 0) << i;
  }
  expect_clean_launches();
}

TEST_P(StreamingOp, SoftmaxNormalisesEachRow) {
  const auto [rows, columns, blocks, tile, buffers] = GetParam();
  const std::vector<float> x = wave(rows * columns, 0.37);
  const DeviceArray<float> device_x(x);
  const DeviceArray<float> out(x.size());
  ASSERT_STREQ(
      Softmax(nullptr, device_x.Address(), out.Address(), rows, columns, blocks, tile, buffers),
      nullptr);

  aclrtSynchronizeDevice();
  const std::vector<float> result = out.Read();
  std::vector<double> sums(rows);
  for (std::size_t i = 0; i < x.size(); ++i) {
    sums[i / columns] += std::exp(double{x[i]});
  }
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double expected = std::exp(double{x[i]}) / sums[i / columns];
    ASSERT_NEAR(result[i], expected, 1e-5 * expected) << i;
  }
  expect_clean_launches();
}

INSTANTIATE_TEST_SUITE_P(Matrices, StreamingOp,
                         testing::Values(MatrixCase{300, 3, 0, 0, 0}, MatrixCase{40, 1000, 0, 0, 0},
                                         MatrixCase{2, 70001, 0, 0, 0},
                                         MatrixCase{7, 333, 3, 100, 1}));

TEST(StreamingOps, RefuseWithoutLaunching) {
  const Session session(Chip(__NPU_ARCH__ == 3510 ? "950" : "A2"));
  EXPECT_STREQ(Softmax(nullptr, nullptr, nullptr, 1, 8, 0, 0, 9),
               "buffers must be from 1 to 4, not 9");
  EXPECT_STREQ(ExpSub(nullptr, nullptr, nullptr, nullptr, nullptr, -1, -8, 0, 0, 0, 0, 0),
               "rows and columns must not be negative, but are -1 and -8");
  const std::int64_t shape[] = {4, 6};
  EXPECT_STREQ(
      IndexSelect(nullptr, nullptr, nullptr, nullptr, 4, 4, 1, 2, 0, shape, shape, shape, 0, 0, 0),
      "srcOffset[1] must be in [0, 6), not 6");
  EXPECT_TRUE(session.reports().empty());
}

}  // namespace
}  // namespace ascsim
