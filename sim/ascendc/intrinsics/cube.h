// The device compiler's intrinsics for the 2201's cube. A pointer into one of the cube's memories
// is an offset in it. The vendor does not document them, so they follow their use in published
// kernels. The stream's id has no effect.
#pragma once

#include "sim/ascendc/cube/copies.h"
#include "sim/ascendc/cube/fixpipe.h"
#include "sim/ascendc/cube/load.h"
#include "sim/ascendc/cube/mmad.h"
#include "sim/ascendc/intrinsics/copy.h"

namespace ascsim {

// clang has a type of its own for half.
template <class T>
struct CubeElement {
  using type = Pointee<T>;
};
#ifdef __clang__
template <>
struct CubeElement<__fp16> {
  using type = half;
};
#endif
template <class T>
using CubePointee = typename CubeElement<std::remove_cv_t<T>>::type;

template <class T>
AscendC::LocalTensor<CubePointee<T>> tensor_in(Space space, const char* call, T* pointer,
                                               Site site) {
  return AscendC::LocalTensor<CubePointee<T>>(abi::cube::tensor_at(call, space, pointer, site));
}

// Whether a load's source address goes up or down. Kernels also use these names for their own
// things, so python/ascsim/_toolchain/rewriting/builtin_names.py shows them only beside such a
// load.
namespace address_modes {
enum addr_cal_mode_t : uint8_t { inc, dec };
}

}  // namespace ascsim

namespace ascsim::built_in {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define ASCSIM_IN(space, pointer) tensor_in(Space::space, __func__, pointer, site)
#define ASCSIM_IN_GM(pointer) global_at<CubePointee<T>>(pointer)

#define ASCSIM_BURST_COPY(name, to, from)                                                       \
  template <class T, class U>                                                                   \
  void name(T* dst, U* src, int64_t /*sid*/, int64_t bursts, int64_t length, int64_t srcGap,    \
            int64_t dstGap, IgnoredArgument /*padding*/ = {}, ASCSIM_SITE) {                    \
    AscendC::DataCopy(to, from, AscendC::DataCopyParams(bursts, length, srcGap, dstGap), site); \
  }
ASCSIM_BURST_COPY(copy_gm_to_cbuf, ASCSIM_IN(l1, dst), ASCSIM_IN_GM(src))
ASCSIM_BURST_COPY(copy_cbuf_to_gm, ASCSIM_IN_GM(dst), ASCSIM_IN(l1, reinterpret_cast<T*>(src)))
#undef ASCSIM_BURST_COPY

template <class T>
void copy_cbuf_to_bt(uint64_t dst, T* src, bool widens, int64_t bursts, int64_t length,
                     int64_t srcGap, int64_t dstGap, ASCSIM_SITE) {
  abi::LocalRef to = ASCSIM_IN(bias, reinterpret_cast<T*>(dst)).ref();
  if (widens) to.type = DataType::f32;
  abi::copy(to, ASCSIM_IN(l1, src).ref(), {CopyForm::blocks, bursts, length, srcGap, dstGap}, site);
}
template <class T, class U>
void copy_cbuf_to_fbuf(T* dst, U* src, int64_t bursts, int64_t length, int64_t srcGap,
                       int64_t dstGap, ASCSIM_SITE) {
  AscendC::DataCopy(ASCSIM_IN(scale, reinterpret_cast<uint64_t*>(dst)),
                    ASCSIM_IN(l1, reinterpret_cast<const uint64_t*>(src)),
                    AscendC::DataCopyParams(bursts, length, srcGap, dstGap), site);
}

#define ASCSIM_ND2NZ(suffix, T)                                                                    \
  ASCSIM_INTRINSIC void copy_gm_to_cbuf_multi_nd2nz_##suffix(                                      \
      void* dst, const void* src, int64_t /*sid*/, int64_t matrices, int64_t rows,                 \
      int64_t columns, int64_t srcMatrixStride, int64_t srcRowStride, int64_t dstColumnStride,     \
      int64_t dstRowStride, int64_t dstMatrixStride, ASCSIM_SITE) {                                \
    AscendC::DataCopy(ASCSIM_IN(l1, static_cast<T*>(dst)), global_at<T>(src),                      \
                      AscendC::Nd2NzParams(matrices, rows, columns, srcMatrixStride, srcRowStride, \
                                           dstColumnStride, dstRowStride, dstMatrixStride),        \
                      site);                                                                       \
  }
ASCSIM_ND2NZ(b8, uint8_t)
ASCSIM_ND2NZ(b16, uint16_t)
ASCSIM_ND2NZ(b32s, uint32_t)
#undef ASCSIM_ND2NZ

