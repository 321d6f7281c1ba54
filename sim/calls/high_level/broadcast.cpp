// Broadcast. Its values are computed directly, and its time is that of Brcb, Copy and, where rows
// are not whole blocks, GatherMask.
#include <fmt/core.h>

#include "sim/calls/high_level/sequence.h"
#include "sim/calls/vector/overlap.h"

namespace ascsim {
namespace vector {
namespace {

constexpr int kMaxRank = 9;

// Returns the number of elements in the source and in the result.
std::pair<std::int64_t, std::int64_t> check_shape(const Operation& op,
                                                  const abi::BroadcastShape& shape, int size) {
  if (shape.axis < 0) op.require(Arch::dav_3510, "Broadcast with a tiling");
  op.in_range("the rank", shape.rank, 1, shape.axis < 0 ? kMaxRank : 2);
  op.in_range("axis", shape.axis, -1, shape.rank - 1);
  std::int64_t sources = 1;
  std::int64_t results = 1;
  for (int axis = 0; axis < shape.rank; ++axis) {
    const bool may_grow = shape.src[axis] == 1 && (shape.axis < 0 || shape.axis == axis);
    if (shape.src[axis] != shape.dst[axis] && !may_grow) {
      op.stop(FindingKind::invalid_argument,
              fmt::format("{}: axis {} cannot go from {} to {}", op.call, axis, shape.src[axis],
                          shape.dst[axis]));
    }
    sources = op.in_range("the size of src", sources * shape.src[axis], 0, INT32_MAX);
    results = op.in_range("the size of dst", results * shape.dst[axis], 0, INT32_MAX);
  }
  if (shape.rank == 2 && shape.axis == 0 && shape.src[1] * size % kBlockBytes != 0) {
    op.stop(FindingKind::invalid_argument,
            fmt::format("{} along axis 0 needs rows of a multiple of 32 bytes", op.call));
  }
  return {sources, results};
}

// The source element that begins a row of the result.
std::int64_t source_of_row(const abi::BroadcastShape& shape, std::int64_t row) {
  std::int64_t source = 0;
  std::int64_t stride = shape.src[shape.rank - 1];
  for (int axis = shape.rank - 2; axis >= 0; --axis) {
    if (shape.src[axis] > 1) source += row % shape.dst[axis] * stride;
    row /= shape.dst[axis];
    stride *= shape.src[axis];
  }
  return source;
}

}  // namespace
}  // namespace vector

void abi::broadcast(const Call& call, const LocalRef& dst, const LocalRef& src,
                    const BroadcastShape& shape) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    Sequence sequence(op, call.id, src.type);
    const int size = size_of(src.type);
    const auto [sources, results] = check_shape(op, shape, size);
    const std::int64_t row_bytes = std::int64_t{shape.dst[shape.rank - 1]} * size;
    const std::int64_t rows = results > 0 ? results * size / row_bytes : 0;
    const std::int64_t vectors = rows * ceil_div(row_bytes, kVectorBytes);
    const bool fills_rows = shape.src[shape.rank - 1] == 1;
    const bool packs = rows > 1 && row_bytes % kBlockBytes != 0;

    const std::byte* const in = op.read("src", src, {.bytes = sources * size});
    if (fills_rows) {
      sequence.step();
      sequence.account(Opcode::broadcast_block, dst, src, ceil_div(sources, kBlocksPerVector));
    }
    if (packs) {
      sequence.step();
      sequence.account(Opcode::move, dst, src, vectors);
    }
    sequence.step();
    std::byte* const out = op.write("dst", dst, {.bytes = results * size});
    check_apart(op, "dst", bytes_from(dst.address, results * size), "src",
                bytes_from(src.address, sources * size));
    op.flow([&](Flow& flow) {
      for (std::int64_t row = 0; row < rows; ++row) {
        const std::int64_t to = dst.address + row * row_bytes;
        const std::int64_t from = src.address + source_of_row(shape, row) * size;
        fills_rows ? flow.compute(bytes_from(to, row_bytes), {bytes_from(from, size)})
                   : flow.copy(to, from, row_bytes);
      }
    });
    for (std::int64_t row = 0; row < rows; ++row) {
      std::byte* const to = out + row * row_bytes;
      std::int64_t filled = fills_rows ? size : row_bytes;
      std::memmove(to, in + source_of_row(shape, row) * size, filled);
      for (; filled < row_bytes; filled *= 2)
        std::memcpy(to + filled, to, std::min(filled, row_bytes - filled));
    }
    sequence.account(packs ? Opcode::gather_mask : Opcode::move, dst, src, vectors);
  });
}

}  // namespace ascsim
