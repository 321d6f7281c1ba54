// Reduces a matrix along either axis.
#pragma once

#include "sim/ascendc/library/engine/moves.h"

namespace AscendC {
enum class ReducePattern : std::uint32_t { AR = 0, RA };
}

namespace ascsim::library {

// `to` gets the first part of `from`, combined with the second as far as that reaches.
ASCSIM_PLANNING void fold(CallSteps& steps, VectorCall combine, const UbView& to,
                          const UbView& from, const UbView& second, Area kept, Area folded) {
  const bool uneven = kept.rows != folded.rows || kept.columns != folded.columns;
  if (uneven && to.ref.address != from.ref.address) steps.convert(to, from, kept);
  steps.lanewise(combine, to, from, second, folded);
}

// Combines the rows into one, by halves. `work` holds half of them, and may be where they lie.
ASCSIM_PLANNING void fold_rows(CallSteps& steps, VectorCall combine, const LocalRef& dst,
                               UbView rows, const LocalRef& work, Area area) {
  if (area.rows == 1) steps.convert({dst}, rows, area);
  while (area.rows > 1) {
    const int64_t kept = ceil_div(area.rows, 2);
    const UbView to{kept == 1 ? dst : work, rows.pitch};
    fold(steps, combine, to, rows, rows.from(kept), {kept, area.columns},
         {area.rows - kept, area.columns});
    rows = to;
    area.rows = kept;
  }
}

class AxisReduction {
 public:
  // `combine` is Add, Mul, Max or Min. Unless `padded`, the rows lie side by side.
  ASCSIM_PLANNING AxisReduction(VectorCall combine, DataType type, Area area, bool of_rows,
                                bool padded, bool may_overwrite)
      : combine_(combine),
        type_(type),
        work_type_(size_of(type) == 1       ? kHalf
                   : type == DataType::bf16 ? kFloat
                                            : type),
        area_(area),
        of_rows_(of_rows),
        packed_(!padded && area.rows > 1 && bytes_in(area.columns, type) % kBlockBytes != 0),
        overwrites_(may_overwrite || packed_ || work_type_ != type),
        one_instruction_(combine != VectorCall::Mul && size_of(type) < 8) {
    const int size = size_of(work_type_);
    if (packed_) aligned_bytes_ = area.rows * pitch_in(type) + whole_blocks(4 * area.columns);
    if (work_type_ != type) {
      converted_bytes_ = area.rows * pitch_in(work_type_) + whole_blocks(results() * size);
    }
    if (!overwrites_ && !of_rows && area.rows > 2) {
      work_bytes_ = ceil_div(area.rows, 2) * pitch_in(work_type_);
    } else if (!overwrites_ && of_rows) {
      work_bytes_ = area.rows * (one_instruction_ ? CallSteps::partial_bytes(area.columns, size)
                                                  : size * kept_columns(area.columns));
    }
    if (of_rows && !one_instruction_) {
      gather_bytes_ = whole_blocks(4 * area.rows) + whole_blocks(size * area.rows);
    }
  }

  int64_t results() const { return of_rows_ ? area_.rows : area_.columns; }
  int64_t scratch_bytes() const {
    return aligned_bytes_ + converted_bytes_ + work_bytes_ + gather_bytes_;
  }

  ASCSIM_PLANNING void run(CallSteps& steps, const LocalRef& dst, const LocalRef& src) const {
    const int64_t row_bytes = bytes_in(area_.columns, type_);
    UbView rows{src, packed_ ? row_bytes : pitch_in(type_)};
    steps.reads("src", src, (area_.rows - 1) * rows.pitch + row_bytes);
    steps.writes("dst", dst, bytes_in(results(), type_), InPlace::not_promised);
    LocalRef space = steps.take(scratch_bytes());
    if (packed_) {
      const UbView aligned{retyped(space, type_), pitch_in(type_)};
      const LocalRef offsets = aligned.from(area_.rows).ref;
      count_offsets(steps, offsets, area_.columns, size_of(type_));
      gather_rows(steps, aligned, src, row_bytes, offsets, area_);
      rows = aligned;
    }
    space = retyped(space.advanced(aligned_bytes_), work_type_);
    LocalRef result = dst;
    if (work_type_ != type_) {
      const UbView converted{space, pitch_in(work_type_)};
      steps.convert(converted, rows, area_);
      rows = converted;
      result = converted.from(area_.rows).ref;
    }
    space = space.advanced(converted_bytes_);
    if (of_rows_) {
      reduce_rows(steps, result, rows, space);
    } else {
      fold_rows(steps, combine_, result, rows, overwrites_ ? rows.ref : space, area_);
    }
    if (work_type_ != type_) steps.convert({dst}, {result}, {1, results()});
  }

 private:
  int64_t pitch_in(DataType type) const { return whole_blocks(bytes_in(area_.columns, type)); }
  int64_t kept_columns(int64_t columns) const {
    return round_up(ceil_div(columns, 2), kBlockBytes / size_of(work_type_));
  }

  ASCSIM_PLANNING void reduce_rows(CallSteps& steps, const LocalRef& dst, UbView rows,
                                   const LocalRef& space) const {
    const int size = size_of(work_type_);
    const int64_t count = area_.rows;
    const int64_t enough = !one_instruction_ ? kBlockBytes / size
                           : overwrites_     ? kVectorBytes / size
                                             : area_.columns;
    const UbView work = overwrites_ ? rows : UbView{space, size * kept_columns(area_.columns)};
    int64_t columns = area_.columns;
    while (columns > enough) {
      const int64_t kept = kept_columns(columns);
      fold(steps, combine_, work, rows, rows.from(0, kept), {count, kept}, {count, columns - kept});
      rows = work;
      columns = kept;
    }
    if (one_instruction_) {
      const abi::Reduction reduction = combine_ == VectorCall::Add   ? abi::Reduction::sum
                                       : combine_ == VectorCall::Max ? abi::Reduction::max
                                                                     : abi::Reduction::min;
      return steps.reduce_rows(reduction, dst, rows, {count, columns}, space);
    }
    // No instruction combines these within a block, so each column is gathered.
    const LocalRef offsets = space.advanced(work_bytes_);
    const UbView column{offsets.advanced(whole_blocks(4 * count))};
    count_offsets(steps, offsets, count, rows.pitch);
    for (int64_t i = 0; i < columns; ++i) {
      gather_rows(steps, i == 0 ? UbView{dst} : column, rows.ref, 0, offsets, {1, count}, i * size);
      if (i > 0) steps.lanewise(combine_, {dst}, {dst}, column, {1, count});
    }
  }

  VectorCall combine_;
  DataType type_;
  DataType work_type_;
  Area area_;
  bool of_rows_;  // each row gives a result; otherwise each column does
  bool packed_;
  bool overwrites_;
  bool one_instruction_;  // reduces a vector
  int64_t aligned_bytes_ = 0;
  int64_t converted_bytes_ = 0;
  int64_t work_bytes_ = 0;
  int64_t gather_bytes_ = 0;
};

}  // namespace ascsim::library
