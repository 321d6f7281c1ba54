// Spreads the scales and offsets of a quantisation call over a matrix, by the call's policy.
#pragma once

#include "sim/ascendc/library/engine/evaluate.h"
#include "sim/ascendc/library/formulas/quantization.h"

namespace ascsim::library {

// The values are those of the vendor's enumerations of policies.
enum class Sharing : std::uint8_t { tensor, channel, token, group };

struct Grouping {
  Sharing sharing;
  int64_t size = 0;
  bool along_rows = true;  // a group is a part of a row; otherwise it is several whole rows
};

// Gives the factors that are tensors a layout, from the element at `first` on.
ASCSIM_PLANNING void lay_out(Scaling& scaling, Shaping layout, int64_t first, int64_t group = 1) {
  for (Factors* factors : {&scaling.scale, &scaling.offset}) {
    if (!factors->array.given() || factors->array.layout == Shaping::scalar) continue;
    if (layout == Shaping::table || !is_float(factors->array.type())) {
      factors->array.layout = Shaping::table;
      factors->first = first;
      factors->group = group;
    } else {
      factors->array = factors->array.from(first);
      factors->array.layout = layout;
    }
  }
}

// The pitches of `dst` and `src` are set.
ASCSIM_PLANNING void scale_matrix(CallSteps& steps, const Scaling& whole, Area area,
                                  Grouping grouping) {
  const auto run = [&](Scaling part, int64_t row, Area covered) {
    part.dst = part.dst.from(row * part.dst.pitch);
    part.src = part.src.from(row * part.src.pitch);
    // The statistics of rows are floats.
    if (part.scale.array.layout == Shaping::column) part.work_type = kFloat;
    Formula formula(covered);
    record_scaling(formula, part);
    evaluate(steps, formula);
  };
  if (grouping.sharing == Sharing::tensor) {
    const bool dense = whole.dst.pitch == area.columns && whole.src.pitch == area.columns;
    return run(whole, 0, dense ? Area{1, area.rows * area.columns} : area);
  }
  if (grouping.sharing == Sharing::channel)
    grouping = {Sharing::group, greater(area.rows, 1), false};
  if (grouping.sharing == Sharing::token) grouping = {Sharing::group, greater(area.columns, 1)};
  const int64_t size = steps.in_range("groupSize", grouping.size, 1);
  if (!grouping.along_rows) {
    for (int64_t row = 0; row < area.rows; row += size) {
      Scaling part = whole;
      lay_out(part, Shaping::row, row / size * area.columns);
      run(part, row, {lesser(size, area.rows - row), area.columns});
    }
    return;
  }
  const int64_t groups = ceil_div(area.columns, size);
  const auto in_blocks = [&](const Array& array) {
    return array.pitch == area.columns &&
           size * bit_width_of(array.type()) % (8 * kBlockBytes) == 0;
  };
  if (area.columns % size == 0 && in_blocks(whole.dst) && in_blocks(whole.src) &&
      is_float(whole.scale.array.type())) {
    // Each group is then a row of its own.
    Scaling part = whole;
    part.dst.pitch = part.src.pitch = size;
    lay_out(part, Shaping::column, 0);
    return run(part, 0, {area.rows * groups, size});
  }
  for (int64_t row = 0; row < area.rows; ++row) {
    Scaling part = whole;
    lay_out(part, Shaping::table, row * groups, size);
    run(part, row, {1, area.columns});
  }
}

}  // namespace ascsim::library
