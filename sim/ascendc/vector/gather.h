// Gathers and scatters within UB. Offsets count bytes.
#pragma once

#include "sim/abi/vector_move.h"
#include "sim/ascendc/vector/operands.h"

namespace ascsim {

inline abi::MaskedGather masked_gather(const abi::LocalRef& src, abi::Operand pattern, bool counter,
                                       int64_t lanes, const AscendC::GatherMaskParams& params) {
  const abi::Given<4>& given = params.given;
  const abi::Strides strides{given.meant(0, params.src0BlockStride),
                             given.meant(2, params.src0RepeatStride)};
  pattern.strides.repeat = given.meant(3, params.src1RepeatStride);
  return {{abi::Operand::Kind::tensor, src, strides},
          pattern,
          counter,
          lanes,
          given.meant(1, params.repeatTimes)};
}

}  // namespace ascsim

namespace AscendC {

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& srcOffset, int64_t srcBaseAddr, int64_t count,
            ASCSIM_SITE) {
  ascsim::abi::move_by_offsets(ASCSIM_CALL(Gather), ascsim::first_lanes(count),
                               ascsim::operand(dst), src.ref(), srcOffset.ref(), srcBaseAddr);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& srcOffset, int64_t srcBaseAddr, ascsim::LaneMask mask,
            int64_t repeatTime, int64_t dstRepStride, ASCSIM_SITE) {
  ascsim::abi::move_by_offsets(ASCSIM_CALL(Gather), mask.times(repeatTime),
                               ascsim::operand(dst, {1, dstRepStride}), src.ref(), srcOffset.ref(),
                               srcBaseAddr);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& dstOffset, int64_t dstBaseAddr, int64_t count,
             ASCSIM_SITE) {
  ascsim::abi::move_by_offsets(ASCSIM_CALL(Scatter), ascsim::first_lanes(count),
                               ascsim::operand(src), dst.ref(), dstOffset.ref(), dstBaseAddr);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& dstOffset, int64_t dstBaseAddr, ascsim::LaneMask mask,
             int64_t repeatTime, int64_t srcRepStride, ASCSIM_SITE) {
  ascsim::abi::move_by_offsets(ASCSIM_CALL(Scatter), mask.times(repeatTime),
                               ascsim::operand(src, {1, srcRepStride, 16, 8}), dst.ref(),
                               dstOffset.ref(), dstBaseAddr);
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offset, int64_t repeatTime,
             const GatherRepeatParams& params, ASCSIM_SITE) {
  ascsim::abi::gather_blocks(ASCSIM_CALL(Gatherb), ascsim::operand(dst, ascsim::strides(params)),
                             src.ref(), offset.ref(), repeatTime);
}

enum class GatherMaskMode : uint8_t { VERSION_V1 = 0, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                const LocalTensor<U>& src1Pattern, bool reduceMode, int64_t mask,
                const GatherMaskParams& params, uint64_t& rsvdCnt, ASCSIM_SITE) {
  rsvdCnt = ascsim::abi::gather_masked(
      ASCSIM_CALL(GatherMask), dst.ref(),
      ascsim::masked_gather(src0.ref(), ascsim::operand(src1Pattern), reduceMode, mask, params));
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, int64_t src1Pattern,
                bool reduceMode, int64_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt,
                ASCSIM_SITE) {
  rsvdCnt = ascsim::abi::gather_masked(
      ASCSIM_CALL(GatherMask), dst.ref(),
      ascsim::masked_gather(src0.ref(), ascsim::scalar_operand(src1Pattern), reduceMode, mask,
                            params));
}

}  // namespace AscendC
