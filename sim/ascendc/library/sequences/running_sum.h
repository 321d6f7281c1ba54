// CumSum. It adds in float, one element after another.
#pragma once

#include "sim/ascendc/library/engine/moves.h"
#include "sim/ascendc/library/engine/plan.h"

namespace ascsim::library {

// Along the rows it transposes a band of them, a strip of columns at a time. For each row of the
// band, the scratch space holds the strip, its transpose and the sum so far.
constexpr int64_t running_sum_bytes(Area strip) { return 4 * strip.rows * (2 * strip.columns + 1); }

constexpr ScratchRange running_sum_scratch(Area area, int64_t size, bool along_rows) {
  if (!along_rows && size == 4) return {};
  if (!along_rows) return {8 * lesser(area.columns, kFloatsPerVector), 8 * area.columns};
  return {running_sum_bytes({kTransposeSide, kTransposeSide}),
          running_sum_bytes({lesser(round_up(area.rows, kTransposeSide), kFloatsPerVector),
                             round_up(area.columns, kTransposeSide)})};
}

ASCSIM_PLANNING void sum_down_columns(CallSteps& steps, const UbView& dst, const UbView& src,
                                      Area area) {
  if (src.ref.type == kFloat) {
    steps.convert(dst, src, {1, area.columns});
    for (int64_t row = 1; row < area.rows; ++row) {
      steps.lanewise(VectorCall::Add, dst.from(row), dst.from(row - 1), src.from(row),
                     {1, area.columns});
    }
    return;
  }
  const LocalRef space = steps.scratch(running_sum_scratch(area, 2, false).least);
  const int64_t most = lesser(area.columns, space.bytes / 8 / 16 * 16);
  const UbView sum{retyped(steps.keep(space, 8 * most), kFloat)};
  const UbView next = sum.from(0, most);
  for (int64_t column = 0; column < area.columns; column += most) {
    const Area part{1, lesser(most, area.columns - column)};
    for (int64_t row = 0; row < area.rows; ++row) {
      steps.convert(row == 0 ? sum : next, src.from(row, column), part);
      if (row > 0) steps.lanewise(VectorCall::Add, sum, sum, next, part);
      steps.convert(dst.from(row, column), sum, part);
    }
  }
}

// `totals`, unless it is null, gets the last column.
ASCSIM_PLANNING void sum_along_rows(CallSteps& steps, const UbView& dst, const UbView& src,
                                    Area area, const LocalRef* totals) {
  const LocalRef space = steps.scratch(running_sum_scratch(area, 4, true).least);
  Area most{lesser(round_up(area.rows, kTransposeSide), kFloatsPerVector), kTransposeSide};
  while (running_sum_bytes(most) > space.bytes) most.rows -= kTransposeSide;
  most.columns = lesser(round_up(area.columns, kTransposeSide),
                        (space.bytes / (4 * most.rows) - 1) / 2 / kTransposeSide * kTransposeSide);
  const UbView strip{retyped(steps.keep(space, running_sum_bytes(most)), kFloat), 4 * most.columns};
  const UbView turned{strip.from(most.rows).ref, 4 * most.rows};
  const UbView carried = turned.from(most.columns);
  for (int64_t row = 0; row < area.rows; row += most.rows) {
    for (int64_t column = 0; column < area.columns; column += most.columns) {
      const Area part{lesser(most.rows, area.rows - row),
                      lesser(most.columns, area.columns - column)};
      const Area whole{round_up(part.rows, kTransposeSide), round_up(part.columns, kTransposeSide)};
      steps.convert(strip, src.from(row, column), part);
      transpose(steps, turned, strip, whole);
      for (int64_t i = column == 0 ? 1 : 0; i < part.columns; ++i) {
        steps.lanewise(VectorCall::Add, turned.from(i), i == 0 ? carried : turned.from(i - 1),
                       turned.from(i), {1, part.rows});
      }
      const UbView last = turned.from(part.columns - 1);
      if (column + part.columns < area.columns) {
        steps.convert(carried, last, {1, part.rows});
      } else if (totals != nullptr) {
        steps.convert(UbView{*totals}.from(0, row), last, {1, part.rows});
      }
      transpose(steps, strip, turned, {whole.columns, whole.rows});
      steps.convert(dst.from(row, column), strip, part);
    }
  }
}

}  // namespace ascsim::library
