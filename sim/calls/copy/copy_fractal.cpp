// Copies that convert between row-major matrices (ND) and the cube unit's columns of blocks (NZ).
#include <fmt/core.h>

#include "sim/abi/copies.h"
#include "sim/calls/copy/transfer.h"
#include "sim/calls/cube/l1_copies.h"
#include "sim/calls/type_check.h"
#include "sim/calls/type_sets.h"

namespace ascsim::abi {
namespace {

constexpr std::int64_t kFractalSide = 16;

void expect_in_range(const Operation& op, const char* name, std::int64_t value, int low, int high) {
  if (value >= low && value <= high) return;
  const auto message = [&] {
    return fmt::format("{}: {} is {}, and must lie in {}..{}", op.call, name, value, low, high);
  };
  op.report(FindingKind::invalid_argument, message, {}, Severity::warning);
}

// The fields as the device sees them, or nothing for a copy that moves no data.
std::optional<NdToNz> checked_shape(const Operation& op, NdToNz shape, DataType type) {
  op.in_range(shape.by_columns ? "dnNum" : "ndNum", shape.matrices, 0, 4095);
  op.in_range("nValue", shape.rows, 0, 16384);
  op.in_range("dValue", shape.columns, 0, (1 << 21) - 1);
  if (shape.matrices * shape.rows * shape.columns == 0) return std::nullopt;
  if (size_of(type) == 8) {
    warn_of_type(op, type, type_sets::kWords | type_sets::kInt8, "from ND to NZ");
  }
  const auto stride = [&](const char* name, std::int64_t value, std::int64_t count) {
    if (count == 1) return std::int64_t{0};
    if (shape.by_columns) return op.in_range(name, value, 0, (std::int64_t{1} << 40) - 1);
    return std::int64_t{op.narrow<std::uint16_t>(name, value, "copy one at a time")};
  };
  if (shape.source_line_stride == 0) expect_in_range(op, "srcDValue", 0, 1, UINT16_MAX);
  shape.source_line_stride =
      stride("srcDValue", shape.source_line_stride, shape.by_columns ? shape.columns : shape.rows);
  shape.source_matrix_stride = stride(shape.by_columns ? "srcDnMatrixStride" : "srcNdMatrixStride",
                                      shape.source_matrix_stride, shape.matrices);
  shape.destination_matrix_stride =
      stride("dstNzMatrixStride", shape.destination_matrix_stride, shape.matrices);
  expect_in_range(op, "dstNzC0Stride", shape.block_stride, 1, 16384);
  expect_in_range(op, "dstNzNStride", shape.row_stride, 1, 16384);
  if (shape.matrices > 1) {
    expect_in_range(op, "dstNzMatrixStride", shape.destination_matrix_stride, 1, UINT16_MAX);
  }
  return shape;
}

// The library does this with a plain copy for each column of blocks.
void copy_matrix_to_ub(Operation& op, const LocalRef& to, const GmRef& from, const NdToNz& shape) {
  const std::int64_t size = size_of(to.type);
  const std::int64_t row_bytes = shape.columns * size;
  for (std::int64_t at = 0; at < row_bytes; at += kBlockBytes) {
    const std::int64_t bytes = std::min(kBlockBytes, row_bytes - at);
    transfer_in(
        op, to.advanced(at * shape.block_stride), from.advanced(at),
        {shape.rows, bytes, shape.source_line_stride * size, shape.row_stride * kBlockBytes},
        {.with = BurstFill::With::value, .right = kBlockBytes - bytes});
  }
}

}  // namespace

void copy_to_fractal(const LocalRef& to, const GmRef& from, const NdToNz& given, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    require_own_memory(op, to.space);
    if (given.by_columns) op.require(Arch::dav_3510, "DataCopy with Dn2NzParams");
    const bool to_ub = to.space == Space::ub && !given.by_columns;
    if (to_ub) op.approximate("DataCopy (ND to NZ)");
    if (!to_ub) ascsim::cube::require_space(op, "dst", to, {Space::l1});
    const std::optional<NdToNz> shape = checked_shape(op, given, to.type);
    if (!shape) return op.issue_scalar();
    for (std::int64_t i = 0; i < shape->matrices; ++i) {
      const LocalRef matrix = to.advanced(i * shape->destination_matrix_stride * size_of(to.type));
      const GmRef source = from.advanced(i * shape->source_matrix_stride * size_of(to.type));
      if (to_ub) {
        copy_matrix_to_ub(op, matrix, source, *shape);
      } else {
        ascsim::cube::copy_matrix_to_l1(op, matrix, source, *shape, i > 0);
      }
    }
  });
}

void copy_to_fractal(const LocalRef& to, const LocalRef& from, const NdToNz& given, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    op.in_range("ndNum", given.matrices, 1, 1);
    const std::optional<NdToNz> shape = checked_shape(op, given, to.type);
    if (!shape) return op.issue_scalar();
    ascsim::cube::copy_matrix_to_l1(op, to, from, *shape);
  });
}

void copy_from_fractal(const GmRef& to, const LocalRef& from, const NzToNd& shape, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    require_own_memory(op, from.space);
    ascsim::cube::require_space(op, "src", from, {Space::ub, Space::l1});
    if (from.space == Space::l1) op.require(Arch::dav_2201, "the path from L1 to GM");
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
