// load_gm_to_ubuf and store_ubuf_to_gm.
#pragma once

#include "sim/abi/system.h"
#include "sim/ascendc/triton/engine/bursts.h"
#include "sim/ascendc/triton/fill.h"

namespace ascsim::triton {

// Whether every burst would start at the same place in a block.
inline bool suits_bursts(const Tile& ub) {
  return ub.steps_by_blocks(ub.planes) && ub.steps_by_blocks(ub.rows) &&
         (ub.columns.stride == 1 || (ub.steps_by_blocks(ub.columns) && ub.head() == 0));
}

// Where GM is strided and UB is not, no burst could hold more than one element.
inline bool is_strided_in_gm_only(const Tile& ub, const Tile& gm) {
  return ub.columns.stride == 1 && gm.columns.stride != 1 && ub.count() > 1;
}

// A fill by the vector pipe, within a routine that the compiler takes for a load.
ASCSIM_ROUTINE void pad_by_vector(const Tile& part, const Tile& value, Site site) {
  if (part.count() == 0) return;
  hand_over(PIPE_MTE2, PIPE_V, site);
  fill(part, value, site);
  hand_over(PIPE_V, PIPE_MTE2, site);
}

// The 950 has a copy that takes any strides.
ASCSIM_ROUTINE void load_by_axes(const Tile& ub, const Tile& gm, Site site) {
  const abi::CopyAxis axes[] = {{ub.columns.size, gm.columns.stride, ub.columns.stride, 0, 0},
                                {ub.rows.size, gm.rows.stride, ub.rows.stride, 0, 0},
                                {ub.planes.size, gm.planes.stride, ub.planes.stride, 0, 0}};
  abi::copy_axes(ub.ref(), gm.gm_ref(), axes, ub.rank, false, 0, site);
}

inline bool suits_load_by_axes(const Tile& ub, const Tile& gm) {
  const bool is_turned = ub.rank > 1 && ub.rows.stride < ub.columns.stride;
  return __NPU_ARCH__ == 3510 && ub.head() == 0 && (is_strided_in_gm_only(ub, gm) || is_turned) &&
         gm.planes.stride >= 0 && gm.rows.stride >= 0 && gm.columns.stride >= 0;
}

// `left` elements before each row get `pad`. So does the rest of the row's last block, unless the
// scalar unit has to copy the row.
ASCSIM_ROUTINE void load_tile(Tile ub, Tile gm, const Tile& pad, int64_t left, Site site) {
  if (gm.count() == 0) return;
  if (left == 0 && suits_load_by_axes(ub, gm)) return load_by_axes(ub, gm, site);
  const auto by_scalar_unit = [&](int64_t columns) {
    copy_elements(ub.with_columns(-left, left), pad, site, PIPE_MTE2);
    copy_elements(ub.with_columns(0, columns), gm.with_columns(0, columns), site, PIPE_MTE2);
  };
  if (!suits_bursts(ub) || is_strided_in_gm_only(ub, gm) ||
      (ub.columns.stride != 1 && !ub.steps_by_blocks({left + 1, ub.columns.stride}))) {
    return by_scalar_unit(ub.columns.size);
  }
  const auto pad_bits = static_cast<uint64_t>(pad.first);
  if (ub.columns.stride != 1) {
    by_scalar_unit(0);
    return Transfer{ub, gm, true, 0, pad_bits}.by_elements(site);
  }
  const int64_t head = ub.moved(-left).head();
  if (head > left) {
    const int64_t columns = smaller(head - left, ub.columns.size);
    by_scalar_unit(columns);
    if (columns == ub.columns.size) return;
    ub = ub.from_column(columns);
    gm = gm.from_column(columns);
    left = 0;
  } else {
    pad_by_vector(ub.with_columns(-left, head), pad, site);
    const int64_t in_burst = (left - head) % ub.block();
    pad_by_vector(ub.with_columns(head - left, left - head - in_burst), pad, site);
    left = in_burst;
  }
  Transfer{ub, gm, true, left, pad_bits}.by_rows(site);
  if (ub.bits() == 64 && pad_bits >> 32 != (pad_bits & UINT32_MAX)) {
    pad_by_vector(ub.with_columns(-left, left), pad, site);
    const Tile end = ub.moved(ub.columns.size);
    pad_by_vector(end.with_columns(0, end.head()), pad, site);
  }
}

// `atomic` is 0 for a plain store, or 1 to 3 for add, max and min.
ASCSIM_ROUTINE void store_tile(Tile ub, Tile gm, int64_t atomic, Site site) {
  if (ub.count() == 0) return;
  if (!suits_bursts(ub) && ub.planes.size == 1 && ub.has_packed_rows() && gm.has_packed_rows()) {
    ub = ub.flat(ub.count());
    gm = gm.flat(gm.count());
  }
  const bool is_slow = !suits_bursts(ub) || (is_strided_in_gm_only(ub, gm) && ub.columns.size > 1);
  if (const int64_t head = is_slow ? ub.columns.size : smaller(ub.head(), ub.columns.size)) {
    if (atomic != 0) {
      abi::not_modelled(
          "an atomic store of a tile that is strided or unaligned in UB, which the vendor's "
          "library leaves out without a word",
          site);
    }
    copy_elements(gm.with_columns(0, head), ub.with_columns(0, head), site, PIPE_MTE3);
    if (head == ub.columns.size) return;
    ub = ub.from_column(head);
    gm = gm.from_column(head);
  }
  if (atomic != 0) {
    constexpr const char* kCalls[] = {"SetAtomicAdd", "SetAtomicMax", "SetAtomicMin"};
    abi::pipe_barrier(PIPE_MTE3, site);
    abi::set_atomic(kCalls[atomic - 1], static_cast<abi::AtomicCopy>(atomic - 1), ub.type, site);
  }
  const Transfer transfer{ub, gm, false};
  ub.columns.stride == 1 ? transfer.by_rows(site) : transfer.by_elements(site);
  if (atomic != 0) {
    abi::set_atomic("SetAtomicNone", abi::AtomicCopy::none, {}, site);
    abi::pipe_barrier(PIPE_MTE3, site);
  }
}

// The padding is `pad_value` if `pad_mode` is 2, and zero otherwise. Only the 950 has a policy.
template <class T, class Number>
ASCSIM_ROUTINE void load(const Gm& src, const Ub& dst, int64_t pad_mode, Number pad_value,
                         int64_t left_padding, int64_t /*eviction_policy*/ = 0, ASCSIM_SITE) {
  const Tile pad = pad_mode == 2 ? tile<T>(pad_value) : Tile::scalar(type_of<T>(), 0);
  load_tile(tile<T>(dst), tile<T>(src), pad, left_padding, site);
}

template <class T>
ASCSIM_ROUTINE void store(const Ub& src, const Gm& dst, int64_t atomic, ASCSIM_SITE) {
  if (atomic < 0 || atomic > 3) abi::not_modelled("this kind of atomic store", site);
  store_tile(tile<T>(src), tile<T>(dst), atomic, site);
}

}  // namespace ascsim::triton
