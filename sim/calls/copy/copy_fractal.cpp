// Copies that convert between row-major matrices (ND) and the cube unit's columns of blocks (NZ).
#include <fmt/core.h>

#include "sim/abi/copies.h"
#include "sim/calls/copy/transfer.h"
#include "sim/calls/type_check.h"
#include "sim/calls/type_sets.h"

namespace ascsim::abi {
namespace {

constexpr std::int64_t kFractalSide = 16;

void expect_in_range(const Operation& op, const char* name, int value, int low, int high) {
  if (value >= low && value <= high) return;
  const auto message = [&] {
    return fmt::format("{}: {} is {}, and must lie in {}..{}", op.call, name, value, low, high);
  };
  op.report(FindingKind::invalid_argument, message, {}, Severity::warning);
}

}  // namespace

void copy_to_fractal(const LocalRef& to, const GmRef& from, const NdToNz& shape, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    op.approximate("DataCopy (ND to NZ)");
    op.in_range("ndNum", shape.ndNum, 0, 4095);
    if (op.in_range("nValue", shape.nValue, 0, 16384) == 0) return op.issue_scalar();
    const std::int64_t size = size_of(to.type);
    if (size == 8) warn_of_type(op, to.type, type_sets::kWords | type_sets::kInt8, "from ND to NZ");
    expect_in_range(op, "srcDValue", shape.srcDValue, 1, UINT16_MAX);
    expect_in_range(op, "dstNzC0Stride", shape.dstNzC0Stride, 1, 16384);
    expect_in_range(op, "dstNzNStride", shape.dstNzNStride, 1, 16384);
    if (shape.ndNum > 1)
      expect_in_range(op, "dstNzMatrixStride", shape.dstNzMatrixStride, 1, UINT16_MAX);
    const std::int64_t row_bytes = shape.dValue * size;
    for (std::int64_t matrix = 0; matrix < shape.ndNum; ++matrix) {
      for (std::int64_t at = 0; at < row_bytes; at += kBlockBytes) {
        const std::int64_t bytes = std::min(kBlockBytes, row_bytes - at);
        transfer_in(op,
                    to.advanced(matrix * shape.dstNzMatrixStride * size + at * shape.dstNzC0Stride),
                    from.advanced(matrix * shape.srcNdMatrixStride * size + at),
                    {shape.nValue, bytes, shape.srcDValue * size, shape.dstNzNStride * kBlockBytes},
                    {.with = BurstFill::With::value, .right = kBlockBytes - bytes});
      }
    }
  });
}

void copy_from_fractal(const GmRef& to, const LocalRef& from, const NzToNd& shape, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    op.approximate("DataCopy (NZ to ND)");
    op.in_range("ndNum", shape.ndNum, 0, 4095);
    op.in_range("nValue", shape.nValue, 1, 8192);
    if (op.in_range("dValue", shape.dValue, 1, 8192) % kFractalSide != 0) {
      op.stop(FindingKind::invalid_argument, "DataCopy: dValue must be a multiple of 16");
    }
    const std::int64_t size = size_of(to.type);
    if (op.arch() == Arch::dav_2201) expect_type(op, to.type, type_sets::kWords, "from NZ to ND");
    expect_in_range(op, "srcNStride", shape.srcNStride, 0, 4096);
    expect_in_range(op, "dstDStride", shape.dstDStride, 1, UINT16_MAX);
    if (shape.ndNum > 1) {
      expect_in_range(op, "srcNdMatrixStride", shape.srcNdMatrixStride, 1, 512);
      expect_in_range(op, "dstNdMatrixStride", shape.dstNdMatrixStride, 1, UINT16_MAX);
    }
    const std::int64_t piece = kFractalSide * size;
    for (std::int64_t matrix = 0; matrix < shape.ndNum; ++matrix) {
      for (std::int64_t column = 0; column < shape.dValue / kFractalSide; ++column) {
        transfer_out(op, to.advanced(matrix * shape.dstNdMatrixStride * size + column * piece),
                     from.advanced((matrix * shape.srcNdMatrixStride * kFractalSide +
                                    column * shape.srcNStride) *
                                   piece),
                     {shape.nValue, piece, shape.dstDStride * size, piece});
      }
    }
  });
}

}  // namespace ascsim::abi