// The first form is the older one, which has no gap.
#define ASCSIM_LOADS(suffix, space)                                                             \
  template <class T, class U>                                                                   \
  void load_cbuf_to_##suffix(T* dst, U* src, int64_t start, int64_t repeats, int64_t srcStride, \
                             int64_t /*sid*/, bool transposes, ASCSIM_SITE) {                   \
    AscendC::LoadData(ASCSIM_IN(space, dst), ASCSIM_IN(l1, src),                                \
                      {start, repeats, srcStride, 0, 0, transposes, 0}, site);                  \
  }                                                                                             \
  template <class T, class U, class Mode>                                                       \
  void load_cbuf_to_##suffix(T* dst, U* src, int64_t start, int64_t repeats, int64_t srcStride, \
                             int64_t dstGap, int64_t /*sid*/, bool transposes, Mode mode,       \
                             ASCSIM_SITE) {                                                     \
    AscendC::LoadData(ASCSIM_IN(space, dst), ASCSIM_IN(l1, src),                                \
                      {start, repeats, srcStride, 0, dstGap, transposes, int64_t(mode)}, site); \
  }                                                                                             \
  template <class T, class U, class Mode>                                                       \
  void load_cbuf_to_##suffix##_transpose(T* dst, U* src, int64_t start, int64_t repeats,        \
                                         int64_t srcStride, int64_t dstGap, Mode mode,          \
                                         int64_t dstFractalGap, ASCSIM_SITE) {                  \
    AscendC::LoadDataWithTranspose(                                                             \
        ASCSIM_IN(space, dst), ASCSIM_IN(l1, src),                                              \
        {start, repeats, srcStride, dstGap, dstFractalGap, int64_t(mode)}, site);               \
  }
ASCSIM_LOADS(ca, l0a)
ASCSIM_LOADS(cb, l0b)
#undef ASCSIM_LOADS

// The high 32 bits of `c` are the address of the bias.
template <class T, class U, class S>
void mad(T* c, U* a, S* b, int64_t m, int64_t k, int64_t n, int64_t unitFlag, bool alignsK,
         bool fromBias, bool fromZero, ASCSIM_SITE) {
  const auto addresses = reinterpret_cast<uint64_t>(c);
  const abi::LocalRef bias = ASCSIM_IN(bias, reinterpret_cast<T*>(addresses >> 32)).ref();
  abi::cube::multiply(ASCSIM_IN(l0c, reinterpret_cast<T*>(addresses & UINT32_MAX)).ref(),
                      ASCSIM_IN(l0a, a).ref(), ASCSIM_IN(l0b, b).ref(),
                      fromBias && !fromZero ? &bias : nullptr,
                      {m, n, k, unitFlag, fromZero, fromBias, alignsK}, site);
}

#define ASCSIM_SUM_COPY(name, to)                                                                  \
  template <class T, class U>                                                                      \
  void name(T* dst, U* src, int64_t /*sid*/, int64_t n, int64_t m, int64_t dstStride,              \
            int64_t srcStride, int64_t unitFlag, QuantMode_t mode, int64_t relu, bool splits,      \
            bool toRows, ASCSIM_SITE) {                                                            \
    AscendC::DataCopyCO12DstParams params(n, m, dstStride, srcStride, mode, relu, splits, toRows); \
    params.unitFlag = static_cast<uint8_t>(unitFlag);                                              \
    AscendC::DataCopy(to, ASCSIM_IN(l0c, src), params, site);                                      \
  }
ASCSIM_SUM_COPY(copy_matrix_cc_to_gm, ASCSIM_IN_GM(dst))
ASCSIM_SUM_COPY(copy_matrix_cc_to_cbuf, ASCSIM_IN(l1, dst))
#undef ASCSIM_SUM_COPY

// The three arguments of SetFixpipeNz2ndFlag, 16 bits each.
ASCSIM_INTRINSIC void set_nd_para(uint64_t bits, ASCSIM_SITE) {
  AscendC::SetFixpipeNz2ndFlag(uint16_t(bits), uint16_t(bits >> 16), uint16_t(bits >> 32), site);
}
ASCSIM_INTRINSIC void set_quant_pre(uint64_t word, ASCSIM_SITE) {
  abi::cube::set_scale(word, site);
}
// Bits 8 to 15 place the scales in units of 128 bytes, and bit 63 clears the unit flags.
ASCSIM_INTRINSIC void set_fpc(uint64_t bits, ASCSIM_SITE) {
  auto* const scales = reinterpret_cast<uint64_t*>((bits >> 8 & 0xFF) * 128);
  AscendC::SetFixPipeConfig(ASCSIM_IN(scale, scales), bits >> 63 != 0, site);
}
ASCSIM_INTRINSIC void set_padding(uint64_t element, ASCSIM_SITE) {
  abi::cube::set_image_padding(element, site);
}

#undef ASCSIM_IN
#undef ASCSIM_IN_GM
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace ascsim::built_in
