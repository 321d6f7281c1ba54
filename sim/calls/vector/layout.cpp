// Interleave, DeInterleave, Transpose and TransDataTo5HD: fixed rearrangements of elements.
#include <fmt/core.h>

#include <set>

#include "sim/abi/vector_move.h"
#include "sim/calls/type_check.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/stream.h"
#include "sim/calls/vector/table.h"

namespace ascsim {
namespace vector {
namespace {

// `moves(visit)` calls visit(to, from) with the UB addresses of each of `count` elements, which the
// call has declared. Every element is read before any is written.
template <class Moves>
void rearrange(Operation& op, int size, std::int64_t count, Moves&& moves) {
  op.flow([&](Flow& flow) {
    moves([&](std::int64_t to, std::int64_t from) { flow.copy(to, from, size); });
  });
  std::byte* const ub = op.core.ub().data();
  with_unsigned(size, [&]<class T>(T) {
    T* const held = reinterpret_cast<T*>(scratch(0, count * size));
    T* next = held;
    moves([&](std::int64_t, std::int64_t from) { *next++ = load_as<T>(ub + from); });
    next = held;
    moves([&](std::int64_t to, std::int64_t) { std::memcpy(ub + to, next++, sizeof(T)); });
  });
}

// The scratch space that a change between NCHW and NHWC takes.
std::int64_t transpose_scratch_bytes(const abi::TransposeShape& shape, int size) {
  const bool to_last = shape.channels == abi::TransposeShape::Channels::rows;
  return (to_last ? shape.rows + 2 : 2 * shape.columns + 1) * (size == 1 ? 32 : 16) * kBlockBytes;
}

void check_channel_shape(const Operation& op, const abi::TransposeShape& shape, int size) {
  const bool to_last = shape.channels == abi::TransposeShape::Channels::rows;
  const std::int64_t plane = to_last ? shape.columns : shape.rows;
  op.in_range("nSize", shape.matrices, 0, 65535);
  op.in_range("cSize", to_last ? shape.rows : shape.columns, 0, 4095);
  op.in_range("hSize * wSize", plane, 0, 4095);
  if (plane * size % kBlockBytes == 0) return;
  op.stop(FindingKind::invalid_argument,
          fmt::format("{}: hSize * wSize is {} bytes, and must be a multiple of 32", op.call,
                      plane * size));
}

// The blocks of one side of TransDataTo5HD, in its first repeat.
struct BlockAddresses {
  std::int64_t first[abi::kTransposeLists];
  std::int64_t stride;
};

BlockAddresses declare_blocks(Operation& op, const abi::BlockList& list, std::int64_t repeats,
                              int size, bool writes) {
  const char* const role = writes ? "dstList" : "srcList";
  std::uint64_t addresses[abi::kTransposeLists] = {};
  if (list.table != nullptr) {
    constexpr std::int64_t kBytes = sizeof(addresses);
    std::memcpy(addresses, op.read(role, *list.table, {.bytes = kBytes}), kBytes);
    op.require_written({list.table->address, list.table->address + kBytes});
  } else if (list.addresses != nullptr) {
    std::ranges::copy_n(list.addresses, abi::kTransposeLists, addresses);
  }
  BlockAddresses blocks{};
  blocks.stride = kBlockBytes * op.narrow<std::uint16_t>(writes ? "dstRepStride" : "srcRepStride",
                                                         list.repeat_stride);
  // If there is only one repeat, it starts one stride after the given address. An 8-bit type uses
  // half of each data block.
  const std::int64_t start =
      (repeats == 1 ? blocks.stride : 0) + (size == 1 && list.high_half ? kBlockBytes / 2 : 0);
  const Footprint footprint{.address = start,
                            .bytes = size == 1 ? kBlockBytes / 2 : kBlockBytes,
                            .outer = {repeats, blocks.stride}};
  for (int i = 0; i < abi::kTransposeLists; ++i) {
    const abi::LocalRef ref = list.tensors != nullptr
                                  ? list.tensors[i]
                                  : ref_at(op, role, reinterpret_cast<const void*>(addresses[i]));
    op.read(role, ref, {});
    writes ? op.write(role, ref, footprint, 1) : op.read(role, ref, footprint, 1);
    blocks.first[i] = ref.address + start;
  }
  return blocks;
}

// Checks that the two lists of a repeat are identical or disjoint, and that no repeat reads what an
// earlier repeat wrote.
void check_lists(const Operation& op, const BlockAddresses& to, const BlockAddresses& from,
                 std::int64_t repeats, int size) {
  const std::int64_t bytes = size == 1 ? kBlockBytes / 2 : kBlockBytes;
  const auto hull = [&](const BlockAddresses& blocks) {
    const auto [least, most] = std::ranges::minmax(blocks.first);
    return Range{least, most + (repeats - 1) * blocks.stride + bytes};
  };
  if (!op.core.checks() || repeats == 0 || !hull(to).overlaps(hull(from))) return;
  std::set<std::int64_t> written;
  for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
    std::set<std::int64_t> results;
    std::set<std::int64_t> sources;
    for (const std::int64_t first : to.first) results.insert(first + repeat * to.stride);
    for (const std::int64_t first : from.first) sources.insert(first + repeat * from.stride);
    for (const std::int64_t source : sources) {
      if (!written.contains(source) && (results == sources || !results.contains(source))) continue;
      const auto message = [&] {
        return fmt::format(
            "{}: repeat {} reads {}, which dstList covers too; the lists must be the same or apart",
            op.call, repeat, op.core.describe(bytes_from(source, bytes)));
      };
      return op.report(FindingKind::operand_overlap, message, {}, Severity::warning);
    }
    written.merge(results);
  }
}

}  // namespace
}  // namespace vector

