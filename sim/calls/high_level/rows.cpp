// Sum, SoftMax and RmsNorm. Each takes as many rows at once as its scratch space holds, and the
// last two compute in float whatever their type.
#include <fmt/core.h>

#include <utility>

#include "sim/calls/high_level/operand_rules.h"
#include "sim/calls/high_level/sequence.h"
#include "sim/calls/vector/overlap.h"

namespace ascsim {
namespace vector {
namespace {

using abi::LocalRef;
using abi::RowShape;
using enum abi::VectorCall;

// The scratch bytes that a call needs: for each row, and once.
struct Needs {
  std::int64_t statistics = 0;  // a value of the row, and then a block of copies of it
  std::int64_t partials = 0;
  std::int64_t work = 0;  // the row in float
  std::int64_t once = 0;

  Needs(abi::VectorCall id, const RowShape& shape, int size) {
    partials = reduce_rows_bytes(shape.length, id == Sum ? size : 4);
    if (id != Sum) statistics = 2 * kBlockBytes;
    if (id == RmsNorm || (id == SoftMax && size == 2)) work = 4 * shape.pitch;
    if (id == RmsNorm && size == 2) once = work;
  }
  std::int64_t each_row() const { return statistics + partials + work; }
};

// Some rows, and the scratch space that they have.
struct RowBatch {
  std::int64_t first;
  std::int64_t rows;
  LocalRef values, blocks, partials, work, once;
};

template <class Visit>
void for_each_batch(Operation& op, abi::VectorCall id, const RowShape& shape, DataType type,
                    const LocalRef* given, Visit&& visit) {
  op.in_range("the number of rows", shape.rows, 0, INT32_MAX);
  op.in_range("the length of a row", shape.length, 1, shape.pitch);
  if (shape.pitch * size_of(type) % kBlockBytes != 0) {
    op.stop(FindingKind::invalid_argument,
            fmt::format("{}: a row takes {} bytes, and must be padded to a multiple of 32", op.call,
                        shape.pitch * size_of(type)));
  }
  const Needs needs(id, shape, size_of(type));
  std::int64_t most = kMaxRepeats;
  LocalRef scratch;
  if (needs.each_row() > 0) {
    scratch = scratch_space(op, given, needs.once + needs.each_row());
    most = std::min(most, (scratch.bytes - needs.once) / needs.each_row());
  }
  const auto take = [&](std::int64_t bytes) {
    return retyped(std::exchange(scratch, scratch.advanced(bytes)), DataType::f32);
  };
  most = std::min(most, shape.rows);
  RowBatch batch{0,
                 0,
                 take(most * needs.statistics / 2),
                 take(most * needs.statistics / 2),
                 take(most * needs.partials),
                 take(most * needs.work),
                 take(needs.once)};
  for (; batch.first < shape.rows; batch.first += most) {
    batch.rows = std::min(most, shape.rows - batch.first);
    visit(batch);
  }
}

LocalRef rows_of(const LocalRef& tensor, const RowBatch& batch, const RowShape& shape) {
  return tensor.advanced(batch.first * shape.pitch * size_of(tensor.type));
}

// Reduces each row, and leaves a block of the result in batch.blocks and, if given, in `output`.
Matrix row_statistic(Sequence& sequence, abi::Reduction reduction, const Matrix& rows,
                     std::int64_t length, const RowBatch& batch, const LocalRef* output) {
  sequence.reduce_rows(reduction, batch.values, rows, batch.rows, length, batch.partials);
  if (output != nullptr) {
    const LocalRef values =
        output->type == DataType::f32 ? batch.values : retyped(batch.blocks, output->type);
    if (output->type != DataType::f32) sequence.cast(values, batch.values, batch.rows);
    sequence.to_blocks(output->advanced(batch.first * kBlockBytes), values, batch.rows);
  }
  sequence.to_blocks(batch.blocks, batch.values, batch.rows);
  return {batch.blocks, kBlockBytes, true};
}

}  // namespace
}  // namespace vector

std::int64_t abi::scratch_bytes(VectorCall call, const RowShape& shape, int element_bytes) {
  const vector::Needs needs(call, shape, element_bytes);
  return std::max(kBlockBytes,
                  needs.once + std::min(shape.rows, vector::kMaxRepeats) * needs.each_row());
}

void abi::sum_rows(const Call& call, const LocalRef& dst, const LocalRef& src,
                   const LocalRef* scratch, const RowShape& shape) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    Sequence sequence(op, call.id, src.type);
    const int size = size_of(src.type);
    op.write("dst", dst, {});
    for_each_batch(op, call.id, shape, src.type, scratch, [&](const RowBatch& batch) {
      sequence.reduce_rows(Reduction::sum, dst.advanced(batch.first * size),
                           {rows_of(src, batch, shape), shape.pitch * size}, batch.rows,
                           shape.length, batch.partials);
    });
    check_apart(op, "dst", bytes_from(dst.address, shape.rows * size), "src",
                bytes_from(src.address, shape.rows * shape.pitch * size));
  });
}

