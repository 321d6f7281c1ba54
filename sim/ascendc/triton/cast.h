// vcast, between types that have a Cast instruction.
#pragma once

#include "sim/abi/system.h"
#include "sim/ascendc/triton/engine/elements.h"
#include "sim/ascendc/triton/engine/lanewise.h"

namespace ascsim::triton {

// The compiler numbers its modes: rint, round, floor, ceil, trunc, odd, and trunc that wraps.
inline abi::CastMode cast_mode_of(int64_t mode, DataType to, DataType from) {
  using abi::CastMode;
  constexpr CastMode kModes[] = {CastMode::rint,  CastMode::round, CastMode::floor, CastMode::ceil,
                                 CastMode::trunc, CastMode::odd,   CastMode::trunc};
  const bool is_exact = is_float(to) ? size_of(to) > size_of(from) : !is_float(from);
  return is_exact ? CastMode::none : kModes[mode];
}

ASCSIM_ROUTINE void cast_tile(const Tile& dst, const Tile& src, int64_t mode_number, Site site) {
  if (dst.count() == 0) return;
  const abi::CastMode mode = cast_mode_of(mode_number, dst.type, src.type);
  const bool is_single = dst.count() == 1 && dst.head() == 0 && src.head() == 0;
  if (is_single) return Lanewise{ASCSIM_CALL(Cast), dst.flat(1), src.flat(1), {}, mode}.run();
  if (dst.is_aligned() && src.is_aligned()) {
    return Lanewise{ASCSIM_CALL(Cast), dst, src, {}, mode}.run();
  }
  set_each(dst, site, [&](Position at) {
    return abi::cast_element(dst.type, src.type, mode, get(src, at, site), site);
  });
}

template <class From, class To>
ASCSIM_ROUTINE void cast(const Ub& src, const Ub& dst, int64_t mode, ASCSIM_SITE) {
  await_earlier_rows(dst, src, site);
  cast_tile(tile<To>(dst), tile<From>(src), mode, site);
}

// To an integer of half the size, keeping the low bits.
template <class From, class To>
ASCSIM_ROUTINE void cast_wrapping(const Ub& src, const Ub& dst, const Ub& /*scratch*/,
                                  int64_t /*mode*/, ASCSIM_SITE) {
  abi::set_saturation(true, false, site);
  cast_tile(tile<To>(dst), tile<From>(src), 0, site);
  abi::set_saturation(true, true, site);
}

}  // namespace ascsim::triton
