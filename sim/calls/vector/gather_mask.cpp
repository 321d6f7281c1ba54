#include "sim/calls/vector/gather_mask.h"

#include <fmt/core.h>

#include <utility>

#include "sim/calls/type_check.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/stream.h"
#include "sim/calls/vector/table.h"

namespace ascsim {
namespace vector {
namespace {

// A source whose repeats may be longer than a vector.
struct Rows {
  std::int64_t count;
  std::int64_t lanes;
  int size;  // of a lane
  std::int64_t block_stride;
  std::int64_t row_stride;

  std::int64_t offset(std::int64_t row, std::int64_t lane) const {
    return row * row_stride + lane * size / kBlockBytes * block_stride + lane * size % kBlockBytes;
  }

  Footprint footprint() const {
    if (block_stride == kBlockBytes) return {.bytes = lanes * size, .outer = {count, row_stride}};
    return {.bytes = kBlockBytes,
            .inner = {ceil_div(lanes * size, kBlockBytes), block_stride},
            .outer = {count, row_stride}};
  }
};

// Which lanes of each row are kept: every `period`th from `phase`, or those whose bit is set.
struct Pattern {
  std::int64_t phase = 0;
  std::int64_t period = 1;
  const std::byte* bits = nullptr;
  std::int64_t row_stride = 0;

  // Calls visit(offset in the source) for each kept lane, in order.
  template <class Visit>
  void for_each_kept(const Rows& rows, Visit&& visit) const {
    for (std::int64_t row = 0; row < rows.count; ++row) {
      if (bits == nullptr && rows.block_stride == kBlockBytes) {
        const std::int64_t start = row * rows.row_stride;
        const std::int64_t end = start + rows.lanes * rows.size;
        const std::int64_t step = period * rows.size;
        for (std::int64_t at = start + phase * rows.size; at < end; at += step) visit(at);
        continue;
      }
      for (std::int64_t lane = phase; lane < rows.lanes; lane += period) {
        if (bits == nullptr ||
            (std::to_integer<int>(bits[row * row_stride + lane / 8]) >> lane % 8 & 1) != 0) {
          visit(rows.offset(row, lane));
        }
      }
    }
  }
};

Pattern read_pattern(Operation& op, const abi::Operand& pattern, const Rows& rows) {
  if (pattern.kind == abi::Operand::Kind::scalar) {
    const std::int64_t number =
        op.in_range("src1Pattern", static_cast<std::int64_t>(pattern.value), 1, 7);
    if (number == kEveryLane) return {};
    return number <= 2 ? Pattern{number - 1, 2} : Pattern{number - 3, 4};
  }
  const std::int64_t stride =
      kBlockBytes * op.narrow<std::uint8_t>("src1RepeatStride", pattern.strides.repeat);
  Footprint footprint{.bytes = ceil_div(rows.lanes, 8), .outer = {rows.count, stride}};
  const std::byte* const bits = op.read("src1Pattern", pattern.ref, footprint);
  footprint.address = pattern.ref.address;
  footprint.for_each_range([&](Range range) { op.require_written(range); });
  return {.bits = bits, .row_stride = stride};
}

// Checks a result that starts after its source. Any other result cannot overwrite lanes that are
// still to be read.
void check_in_place(const Operation& op, Range result, const abi::LocalRef& src, const Rows& rows) {
  Footprint source = rows.footprint();
  source.address = src.address;
  if (!op.core.checks() || !source.hull().overlaps(result)) return;
  source.for_each_range(
      [&](Range range) { check_apart(op, "dst", result, "src0", range, Severity::warning); });
}

}  // namespace

std::int64_t run_gather_mask(Operation& op, const abi::LocalRef& dst,
                             const abi::MaskedGather& gather) {
  const abi::LocalRef& src = gather.src.ref;
  const int size = size_of(src.type);
  const abi::Strides& strides = gather.src.strides;
  const Rows rows{
      narrow_repeats(op, gather.repeats, 16),
      gather.counter ? op.narrow<std::uint32_t>("mask", gather.lanes) : kVectorBytes / size, size,
      kBlockBytes * op.narrow<std::uint8_t>("src0BlockStride", strides.block),
      kBlockBytes * op.narrow<std::uint16_t>("src0RepeatStride", strides.repeat)};
  restore_mask(op);

  op.on(Pipe::vector);
  const std::byte* const in = op.read("src0", src, rows.footprint());
  const Pattern pattern = read_pattern(op, gather.pattern, rows);
  std::int64_t kept = rows.count * ceil_div(rows.lanes - pattern.phase, pattern.period);
  if (pattern.bits != nullptr) {
    kept = 0;
    pattern.for_each_kept(rows, [&](std::int64_t) { ++kept; });
  }
  std::byte* const out = op.write("dst", dst, {.bytes = kept * size});
  if (dst.address > src.address)
    check_in_place(op, bytes_from(dst.address, kept * size), src, rows);
  op.flow([&](Flow& flow) {
    std::int64_t to = dst.address;
    pattern.for_each_kept(rows, [&](std::int64_t from) {
      flow.copy(std::exchange(to, to + size), src.address + from, size);
    });
  });
  std::byte* const packed = scratch(0, kept * size);
  with_unsigned(size, [&]<class T>(T) {
    T* next = reinterpret_cast<T*>(packed);
    pattern.for_each_kept(rows, [&, in](std::int64_t from) { *next++ = load_as<T>(in + from); });
  });
  std::memcpy(out, packed, kept * size);

  const std::int64_t vectors = rows.count * ceil_div(rows.lanes * size, kVectorBytes);
  const auto blocks = static_cast<std::uint8_t>(
      ceil_div(kept * size, kBlockBytes * std::max<std::int64_t>(vectors, 1)));
  const bool by_tensor = gather.pattern.kind == abi::Operand::Kind::tensor;
  VectorOp record{by_tensor ? Opcode::gather_mask : Opcode::gather_pattern, src.type, src.type,
                  gather.counter, static_cast<std::uint32_t>(vectors)};
  record.result = {static_cast<std::uint32_t>(dst.address), 1, blocks, blocks};
  record.sources[0] = {
      static_cast<std::uint32_t>(src.address), static_cast<std::uint16_t>(strides.block),
      static_cast<std::uint16_t>(vectors > rows.count ? 8 * strides.block : strides.repeat),
      kBlocksPerVector};
  op.issue(record);
  return kept;
}

}  // namespace vector

std::uint64_t abi::gather_masked(const Call& call, const LocalRef& dst,
                                 const MaskedGather& gather) {
  return perform(call.name, call.site, [&](Operation& op) {
    vector::require_type(op, call.id, dst.type);
    const bool by_tensor = gather.pattern.kind == Operand::Kind::tensor;
    if (by_tensor && size_of(gather.pattern.ref.type) != size_of(dst.type)) {
      op.stop(FindingKind::unsupported, fmt::format("{} on {} takes a pattern of uint{}_t", op.call,
                                                    name_of(dst.type), bit_width_of(dst.type)));
    }
    if (by_tensor) {
      using enum DataType;
      expect_type(op, gather.pattern.ref.type, TypeSet(u8, u16, u32), "as src1Pattern");
    }
    const std::int64_t kept = vector::run_gather_mask(op, dst, gather);
    // With a built-in pattern, the count is known in advance and kernels seldom read it, so the
    // scalar unit does not wait.
    if (by_tensor) vector::await_vector(op);
    return static_cast<std::uint64_t>(kept);
  });
}

}  // namespace ascsim
