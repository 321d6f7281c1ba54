// The high-level Transpose and TransData.
#pragma once

#include "sim/ascendc/base/shape.h"
#include "sim/ascendc/library/engine/evaluate.h"
#include "sim/ascendc/library/engine/moves.h"
#include "sim/ascendc/library/engine/operators.h"

namespace AscendC {

struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};

}  // namespace AscendC

namespace ascsim::library {

// ---- Scenes 1 to 6: attention heads, out of the NZ format.

struct Heads {
  int scene;
  int64_t batches;
  int64_t heads;
  int64_t tokens;
  int64_t depth;  // of one head

  // Whether the heads' columns lie side by side in the source or the result, without padding.
  constexpr bool joined_source() const { return scene == 3 || scene == 4; }
  constexpr bool joined_result() const { return scene >= 5; }
  constexpr int64_t strips(bool joined) const {
    return joined ? ceil_div(heads * depth, kFractalColumns)
                  : heads * ceil_div(depth, kFractalColumns);
  }
  // Heads that start inside a strip go through the transpose of a whole batch.
  constexpr int64_t scratch_bytes(int64_t size) const {
    if (scene <= 2 || depth % kFractalColumns == 0) return 0;
    return (heads * depth + kFractalColumns) * tokens * size;
  }
  // Among the joined columns, the first that a strip holds.
  constexpr int64_t first_column(int64_t strip, bool joined) const {
    const int64_t each = ceil_div(depth, kFractalColumns);
    return joined ? strip * kFractalColumns : strip / each * depth + strip % each * kFractalColumns;
  }
};

// Where a strip of 16 columns lies in the result, with a row for each token.
ASCSIM_PLANNING UbView result_strip(const Heads& shape, const LocalRef& dst, int64_t batch,
                                    int64_t strip) {
  const int64_t unit = bytes_in(kFractalColumns, dst.type);
  const int64_t strips = shape.strips(shape.joined_result());
  const int64_t each = ceil_div(shape.depth, kFractalColumns);
  const int64_t padded_heads = round_up(shape.heads, kFractalColumns);
  const auto at = [&](int64_t first, int64_t pitch) {
    return UbView{dst.advanced(first * unit), pitch * unit};
  };
  switch (shape.scene) {
    case 1:
    case 5:
      return at(batch * shape.tokens * strips + strip, strips);
    case 2:
      return at((batch * shape.tokens * each + strip % each) * padded_heads + strip / each,
                each * padded_heads);
    case 4:
      return at((batch * shape.heads + strip / each) * shape.tokens * each + strip % each, each);
    default:
      return at((batch * strips + strip) * shape.tokens, 1);
  }
}

ASCSIM_PLANNING void move_heads(CallSteps& steps, const Heads& shape, const LocalRef& dst,
                                const LocalRef& src) {
  steps.require(shape.tokens % kFractalColumns == 0, "an S that is a multiple of 16");
  const int64_t size = size_of(src.type);
  const int64_t strips = shape.strips(shape.joined_source());
  const Area strip_area{shape.tokens, kFractalColumns};
  const UbView from{src, kFractalColumns * size};
  const int64_t turned_bytes = shape.scratch_bytes(size);
  const UbView turned{retyped(steps.take(turned_bytes), src.type), shape.tokens * size};
  for (int64_t batch = 0; batch < shape.batches; ++batch) {
    for (int64_t strip = 0; strip < strips; ++strip) {
      const UbView rows = from.from((batch * strips + strip) * shape.tokens);
      if (turned_bytes == 0) {
        steps.convert(result_strip(shape, dst, batch, strip), rows, strip_area);
      } else {
        transpose(steps, turned.from(shape.first_column(strip, shape.joined_source())), rows,
                  strip_area);
      }
    }
    if (turned_bytes == 0) continue;
    const int64_t columns = shape.heads * shape.depth;
    steps.fill(turned.from(columns), 0, {kFractalColumns, shape.tokens});  // for the last padding
    for (int64_t strip = 0; strip < shape.strips(shape.joined_result()); ++strip) {
      transpose(steps, result_strip(shape, dst, batch, strip),
                turned.from(shape.first_column(strip, shape.joined_result())),
                {kFractalColumns, shape.tokens});
    }
  }
}

// ---- Scenes 13 to 16: any order of three axes.

// The result's extents, and how many source elements lie between neighbours along each.
struct Permutation {
  int64_t extents[3];
  int64_t strides[3];

