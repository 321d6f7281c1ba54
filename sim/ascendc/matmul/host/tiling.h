// The host's tiling classes for Matmul: for one core, for many, and for batches.
#pragma once

#include "sim/ascendc/matmul/host/tiling_base.h"

namespace matmul_tiling {

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

// One core takes each product of a batch whole.
class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  Int GetCoreNum(Int& dim, Int& mDim, Int& nDim, Int& batchCoreM, Int& batchCoreN) const {
    if (cores_.m == 0) return -1;
    dim = mDim = nDim = batchCoreM = batchCoreN = 1;
    return 0;
  }
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  Int SetDim(Int cores) { return cores > 0 ? set(most_cores_, cores) : -1; }
  Int SetSingleShape(Int m = -1, Int n = -1, Int k = -1) { return set(given_share_, {m, n, k}); }
  Int SetSingleRange(Int maxM = -1, Int maxN = -1, Int maxK = -1, Int minM = -1, Int minN = -1,
                     Int minK = -1) {
    largest_ = {maxM, maxN, maxK};
    return set(smallest_, {minM, minN, minK});
  }
  Int SetAlignSplit(Int m, Int n, Int k) { return set(alignment_, {m, n, k}); }
  void EnableMultiCoreSplitK(bool enabled) { splits_k_ = enabled; }
  void SetSplitK(bool enabled) { EnableMultiCoreSplitK(enabled); }

  Int GetCoreNum(Int& dim, Int& mDim, Int& nDim) const {
    if (cores_.m == 0) return -1;
    std::tie(dim, mDim, nDim) = std::tie(result_.usedCoreNum, cores_.m, cores_.n);
    return 0;
  }
  Int GetSingleShape(Int& m, Int& n, Int& k) const {
    if (cores_.m == 0) return -1;
    std::tie(m, n, k) = std::tie(result_.singleCoreM, result_.singleCoreN, result_.singleCoreK);
    return 0;
  }

 private:
  using Axis = std::int64_t Extents::*;

  // Of the grids that fit the cores, it takes the one whose busiest core has the least to do. If
  // the given limits leave no such grid, a core must take several shares in turn.
  std::optional<Extents> share_of(const Extents& shape) const override {
    std::optional<Extents> best;
    std::pair<std::int64_t, double> least;
    for (std::int64_t along_k = 1; along_k <= (splits_k_ ? most_cores_ : 1); ++along_k) {
      for (std::int64_t along_m = 1; along_m * along_k <= most_cores_; ++along_m) {
        const Extents share{
            part(shape, &Extents::m, along_m, a_.outer_unit()),
            part(shape, &Extents::n, most_cores_ / (along_m * along_k), b_.square()),
            part(shape, &Extents::k, along_k, std::max(a_.square(), b_.square()))};
        if (std::min({share.m, share.n, share.k}) <= 0) return std::nullopt;
        const std::int64_t shares = ascsim::ceil_div(shape.m, share.m) *
                                    ascsim::ceil_div(shape.n, share.n) *
                                    ascsim::ceil_div(shape.k, share.k);
        const std::pair cost{ascsim::ceil_div(shares, most_cores_), effort(share)};
        if (!best || cost < least) {
          best = share;
          least = cost;
        }
      }
    }
    return best;
  }

  // A core loads both factors for each base block, and stores each sum.
  static double effort(const Extents& share) {
    constexpr std::int64_t kTypicalBaseM = 128;
    constexpr std::int64_t kTypicalBaseN = 256;
    const auto loads = static_cast<double>(share.m * ascsim::ceil_div(share.n, kTypicalBaseN) +
                                           share.n * ascsim::ceil_div(share.m, kTypicalBaseM));
    return loads * static_cast<double>(share.k) + 2 * static_cast<double>(share.m * share.n);
  }

  // One of `parts` pieces along an axis, within the given limits. 0 if they contradict each other.
  std::int64_t part(const Extents& shape, Axis axis, std::int64_t parts, std::int64_t unit) const {
    if (given_share_.*axis > 0) return std::min(given_share_.*axis, shape.*axis);
    // A kernel that fixes its base block often handles only whole ones.
    if (fixed_base_.*axis > 0) unit = fixed_base_.*axis;
    if (alignment_.*axis > 0) unit = alignment_.*axis;
    const std::int64_t least = std::max(smallest_.*axis, fixed_base_.*axis);
    std::int64_t size =
        ascsim::round_up(std::max(ascsim::ceil_div(shape.*axis, parts), least), unit);
    size = std::min(size, shape.*axis);
    if (largest_.*axis <= 0 || size <= largest_.*axis) return size;
    size = largest_.*axis >= unit ? largest_.*axis / unit * unit : largest_.*axis;
    return size >= smallest_.*axis ? size : 0;
  }

  Int most_cores_ = 1;
  Extents given_share_, largest_, smallest_, alignment_;
  bool splits_k_ = false;
};

}  // namespace matmul_tiling

// The tiling must be one that the classes above have made.
inline std::int32_t MatmulGetTmpBufSize(const TCubeTiling& tiling,
                                        matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
  return 0;
}
#define ASCSIM_SAME_FUNCTION(Name)                                       \
  inline std::int32_t Name(const TCubeTiling& tiling,                    \
                           matmul_tiling::SysTilingTempBufSize& sizes) { \
    return MatmulGetTmpBufSize(tiling, sizes);                           \
  }
ASCSIM_SAME_FUNCTION(MatmulGetTmpBufSizeV2)
ASCSIM_SAME_FUNCTION(MultiCoreMatmulGetTmpBufSize)
ASCSIM_SAME_FUNCTION(MultiCoreMatmulGetTmpBufSizeV2)
ASCSIM_SAME_FUNCTION(BatchMatmulGetTmpBufSize)
ASCSIM_SAME_FUNCTION(BatchMatmulGetTmpBufSizeV2)
#undef ASCSIM_SAME_FUNCTION
