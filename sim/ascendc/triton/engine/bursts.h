// Covers a tile in UB and its like in GM with DataCopyPad calls.
#pragma once

#include "sim/ascendc/triton/engine/steps.h"

namespace ascsim::triton {

struct Transfer {
  Tile ub, gm;
  bool to_ub = true;
  int64_t left = 0;  // elements of padding before each row
  uint64_t pad_value = 0;

  // Each row is a burst. Of the two outer axes, the shorter becomes a loop.
  ASCSIM_ROUTINE void by_rows(Site site) const {
    const bool swaps = ub.planes.size > ub.rows.size;
    const Tile near = swaps ? ub.with_planes_and_rows_swapped() : ub;
    const Tile far = swaps ? gm.with_planes_and_rows_swapped() : gm;
    const int64_t length = near.columns.size;
    const int64_t ub_gap = near.rows.stride / near.block() - ceil_div(left + length, near.block());
    const int64_t gm_gap = (far.rows.stride - length) * size_of(far.type);
    const int64_t most = ub_gap < 0 || gm_gap < 0 || gm_gap > UINT32_MAX ? 1 : kMostBursts;
    for (int64_t plane = 0; plane < near.planes.size; ++plane) {
      for (int64_t row = 0; row < near.rows.size; row += most) {
        issue(near.plane(plane).row(row), far.plane(plane).row(row),
              smaller(most, near.rows.size - row), ub_gap, gm_gap, site);
      }
    }
  }

  // Each element is a burst, and has a block to itself in UB. The shortest axis becomes a loop.
  ASCSIM_ROUTINE void by_elements(Site site) const {
    Axis near[] = {ub.planes, ub.rows, ub.columns};
    Axis far[] = {gm.planes, gm.rows, gm.columns};
    int loop = 0;
    for (const int axis : {1, 2}) loop = near[axis].size < near[loop].size ? axis : loop;
    const int outer = loop == 0 ? 1 : 0;
    const int inner = loop == 2 ? 1 : 2;
    for (int64_t i = 0; i < near[loop].size; ++i) {
      Transfer part{ub.moved(i * near[loop].stride).shaped(near[inner], {1, 1}),
                    gm.moved(i * far[loop].stride).shaped(far[inner], {1, 1}), to_ub, 0, pad_value};
      part.ub.planes = near[outer];
      part.gm.planes = far[outer];
      part.by_rows(site);
    }
  }

  void issue(const Tile& near, const Tile& far, int64_t bursts, int64_t ub_gap, int64_t gm_gap,
             Site site) const {
    constexpr auto kInBytes = abi::Bursts::Form::bytes;
    const int64_t length = near.columns.size;
    const int64_t bytes = length * size_of(near.type);
    if (!to_ub) {
      return abi::copy(far.gm_ref(), near.ref(), {kInBytes, bursts, bytes, ub_gap, gm_gap}, site);
    }
    // A 64-bit element moves as two words, and the padding repeats the low one.
    const int64_t words = near.bits() == 64 ? 2 : 1;
    const DataType type = words == 2 ? DataType::u32 : near.type;
    const int64_t right = round_up(left + length, near.block()) - left - length;
    abi::copy(in_ub(near.address(-left), type), in_gm(far.base, far.address(), type),
              {kInBytes, bursts, bytes, gm_gap, ub_gap},
              {true, left * words, right * words, pad_value & UINT32_MAX}, site);
  }
};

}  // namespace ascsim::triton