  constexpr int64_t elements() const { return extents[0] * extents[1] * extents[2]; }
};

constexpr Permutation permutation_for(int scene, int64_t n, int64_t h, int64_t w) {
  if (scene == 14) return {{h, n, w}, {w, h * w, 1}};
  if (scene == 15) return {{w, h, n}, {1, w, h * w}};
  return {{n, w, h}, {h * w, 1, w}};
}

ASCSIM_PLANNING void record_permutation(Formula& f, const Permutation& order, const Array& dst,
                                        const Array& src) {
  const int size = size_of(src.type());
  const Term place = f.position();
  const Term row = quotient(place, order.extents[2]);
  Term offset = (place - row * order.extents[2]) * (order.strides[2] * size);
  const Term plane = quotient(row, order.extents[1]);
  offset = offset + (row - plane * order.extents[1]) * (order.strides[1] * size);
  f.store(dst, f.gather(src, offset + plane * (order.strides[0] * size)));
}

// ---- TransData, between NCDHW and the two formats that keep 16 channels together.

struct Volume {
  int64_t n;
  int64_t c;
  int64_t d;
  int64_t plane;  // H * W
  bool fractal;   // FRACTAL_Z_3D; otherwise NDC1HWC0

  constexpr int64_t padded_plane() const { return round_up(plane, kTransposeSide); }
  // Sixteen channels of one plane, and their transpose.
  constexpr int64_t scratch_bytes() const { return 2 * kBlockBytes * padded_plane(); }
};

ASCSIM_PLANNING void regroup_channels(CallSteps& steps, const Volume& shape, const LocalRef& planar,
                                      const LocalRef& grouped, bool to_groups) {
  const int64_t groups = ceil_div(shape.c, kTransposeSide);
  const int64_t images = shape.fractal ? round_up(shape.n, kTransposeSide) : shape.n;
  const int64_t width = shape.padded_plane();
  const UbView channels{retyped(steps.take(shape.scratch_bytes()), planar.type), 2 * width};
  const UbView pixels{channels.from(kTransposeSide).ref, kBlockBytes};
  if (to_groups && images > shape.n) {
    steps.fill({grouped}, 0, {1, images * shape.d * groups * shape.plane * kTransposeSide});
  }
  for (int64_t image = 0; image < shape.n; ++image) {
    for (int64_t slab = 0; slab < shape.d * groups; ++slab) {
      const int64_t first = slab % groups * kTransposeSide;
      const Area present{lesser(kTransposeSide, shape.c - first), shape.plane};
      const int64_t plane = (image * shape.c + first) * shape.d + slab / groups;
      const UbView planes{planar.advanced(2 * width * plane), 2 * width * shape.d};
      const int64_t block = shape.fractal ? slab * shape.plane * images + image
                                          : (image * shape.d * groups + slab) * shape.plane;
      const UbView blocks{grouped.advanced(block * kBlockBytes),
                          (shape.fractal ? images : 1) * kBlockBytes};
      if (to_groups) {
        steps.fill(channels.from(present.rows), 0, {kTransposeSide - present.rows, width});
        steps.convert(channels, planes, present);
        transpose(steps, pixels, channels, {kTransposeSide, width});
        steps.convert(blocks, pixels, {shape.plane, kTransposeSide});
      } else {
        steps.fill(pixels.from(shape.plane), 0, {width - shape.plane, kTransposeSide});
        steps.convert(pixels, blocks, {shape.plane, kTransposeSide});
        transpose(steps, channels, pixels, {width, kTransposeSide});
        steps.convert(planes, channels, {present.rows, width});
      }
    }
  }
}

}  // namespace ascsim::library
