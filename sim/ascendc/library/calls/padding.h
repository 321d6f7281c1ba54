// Pad and UnPad, between rows that lie side by side and rows of whole blocks.
#pragma once

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/engine/moves.h"

namespace AscendC {

struct PadParams {
  constexpr PadParams() = default;
  constexpr PadParams(int64_t left, int64_t right, int32_t value)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  constexpr UnPadParams() = default;
  constexpr UnPadParams(int64_t left, int64_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0;  // has no effect, as on the device
  uint16_t rightPad = 0;
};

}  // namespace AscendC

namespace ascsim::library {

ASCSIM_PLANNING void pad_rows(const LibraryCall& call, const LocalRef& dst, const LocalRef& src,
                              const PadParams& params, uint64_t bits, Area area) {
  CallSteps steps(call, src.type, on_both(kWords));
  const int size = size_of(src.type);
  const int64_t row_bytes = size * steps.in_range("the tiling's width", area.columns, 1);
  const UbView to{dst, whole_blocks(row_bytes)};
  const int64_t width = to.pitch / size;
  const bool aligned = row_bytes == to.pitch;
  steps.reads("src", src, area.rows * row_bytes);
  steps.writes("dst", dst, area.rows * to.pitch, InPlace::allowed);
  if (aligned) {
    steps.require(params.leftPad == 0, "leftPad to be 0 for rows of a multiple of 32 bytes");
    steps.in_range("rightPad", params.rightPad, 0, kBlockBytes / size);
    steps.convert(to, {src, row_bytes}, area);
    return fill_columns(steps, to, bits, area.rows, width - params.rightPad, width);
  }
  steps.in_range("leftPad + rightPad", params.leftPad + params.rightPad, 0, width - area.columns);
  const int64_t end = params.leftPad + area.columns;
  const UbView offsets{retyped(steps.take(4 * width), kInt)};
  count_offsets(steps, offsets.ref, end, size, -params.leftPad);
  steps.lanewise(VectorCall::Maxs, offsets, offsets, scalar_view(kInt, 0), {1, end});
  gather_rows(steps, to, src, row_bytes, offsets.ref, {area.rows, end});
  fill_columns(steps, to, bits, area.rows, 0, params.leftPad);
  fill_columns(steps, to, bits, area.rows, end, end + params.rightPad);
}

ASCSIM_PLANNING void unpad_rows(const LibraryCall& call, const LocalRef& dst, const LocalRef& src,
                                int64_t dropped, Area area) {
  CallSteps steps(call, src.type, on_both(kWords));
  const UbView from{src, bytes_in(steps.in_range("the tiling's width", area.columns, 1), src.type)};
  steps.require(from.pitch % kBlockBytes == 0, "rows of a multiple of 32 bytes");
  area.columns -= steps.in_range("rightPad", dropped, 0, kBlockBytes / size_of(src.type) - 1);
  pack_rows(steps, dst, from, area);
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_DEFINE_BOTH(Pad, (class T), (Ub<T> dst, Ub<T> src, const PadParams& params),
  (const PadTiling& tiling),
  pad_rows(call, dst.ref(), src.ref(), params, element_bits(static_cast<T>(params.padValue)),
           {tiling.srcHeight, tiling.srcWidth}))
ASCSIM_DEFINE_BOTH(UnPad, (class T), (Ub<T> dst, Ub<T> src, const UnPadParams& params),
  (const UnPadTiling& tiling),
  unpad_rows(call, dst.ref(), src.ref(), params.rightPad, {tiling.srcHeight, tiling.srcWidth}))
// clang-format on
