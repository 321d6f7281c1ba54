// Fixed rearrangements: interleaving and transposing.
#pragma once

#include "sim/abi/vector_move.h"
#include "sim/ascendc/vector/operands.h"

namespace AscendC {

template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int64_t count, ASCSIM_SITE) {
  ascsim::abi::interleave(ASCSIM_CALL(Interleave), dst0.ref(), dst1.ref(), src0.ref(), &src1.ref(),
                          count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                  const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t count,
                  ASCSIM_SITE) {
  ascsim::abi::interleave(ASCSIM_CALL(DeInterleave), dst0.ref(), dst1.ref(), src0.ref(),
                          &src1.ref(), count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  int64_t srcCount, ASCSIM_SITE) {
  ascsim::abi::interleave(ASCSIM_CALL(DeInterleave), dst0.ref(), dst1.ref(), src.ref(), nullptr,
                          srcCount);
}

// The basic Transpose takes 10 to 12, and the high-level one 1 to 7 and 13 to 16.
enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(int64_t n, int64_t c, int64_t h, int64_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type), given{{n, c, h, w}} {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
  ascsim::abi::Given<4> given;
};

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_SITE) {
  ascsim::abi::transpose(ASCSIM_CALL(Transpose), dst.ref(), src.ref(), nullptr, {});
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const TransposeParamsExt& params,
               ASCSIM_SITE) {
  using Shape = ascsim::abi::TransposeShape;
  const int64_t n = params.given.meant(0, params.nSize);
  const int64_t c = params.given.meant(1, params.cSize);
  const int64_t plane = params.given.meant(2, params.hSize) * params.given.meant(3, params.wSize);
  Shape shape;
  if (params.transposeType == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC)
    shape = {n, c, plane, Shape::Channels::rows};
  if (params.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW)
    shape = {n, plane, c, Shape::Channels::columns};
  ascsim::abi::transpose(ASCSIM_CALL(Transpose), dst.ref(), src.ref(), &sharedTmpBuffer.ref(),
                         shape);
}

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = ascsim::abi::kTransposeLists;

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, int64_t repeats, int64_t dstRepeat,
                                 int64_t srcRepeat)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat),
        given{{repeats, dstRepeat, srcRepeat}} {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
  ascsim::abi::Given<3> given;
};

}  // namespace AscendC

namespace ascsim {

inline void transpose_blocks(DataType type, abi::BlockList dst, abi::BlockList src,
                             const AscendC::TransDataTo5HDParams& params, Site site) {
  dst.high_half = params.dstHighHalf;
  src.high_half = params.srcHighHalf;
  dst.repeat_stride = params.given.meant(1, params.dstRepStride);
  src.repeat_stride = params.given.meant(2, params.srcRepStride);
  abi::transpose_blocks(ASCSIM_CALL(TransDataTo5HD), type, dst, src,
                        params.given.meant(0, params.repeatTimes));
}

}  // namespace ascsim

namespace AscendC {

template <class T>
void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList,
                    const TransDataTo5HDParams& params, ASCSIM_SITE) {
  ascsim::transpose_blocks(ascsim::type_of<T>(), {nullptr, dstList}, {nullptr, srcList}, params,
                           site);
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, ASCSIM_SITE) {
  ascsim::transpose_blocks(ascsim::type_of<T>(), {nullptr, nullptr, &dst.ref()},
                           {nullptr, nullptr, &src.ref()}, params, site);
}

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params, ASCSIM_SITE) {
  ascsim::abi::LocalRef dst[NCHW_CONV_ADDR_LIST_SIZE];
  ascsim::abi::LocalRef src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = dstList[i].ref();
    src[i] = srcList[i].ref();
  }
  ascsim::transpose_blocks(ascsim::type_of<T>(), {dst}, {src}, params, site);
}

}  // namespace AscendC
