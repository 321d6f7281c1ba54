// The k largest or smallest elements of each row, with their indices.
#pragma once

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/sequences/top_k.h"

namespace AscendC {

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

}  // namespace AscendC

namespace ascsim::library {

// `finished`, unless it is null, marks the rows whose indices all become the row's length.
ASCSIM_PLANNING void top_k(const LibraryCall& call, const TopKConfig& config, TopKJob job,
                           const LocalTensor<bool>* finished) {
  const bool selects = config.algo == TopKAlgo::RADIX_SELECT;
  if (selects) abi::require_3510(call, "RADIX_SELECT");
  CallSteps steps(call, job.src.type, {kFloats, selects ? kNumbers : kFloats});
  const int64_t most = job.small ? kSortedAtOnce : selects ? INT32_MAX : 4096;
  steps.in_range("outter", job.area.rows, 0);
  steps.require(steps.in_range("inner", job.area.columns, kSortedAtOnce, most) % kSortedAtOnce == 0,
                "an inner that is a multiple of 32");
  steps.in_range("k", job.k, 1, steps.in_range("n", job.length, 1, job.area.columns));
  steps.require(finished == nullptr || !job.small, "isHasfinish to be false in the small mode");
  if (config.order != TopKOrder::UNSET) job.largest = config.order == TopKOrder::LARGEST;
  if (job.area.rows == 0) return;
  const TopKSequence sequence(steps, job);
  if (finished == nullptr || selects) return;
  steps.order({PIPE_V, PIPE_S});
  const UbView indices{job.indices, whole_blocks(4 * job.k)};
  for (int64_t row = 0; row < job.area.rows; ++row) {
    if (finished->GetValue(row, call.site)) steps.fill(indices.from(row), job.length, {1, job.k});
  }
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_DEFINE_BOTH(TopK,
  (class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
   TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig),
  (Ub<T> dstValue, Ub<int32_t> dstIndex, Ub<T> src, Ub<int32_t> srcIndex, Ub<bool> finish),
  (int64_t k, const TopkTiling& /*tiling*/, const TopKInfo& info, bool isLargest = true),
  top_k(call, ASCSIM_VALUE_OF(config),
        {dstValue.ref(), dstIndex.ref(), src.ref(), isInitIndex ? &srcIndex.ref() : nullptr,
         {info.outter, info.inner}, info.n, k, isLargest, topkMode == TopKMode::TOPK_NSMALL},
        isHasfinish ? &finish : nullptr))
// clang-format on
