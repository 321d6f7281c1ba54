// arange: evenly spaced numbers along each axis.
#pragma once

#include "sim/ascendc/triton/engine/elements.h"
#include "sim/ascendc/triton/engine/lanewise.h"

namespace ascsim::triton {

inline HeldElement number_as(DataType type, int64_t number, Site site) {
  return abi::cast_element(type, DataType::i64, abi::CastMode::rint,
                           {static_cast<uint64_t>(number)}, site);
}

// The scalar unit writes the first block of a row, and each Adds then doubles what is there.
// It writes all of a tile that has several rows.
ASCSIM_ROUTINE void count_up(const Tile& dst, int64_t start, Position steps, Site site) {
  const int64_t count = dst.columns.size;
  int64_t done = dst.rank == 1 && dst.is_aligned() ? smaller(count, dst.block()) : count;
  set_each(dst.with_columns(0, done), site, [&](Position at) {
    abi::integer_operations(1, site);
    return number_as(dst.type,
                     start + at.column * steps.column + at.row * steps.row + at.plane * steps.plane,
                     site);
  });
  for (; done < count; done *= 2) {
    const Tile next = dst.with_columns(done, smaller(done, count - done));
    const HeldElement step = number_as(dst.type, done * steps.column, site);
    if (dst.bits() == 64) {
      set_each(next, site, [&](Position at) {
        return abi::compute_element(abi::VectorCall::Add, dst.type, get(dst, at, site), step, site);
      });
    } else {
      if (done > dst.block()) barrier(site);
      Lanewise{ASCSIM_CALL(Adds), next, dst, Tile::scalar(dst.type, step.bits)}
          .in_one_instruction();
    }
  }
}

template <class T>
ASCSIM_ROUTINE void arange(const Ub& dst, int64_t start, int64_t step, ASCSIM_SITE) {
  count_up(tile<T>(dst), start, {step}, site);
}

template <class T>
ASCSIM_ROUTINE void arange(const Ub& dst, int64_t start, int64_t row_step, int64_t step,
                           ASCSIM_SITE) {
  count_up(tile<T>(dst), start, {step, row_step}, site);
}

template <class T>
ASCSIM_ROUTINE void arange(const Ub& dst, int64_t start, int64_t plane_step, int64_t row_step,
                           int64_t step, ASCSIM_SITE) {
  count_up(tile<T>(dst), start, {step, row_step, plane_step}, site);
}

}  // namespace ascsim::triton
