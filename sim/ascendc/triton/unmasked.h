// Loads and stores whose mask the compiler has replaced by a selection. The lanes that it selects
// away may lie outside the buffer. That is a warning, and those lanes are left out here.
#pragma once

#include "sim/abi/dropped_mask.h"
#include "sim/ascendc/triton/transfer.h"

namespace ascsim::triton {

inline abi::GmSpan span_of(const Gm& view, int64_t element_bytes) {
  abi::GmSpan span{view.offset, view.offset + 1};
  for (int i = 0; i < view.rank; ++i) {
    const int64_t reach = (view.axes[i].size - 1) * view.axes[i].stride;
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return {span.begin * element_bytes, span.end * element_bytes};
}

template <class View>
View cut(View view, int axis, int64_t first, int64_t count) {
  view.offset += first * view.axes[axis].stride;
  view.axes[axis].size = count;
  return view;
}

// Calls move(gm, ub) for each largest run along `axis`, or a later one, that lies inside `bounds`.
template <class T, class Move>
void move_inside(const Gm& gm, const Ub& ub, abi::GmSpan bounds, int axis, Move move) {
  const auto is_inside = [&](const Gm& part) {
    const abi::GmSpan span = span_of(part, sizeof(T));
    return span.begin >= bounds.begin && span.end <= bounds.end;
  };
  if (is_inside(gm)) return move(gm, ub);
  for (int64_t first = 0; axis < gm.rank && first < gm.axes[axis].size;) {
    int64_t count = 1;
    while (first + count < gm.axes[axis].size && is_inside(cut(gm, axis, first, count + 1)))
      ++count;
    move_inside<T>(cut(gm, axis, first, count), cut(ub, axis, first, count), bounds, axis + 1,
                   move);
    first += count;
  }
}

template <class T, class Move>
void move_unmasked(const Gm& gm, const Ub& ub, bool writes, Site site, Move move) {
  if (tile<T>(gm).count() == 0) return;
  const auto bounds = abi::bounds_of_unmasked(gm.base, span_of(gm, sizeof(T)), writes, site);
  move_inside<T>(gm, ub, bounds, 0, move);
}

template <class T, class Number>
ASCSIM_ROUTINE void load_unmasked(const Gm& src, const Ub& dst, int64_t pad_mode, Number pad_value,
                                  int64_t left_padding, int64_t eviction_policy = 0, ASCSIM_SITE) {
  move_unmasked<T>(src, dst, false, site, [&](const Gm& gm, const Ub& ub) {
    load<T>(gm, ub, pad_mode, pad_value, left_padding, eviction_policy, site);
  });
}

template <class T>
ASCSIM_ROUTINE void store_unmasked(const Ub& src, const Gm& dst, int64_t atomic, ASCSIM_SITE) {
  move_unmasked<T>(dst, src, true, site,
                   [&](const Gm& gm, const Ub& ub) { store<T>(ub, gm, atomic, site); });
}

// The buffer's first element stands in for one outside it, so that the read still takes its time.
template <class T>
ASCSIM_ROUTINE T read_unmasked(const void* base, int64_t index, Provenance* provenance = nullptr,
                               ASCSIM_SITE) {
  const abi::GmSpan used{bytes_of<T>(index), bytes_of<T>(index) + bytes_of<T>(1)};
  const abi::GmSpan bounds = abi::bounds_of_unmasked(base, used, false, site);
  const bool is_inside = used.begin >= bounds.begin && used.end <= bounds.end;
  return read<T>(base, is_inside ? index : elements_in<T>(bounds.begin), provenance, site);
}

}  // namespace ascsim::triton
