#include "sim/calls/high_level/sequence.h"

#include <utility>

#include "sim/calls/vector/elementwise.h"
#include "sim/calls/vector/fill.h"
#include "sim/calls/vector/reduce.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/float16.h"

namespace ascsim::vector {
namespace {

// The part of a matrix that one instruction covers. Its repeats go down the rows or along one.
struct Tile {
  std::int64_t row;
  std::int64_t vector;  // the column, in vectors
  abi::Extent extent;
  bool goes_down;

  abi::Operand of(const Matrix& matrix) const {
    const std::int64_t along = matrix.block_a_row ? 0 : kVectorBytes;
    return {abi::Operand::Kind::tensor,
            matrix.ref.advanced(row * matrix.pitch + vector * along),
            {matrix.block_a_row ? 0 : 1, (goes_down ? matrix.pitch : along) / kBlockBytes}};
  }
};

// Covers the matrix in whichever direction takes fewer instructions.
template <class Visit>
void for_each_tile(std::int64_t rows, std::int64_t length, int lanes, Visit&& visit) {
  const auto extent = [](std::int64_t active, std::int64_t repeats) {
    return abi::Extent{.form = abi::Extent::Form::repeat, .lanes = active, .repeats = repeats};
  };
  const std::int64_t whole = length / lanes;
  for (std::int64_t vector = 0; vector < whole && rows >= whole; ++vector) {
    visit(Tile{0, vector, extent(lanes, rows), true});
  }
  for (std::int64_t row = 0; row < rows && rows < whole; ++row) {
    for (std::int64_t vector = 0; vector < whole; vector += kMaxRepeats) {
      visit(Tile{row, vector, extent(lanes, std::min(kMaxRepeats, whole - vector)), false});
    }
  }
  if (length % lanes != 0) visit(Tile{0, whole, extent(length % lanes, rows), true});
}

std::int64_t partials_pitch(std::int64_t length, int size) {
  return round_up(ceil_div(length * size, kVectorBytes) * size, kBlockBytes);
}

}  // namespace

abi::Operand scalar(float value, DataType type) {
  return {.kind = abi::Operand::Kind::scalar,
          .ref = {.type = type},
          .value = type == DataType::f16 ? float_to_half(value) : bits_of(value)};
}

std::int64_t reduce_rows_bytes(std::int64_t length, int element_bytes) {
  const std::int64_t vectors = ceil_div(length * element_bytes, kVectorBytes);
  if (vectors <= 1) return 0;
  return partials_pitch(length, element_bytes) + reduce_rows_bytes(vectors, element_bytes);
}

Sequence::Sequence(Operation& op, abi::VectorCall id, DataType type) : op_(op) {
  require_type(op, id, type);
  op.approximate();
  op.on(Pipe::vector);
  registers(op).counter_mode = false;
}

Sequence::~Sequence() { registers(op_).mask = ByteMask::full(); }

void Sequence::step() {
  if (std::exchange(begun_, true)) op_.issue(Barrier{});
}

void Sequence::lanewise(abi::VectorCall id, const abi::LocalRef& dst, const abi::Operand& a,
                        const abi::Operand& b, std::int64_t count, abi::CastMode mode) {
  step();
  run_elementwise(op_, id, {.lanes = count}, tensor(dst), a, b, {mode});
}

void Sequence::to_blocks(const abi::LocalRef& dst, const abi::LocalRef& src, std::int64_t count) {
  step();
  run_broadcast_blocks(op_, tensor(dst), src, count);
}

void Sequence::rowwise(abi::VectorCall id, const Matrix& dst, const Matrix& a, const Matrix& b,
                       std::int64_t rows, std::int64_t length) {
  step();
  for_each_tile(rows, length, lanes_of(dst.ref.type), [&](const Tile& tile) {
    run_elementwise(op_, id, tile.extent, tile.of(dst), tile.of(a), tile.of(b));
  });
}

void Sequence::reduce_rows(abi::Reduction reduction, const abi::LocalRef& dst, const Matrix& src,
                           std::int64_t rows, std::int64_t length, const abi::LocalRef& scratch) {
  const DataType type = src.ref.type;
  const int size = size_of(type);
  const std::int64_t vectors = ceil_div(length, lanes_of(type));
  const Matrix to = vectors > 1 ? Matrix{retyped(scratch, type), partials_pitch(length, size)}
                                : Matrix{dst, size};
  step();
  for_each_tile(rows, length, lanes_of(type), [&](const Tile& tile) {
    run_reduce_each(op_, abi::VectorCall::ReduceRepeat, reduction, tile.extent,
                    to.ref.advanced(tile.row * to.pitch + tile.vector * size),
                    tile.goes_down ? to.pitch / size : 1, tile.of(src));
  });
  if (vectors > 1)
    reduce_rows(reduction, dst, to, rows, vectors, scratch.advanced(rows * to.pitch));
}

void Sequence::account(Opcode opcode, const abi::LocalRef& dst, const abi::LocalRef& src,
                       std::int64_t vectors, std::int64_t elements) {
  VectorOp record = dense_record(opcode, dst.type, vectors, dst.address, src.address);
  record.elements = static_cast<std::uint32_t>(elements);
  op_.issue(record);
}

}  // namespace ascsim::vector