void abi::softmax(const Call& call, const LocalRef& dst, const LocalRef* sums,
                  const LocalRef* maxima, const LocalRef& src, const LocalRef* scratch,
                  const RowShape& shape) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    Sequence sequence(op, call.id, src.type);
    const bool half = src.type == DataType::f16;
    for_each_batch(op, call.id, shape, src.type, scratch, [&](const RowBatch& batch) {
      const std::int64_t count = batch.rows * shape.pitch;
      const Matrix x{half ? batch.work : rows_of(src, batch, shape), 4 * shape.pitch};
      const Matrix y{half ? batch.work : rows_of(dst, batch, shape), 4 * shape.pitch};
      if (half) sequence.cast(x.ref, rows_of(src, batch, shape), count);
      const Matrix maximum =
          row_statistic(sequence, Reduction::max, x, shape.length, batch, maxima);
      sequence.rowwise(Sub, y, x, maximum, batch.rows, shape.pitch);
      sequence.lanewise(Exp, y.ref, tensor(y.ref), {}, count);
      const Matrix sum = row_statistic(sequence, Reduction::sum, y, shape.length, batch, sums);
      sequence.rowwise(Div, y, y, sum, batch.rows, shape.pitch);
      if (half) sequence.cast(rows_of(dst, batch, shape), y.ref, count);
    });
  });
}

void abi::rms_norm(const Call& call, const LocalRef& dst, const LocalRef& src,
                   const LocalRef& gamma, const LocalRef* scratch, float epsilon,
                   const RowShape& shape) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    Sequence sequence(op, call.id, src.type);
    const bool half = src.type == DataType::f16;
    for_each_batch(op, call.id, shape, src.type, scratch, [&](const RowBatch& batch) {
      const std::int64_t count = batch.rows * shape.pitch;
      const Matrix work{batch.work, 4 * shape.pitch};
      const Matrix x = half ? work : Matrix{rows_of(src, batch, shape), work.pitch};
      const Matrix y = half ? work : Matrix{rows_of(dst, batch, shape), work.pitch};
      const LocalRef& mean = batch.values;
      if (half && batch.first == 0) sequence.cast(batch.once, gamma, shape.length);
      if (half) sequence.cast(x.ref, rows_of(src, batch, shape), count);
      sequence.lanewise(Mul, work.ref, tensor(x.ref), tensor(x.ref), count);
      sequence.reduce_rows(Reduction::sum, mean, work, batch.rows, shape.length, batch.partials);
      sequence.lanewise(Mul, mean, tensor(mean), scalar(1.0F / shape.length, mean.type),
                        batch.rows);
      sequence.lanewise(Add, mean, tensor(mean), scalar(epsilon, mean.type), batch.rows);
      sequence.lanewise(Sqrt, mean, tensor(mean), {}, batch.rows);
      sequence.to_blocks(batch.blocks, mean, batch.rows);
      if (half) sequence.cast(x.ref, rows_of(src, batch, shape), count);
      sequence.rowwise(Div, y, x, {batch.blocks, kBlockBytes, true}, batch.rows, shape.pitch);
      sequence.rowwise(Mul, y, y, {half ? batch.once : gamma}, batch.rows, shape.length);
      if (half) sequence.cast(rows_of(dst, batch, shape), y.ref, count);
    });
    const int size = size_of(src.type);
    check_apart(op, "dst", bytes_from(dst.address, shape.rows * shape.pitch * size), "gamma",
                bytes_from(gamma.address, shape.length * size));
  });
}

}  // namespace ascsim
