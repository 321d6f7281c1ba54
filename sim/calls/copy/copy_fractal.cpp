// Copies that convert between row-major matrices (ND) and the cube unit's columns of blocks (NZ).
#include "sim/abi/copies.h"
#include "sim/calls/copy/transfer.h"

namespace ascsim::abi {
namespace {

constexpr std::int64_t kFractalSide = 16;

}  // namespace

void copy_to_fractal(const UbRef& to, const GmRef& from, const NdToNz& shape, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    op.approximate("DataCopy (ND to NZ)");
    op.in_range("ndNum", shape.ndNum, 0, 4095);
    if (op.in_range("nValue", shape.nValue, 0, 16384) == 0) return op.issue_scalar();
    const std::int64_t size = size_of(to.type);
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

void copy_from_fractal(const GmRef& to, const UbRef& from, const NzToNd& shape, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    op.approximate("DataCopy (NZ to ND)");
    op.in_range("ndNum", shape.ndNum, 0, 4095);
    op.in_range("nValue", shape.nValue, 1, 8192);
    if (op.in_range("dValue", shape.dValue, 1, 8192) % kFractalSide != 0) {
      op.stop(FindingKind::invalid_argument, "DataCopy: dValue must be a multiple of 16");
    }
    const std::int64_t size = size_of(to.type);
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
