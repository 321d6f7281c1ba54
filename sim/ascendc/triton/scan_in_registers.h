// cumsum and cumprod on the 950, whose library takes any axis.
#pragma once

#include "sim/abi/system.h"
#include "sim/ascendc/triton/registers.h"
#include "sim/ascendc/triton/scan.h"

namespace ascsim::triton {

// Sklansky's scan, in place. In round k, each half of a run of 2^(k+1) elements is already scanned,
// and the later half takes in the total of the earlier, which a Gather fetches.
template <Op op, class T>
[[gnu::noinline]] void scan_along_rows(const Tile& tile, bool reverse, Site site) {
  constexpr const Reg::RegTrait& kTrait =
      sizeof(T) == 8 ? Reg::RegTraitNumTwo : Reg::RegTraitNumOne;
  using Index = std::conditional_t<sizeof(T) == 2, int16_t, int32_t>;
  constexpr int64_t kLanes = 256 / sizeof(Index);
  const int64_t count = tile.columns.size;
  const reg::FunctionScope function(site);
  Reg::MaskReg all = Reg::CreateMask<Index>(site);
  for (int64_t round = 0; (int64_t{1} << round) < count; ++round) {
    if (round > 0) Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>(site);
    for (int64_t start = 0; start < count; start += kLanes) {
      Reg::RegTensor<Index> own, half, parity, partner;
      Reg::MaskReg takes;
      uint32_t left = count - start;
      Reg::MaskReg inside = Reg::UpdateMask<Index>(left, site);
      Reg::Arange(own, start, site);
      Reg::ShiftRights(half, own, round, all, site);
      Reg::ShiftLefts(lanes_as<std::make_unsigned_t<Index>>(parity),
                      lanes_as<std::make_unsigned_t<Index>>(half), 8 * sizeof(Index) - 1, all,
                      site);
      if (reverse) {
        Reg::Compares<Index, AscendC::CMPMODE::EQ>(takes, parity, 0, inside, site);
      } else {
        Reg::Compares<Index, AscendC::CMPMODE::NE>(takes, parity, 0, inside, site);
      }
      Reg::ShiftLefts(partner, half, round, all, site);
      Reg::Adds(partner, partner, reverse ? int64_t{1} << round : -1, all, site);
      if (reverse) Reg::Compares<Index, AscendC::CMPMODE::LT>(takes, partner, count, takes, site);
      for (int64_t row = 0; row < tile.planes.size * tile.rows.size; ++row) {
        const int64_t first = tile.plane(row / tile.rows.size).row(row % tile.rows.size).first;
        Reg::RegTensor<T, kTrait> values, totals;
        Reg::LoadAlign(values, ub_pointer<T>(0, first + start), site);
        Reg::Gather(totals, ub_pointer<T>(0, first), lanes_as<std::make_unsigned_t<Index>>(partner),
                    takes, site);
        if constexpr (op == Op::add) Reg::Add(values, values, totals, takes, site);
        if constexpr (op == Op::mul) Reg::Mul(values, values, totals, takes, site);
        Reg::StoreAlign(ub_pointer<T>(0, first + start), values, takes, site);
      }
    }
  }
}

template <Op op, int axis, class T>
ASCSIM_ROUTINE void scan_axis(const Ub& src, const Ub& dst, const Ub& /*scratch*/, bool reverse,
                              ASCSIM_SITE) {
  Tile to = tile<T>(dst);
  Tile from = tile<T>(src);
  if (to.count() == 0) return;
  if (axis == to.rank - 3) {
    to = to.with_planes_and_rows_swapped();
    from = from.with_planes_and_rows_swapped();
  }
  if (axis < to.rank - 1) {
    for (int64_t i = 0; i < to.planes.size; ++i) {
      scan_rows(op, reverse, to.plane(i), from.plane(i), site);
    }
    return;
  }
  if (!to.is_aligned()) abi::not_modelled("a scan along rows that do not start at blocks", site);
  if (to.first != from.first) copy_tile(to, from, site);
  scan_along_rows<op, T>(to, reverse, site);
}

}  // namespace ascsim::triton
