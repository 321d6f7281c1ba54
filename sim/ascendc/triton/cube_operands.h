// Moves a slice of tl.dot's operands, cut along k, from L1 into L0A or L0B.
#pragma once

#include "sim/ascendc/triton/cube_tiles.h"

namespace ascsim::triton {

struct DepthSlice {
  int64_t first;
  int64_t count;
};

// Takes a corner of a tile in one instruction, as an image of one row with a channel for each
// column. L0B takes it transposed in any case.
template <class T>
void load_corner(const AscendC::LocalTensor<T>& to, const AscendC::LocalTensor<T>& from,
                 int64_t pitch, int64_t rows, int64_t columns, bool transposes, Site site) {
  using Bits = std::conditional_t<sizeof(T) == 2, half, T>;
  constexpr uint8_t kNoPadding[4] = {};
  const int64_t channels = round_up(columns, kFractalColumns<T>);
  const AscendC::LoadData3DParamsV2<Bits> image(kNoPadding, 1, pitch, channels, channels,
                                                round_up(rows, kFractalRows), 0, 0, 1, 1, 1, 1, 1,
                                                1, transposes, false, Bits{});
  AscendC::LoadData(to.template ReinterpretCast<Bits>(), from.template ReinterpretCast<Bits>(),
                    image, site);
}

// Bytes are transposed in squares of two fractals, an instruction for each. The strides count
// fractals of the result, from square to square, and `gap` those between the halves of one.
inline void transpose_squares(const AscendC::LocalTensor<int8_t>& to, const Fractals& from,
                              DepthSlice slice, int64_t width, int64_t depth_stride,
                              int64_t width_stride, int64_t gap, Site site) {
  constexpr int64_t kSide = kFractalColumns<int8_t>;
  for (int64_t down = 0; down < ceil_div(slice.count, kSide); ++down) {
    for (int64_t across = 0; across < ceil_div(width, kSide); ++across) {
      const int64_t row = across * pitch_of(from) + slice.first + down * kSide;
      AscendC::LoadDataWithTranspose(
          to[(down * depth_stride + across * width_stride) * kFractalBytes],
          in_l1<int8_t>(from)[row * kSide], AscendC::LoadData2dTransposeParams(0, 1, 1, 1, gap),
          site);
    }
  }
}

// Copies a grid of fractals, with one instruction for each `outer` step. Strides count fractals.
struct FractalAxis {
  int64_t count;
  int64_t from_stride;
  int64_t to_stride;
};

template <class T>
void copy_fractals(const AscendC::LocalTensor<T>& to, const AscendC::LocalTensor<T>& from,
                   FractalAxis outer, FractalAxis inner, Site site) {
  constexpr int64_t kElements = kFractalBytes / sizeof(T);
  const AscendC::LoadData2DParams series(0, inner.count, inner.from_stride, 0, inner.to_stride - 1,
                                         false, 0);
  for (int64_t step = 0; step < outer.count; ++step) {
    AscendC::LoadData(to[step * outer.to_stride * kElements],
                      from[step * outer.from_stride * kElements], series, site);
  }
}

// The tile holds m rows and k columns or, if `transposed`, the reverse.
template <class T, bool transposed>
void load_left(const AscendC::LocalTensor<T>& to, const Fractals& from, DepthSlice slice, int64_t m,
               Site site) {
  const int64_t pitch = pitch_of(from);
  const auto start = in_l1<T>(from)[slice.first * (transposed ? kFractalColumns<T> : pitch)];
  const int64_t depth = ceil_div(slice.count, kFractalColumns<T>);
  if constexpr (sizeof(T) > 1) {
    load_corner(to, start, pitch, transposed ? slice.count : m, transposed ? m : slice.count,
                transposed, site);
  } else if constexpr (transposed) {
    transpose_squares(to, from, slice, m, 1, 2 * depth, depth - 1, site);
  } else {
    copy_fractals(to, start, {m / kFractalRows, 1, depth}, {depth, pitch / kFractalRows, 1}, site);
  }
}

// The tile holds k rows and n columns or, if `transposed`, the reverse, which is L0B's own order.
template <class T, bool transposed>
void load_right(const AscendC::LocalTensor<T>& to, const Fractals& from, DepthSlice slice,
                int64_t n, Site site) {
  const int64_t pitch = pitch_of(from);
  const auto start = in_l1<T>(from)[slice.first * (transposed ? pitch : kFractalColumns<T>)];
  const int64_t width = ceil_div(n, kFractalRows);
  if constexpr (transposed) {
    const FractalAxis down{ceil_div(slice.count, kFractalColumns<T>), pitch / kFractalRows, width};
    const FractalAxis across{width, 1, 1};
    if (down.from_stride == width) {
      copy_fractals(to, start, {1, 0, 0}, {down.count * width, 1, 1}, site);
    } else {
      const bool is_wide = down.count <= width;
      copy_fractals(to, start, is_wide ? down : across, is_wide ? across : down, site);
    }
  } else if constexpr (sizeof(T) > 1) {
    load_corner(to, start, pitch, slice.count, n, true, site);
  } else {
    transpose_squares(to, from, slice, n, width, 2, 0, site);
  }
}

}  // namespace ascsim::triton
