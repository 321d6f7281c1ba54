// Steps that move elements between lanes.
#pragma once

#include "sim/ascendc/library/engine/steps.h"

namespace ascsim::library {

inline constexpr int64_t kTransposeSide = abi::kTransposeLists;

// Of 16- or 32-bit elements. Both sides of `area`, which is the source's, are multiples of 16.
ASCSIM_PLANNING void transpose(CallSteps& steps, const UbView& dst, const UbView& src, Area area) {
  const int size = size_of(src.ref.type);
  const int64_t block = kBlockBytes / size;  // the source columns of one repeat
  const int64_t parts = kTransposeSide / block;
  steps.begin();
  for (int64_t row = 0; row < area.rows; row += kTransposeSide) {
    for (int64_t column = 0; column < area.columns; column += kMostRepeats * block) {
      const int64_t repeats = lesser(kMostRepeats, (area.columns - column) / block);
      LocalRef to[kTransposeSide];
      LocalRef from[kTransposeSide];
      for (int64_t i = 0; i < kTransposeSide; ++i) {
        to[i] = dst.from(column + i / parts, row + i % parts * block).ref;
        from[i] = src.from(row + i, column).ref;
      }
      // A single repeat would start one stride on.
      const int64_t moves = repeats > 1 ? 1 : 0;
      abi::transpose_blocks(steps.basic(VectorCall::TransDataTo5HD), unsigned_of(size),
                            {to, nullptr, nullptr, false, moves * block * dst.pitch / kBlockBytes},
                            {from, nullptr, nullptr, false, moves}, repeats);
    }
  }
}

// offsets[i] = (first + i) * stride.
ASCSIM_PLANNING void count_offsets(CallSteps& steps, const LocalRef& offsets, int64_t count,
                                   int64_t stride, int64_t first = 0) {
  const UbView view{retyped(offsets, kInt)};
  steps.begin();
  abi::create_index(steps.basic(VectorCall::CreateVecIndex), CallSteps::first(count),
                    {view.kind, view.ref}, static_cast<std::uint32_t>(first));
  if (stride == 1) return;
  steps.lanewise(VectorCall::Muls, view, view, scalar_view(kInt, stride), {1, count});
}

// Row r of `dst` gets the elements at r * row_bytes + offsets[i] of `table`, in bytes.
ASCSIM_PLANNING void gather_rows(CallSteps& steps, const UbView& dst, const LocalRef& table,
                                 int64_t row_bytes, const LocalRef& offsets, Area area,
                                 int64_t base = 0) {
  const DataType bits = unsigned_of(size_of(dst.ref.type));
  steps.begin();
  for (int64_t row = 0; row < area.rows; ++row) {
    abi::move_by_offsets(steps.basic(VectorCall::Gather), CallSteps::first(area.columns),
                         {dst.kind, dst.from(row).as(bits).ref}, retyped(table, bits),
                         retyped(offsets, DataType::u32), base + row * row_bytes);
  }
}

// The fixed patterns of GatherMask.
enum class Kept : std::uint8_t { even = 1, odd = 2, first_of_four = 3, all = 7 };

// Packs what is kept of each row side by side.
ASCSIM_PLANNING void pack_rows(CallSteps& steps, const LocalRef& dst, const UbView& src, Area area,
                               Kept kept = Kept::all) {
  const int size = size_of(src.ref.type);
  const DataType bits = unsigned_of(lesser(size, 4));
  steps.begin();
  abi::gather_masked(steps.basic(VectorCall::GatherMask), retyped(dst, bits),
                     {{src.kind, retyped(src.ref, bits), {1, src.pitch / kBlockBytes}},
                      {abi::Operand::Kind::scalar, {}, {}, static_cast<uint64_t>(kept)},
                      true,
                      area.columns * ceil_div(size, 4),
                      area.rows});
}

// Fills the columns from `first` to `end` of each row, which lie within one block.
ASCSIM_PLANNING void fill_columns(CallSteps& steps, const UbView& dst, uint64_t bits, int64_t rows,
                                  int64_t first, int64_t end) {
  if (first >= end) return;
  const int size = size_of(dst.ref.type);
  const int64_t start = first - first % (kBlockBytes / size);
  const uint64_t mask[] = {(uint64_t{1} << (end - start)) - (uint64_t{1} << (first - start)), 0};
  const int64_t most = dst.pitch <= kMostRepeats * kBlockBytes ? kMostRepeats : 1;
  steps.begin();
  for (int64_t row = 0; row < rows; row += most) {
    abi::elementwise(
        steps.basic(VectorCall::Duplicate),
        {abi::Extent::Form::repeat, true, 0, mask, lesser(most, rows - row)},
        {dst.kind, dst.from(row, start).as(unsigned_of(size)).ref, {1, dst.pitch / kBlockBytes}},
        {abi::Operand::Kind::scalar, retyped({}, unsigned_of(size)), {}, bits});
  }
}

}  // namespace ascsim::library