void abi::interleave(const Call& call, const LocalRef& dst0, const LocalRef& dst1,
                     const LocalRef& src0, const LocalRef* src1, std::int64_t count) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    require_type(op, call.id, src0.type);
    if (op.in_range("count", count, 0, INT32_MAX) % 2 != 0) {
      op.stop(FindingKind::invalid_argument,
              fmt::format("{}: count is {}, and must be even", op.call, count));
    }
    const int size = size_of(src0.type);
    const std::int64_t length = src1 != nullptr ? count : count / 2;  // of each result
    const std::int64_t bytes = length * size;
    op.on(Pipe::vector);
    op.read("src0", src0, {.bytes = count * size});
    if (src1 != nullptr) op.read("src1", *src1, {.bytes = bytes});
    op.write("dst0", dst0, {.bytes = bytes});
    op.write("dst1", dst1, {.bytes = bytes});
    const std::int64_t results[] = {dst0.address, dst1.address};
    const std::int64_t sources[] = {src0.address,
                                    src1 != nullptr ? src1->address : src0.address + bytes};
    for (const std::int64_t to : results) {
      for (const std::int64_t from : sources)
        check_apart(op, "a result", {to, to + bytes}, "a source", {from, from + bytes});
    }
    const bool joins = call.id == VectorCall::Interleave;
    const std::int64_t* const mixed = joins ? results : sources;
    const std::int64_t* const apart = joins ? sources : results;
    rearrange(op, size, 2 * length, [&](auto&& visit) {
      for (std::int64_t i = 0; i < 2 * length; ++i) {
        const std::int64_t in_mixed =
            i < length ? mixed[0] + i * size : mixed[1] + (i - length) * size;
        const std::int64_t in_apart = apart[i % 2] + i / 2 * size;
        joins ? visit(in_mixed, in_apart) : visit(in_apart, in_mixed);
      }
    });
    op.issue(dense_record(row_of(call.id).opcode, src0.type, ceil_div(bytes, kVectorBytes),
                          dst0.address, src0.address));
  });
}

void abi::transpose(const Call& call, const LocalRef& dst, const LocalRef& src,
                    const LocalRef* scratch_tensor, const TransposeShape& shape) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = src.type;
    const int size = size_of(type);
    const bool square = shape.channels == TransposeShape::Channels::none;
    require_type(op, call.id, type);
    if (square && !TypeSet(DataType::i16, DataType::u16, DataType::f16).contains(type)) {
      op.stop(FindingKind::unsupported,
              "a 16 by 16 Transpose takes only int16_t, uint16_t and half");
    }
    if (!square) check_channel_shape(op, shape, size);
    const std::int64_t count = shape.matrices * shape.rows * shape.columns;
    const std::int64_t bytes = count * size;
    op.on(Pipe::vector);
    op.read("src", src, {.bytes = bytes});
    op.write("dst", dst, {.bytes = bytes});
    if (!square || dst.address != src.address) {
      check_apart(op, "dst", {dst.address, dst.address + bytes}, "src",
                  {src.address, src.address + bytes});
    }
    if (!square && count > 0) op.approximate();
    if (!square && count > 0 && op.arch() == Arch::dav_2201) {
      op.write("sharedTmpBuffer", *scratch_tensor, {.bytes = transpose_scratch_bytes(shape, size)});
    } else if (!square && count > 0) {
      expect_room(op, "sharedTmpBuffer", *scratch_tensor, 0, transpose_scratch_bytes(shape, size));
    } else if (square && scratch_tensor != nullptr && op.arch() == Arch::dav_2201) {
      expect_type(op, type, TypeSet(DataType::u16), "with TRANSPOSE_ND2ND_B16");
    }
    rearrange(op, size, count, [&](auto&& visit) {
      for (std::int64_t first = 0; first < count; first += shape.rows * shape.columns) {
        for (std::int64_t row = 0; row < shape.rows; ++row) {
          for (std::int64_t column = 0; column < shape.columns; ++column) {
            visit(dst.address + (first + column * shape.rows + row) * size,
                  src.address + (first + row * shape.columns + column) * size);
          }
        }
      }
    });
    op.issue(dense_record(Opcode::transpose, type, ceil_div(bytes, kTransposeLists * kBlockBytes),
                          dst.address, src.address));
  });
}

void abi::transpose_blocks(const Call& call, DataType type, const BlockList& dst,
                           const BlockList& src, std::int64_t repeats) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    require_type(op, call.id, type);
    repeats = narrow_repeats(op, repeats);
    const int size = size_of(type);
    op.on(Pipe::vector);
    const BlockAddresses from = declare_blocks(op, src, repeats, size, false);
    const BlockAddresses to = declare_blocks(op, dst, repeats, size, true);
    check_lists(op, to, from, repeats, size);
    // Column j of the 16 source blocks fills one result block, or two for a 32-bit type.
    const int columns = size == 4 ? 8 : 16;
    rearrange(op, size, repeats * kTransposeLists * columns, [&](auto&& visit) {
      for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
        for (int i = 0; i < kTransposeLists * columns; ++i) {
          visit(
              to.first[i / columns] + repeat * to.stride + i % columns * size,
              from.first[i % kTransposeLists] + repeat * from.stride + i / kTransposeLists * size);
        }
      }
    });
    op.issue(dense_record(Opcode::transpose, type, repeats, to.first[0], from.first[0]));
  });
}

}  // namespace ascsim
