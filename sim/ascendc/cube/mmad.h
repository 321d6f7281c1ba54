// Mmad, and the modes that steer it.
#pragma once

#include "sim/abi/cube_sums.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/base/refusal.h"

namespace AscendC {

struct MmadParams {
  constexpr MmadParams() = default;
  constexpr MmadParams(int64_t rows, int64_t columns, int64_t depth, int64_t flag, bool fromBias,
                       bool fromZero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(flag),
        cmatrixSource(fromBias),
        cmatrixInitVal(fromZero) {}
  constexpr MmadParams(int64_t rows, int64_t columns, int64_t depth, bool accumulates,
                       int64_t /*fmOffset*/, bool /*enSsparse*/, bool /*enWinogradA*/,
                       bool /*enWinogradB*/)
      : m(rows), n(columns), k(depth), isBias(accumulates) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;  // the older way to turn cmatrixInitVal off
  uint8_t unitFlag = 0;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool kDirectionAlign = false;
  bool disableGemv = false;
  // These four have no effect on these chips.
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
};

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

}  // namespace AscendC

namespace ascsim {

template <class Element>
[[gnu::always_inline]] inline void multiply(const abi::LocalRef& sums, const abi::LocalRef& left,
                                            const abi::LocalRef& right, const abi::LocalRef* bias,
                                            const AscendC::MmadParams& params, Site site) {
  if constexpr (std::is_same_v<AscendC::PrimT<Element>, hifloat8_t>) {
    ASCSIM_NOT_MODELLED("Mmad of hifloat8_t");
  }
  abi::cube::multiply(
      sums, left, right, bias,
      {params.m, params.n, params.k, params.unitFlag, params.cmatrixInitVal && !params.isBias,
       params.cmatrixSource, params.kDirectionAlign, params.disableGemv},
      site);
}

}  // namespace ascsim

namespace AscendC {

template <class T, class U, class S>
[[gnu::always_inline]] inline void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm,
                                        const LocalTensor<S>& filter, const MmadParams& params,
                                        ASCSIM_SITE) {
  ascsim::multiply<U>(dst.ref(), fm.ref(), filter.ref(), nullptr, params, site);
}
template <class T, class U, class S, class V>
[[gnu::always_inline]] inline void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm,
                                        const LocalTensor<S>& filter, const LocalTensor<V>& bias,
                                        const MmadParams& params, ASCSIM_SITE) {
  ascsim::multiply<U>(dst.ref(), fm.ref(), filter.ref(), &bias.ref(), params, site);
}

// Older toolkits take a bool where the newer take an enumeration.
#define ASCSIM_MODE_SETTER(Name, mode, on, ...)                                        \
  inline void Name(__VA_ARGS__) {                                                      \
    ascsim::abi::cube::set_mode(#Name, ascsim::abi::cube::MatrixMode::mode, on, site); \
  }
ASCSIM_MODE_SETTER(SetHF32Mode, hf32, mode == HF32Mode::ENABLE, HF32Mode mode, ASCSIM_SITE)
ASCSIM_MODE_SETTER(SetHF32Mode, hf32, enable, bool enable, ASCSIM_SITE)
ASCSIM_MODE_SETTER(SetHF32TransMode, hf32_ties_to_zero, mode == HF32TransMode::NEAREST_ZERO,
                   HF32TransMode mode, ASCSIM_SITE)
ASCSIM_MODE_SETTER(SetHF32TransMode, hf32_ties_to_zero, toZero, bool toZero, ASCSIM_SITE)
ASCSIM_MODE_SETTER(SetMMLayoutTransform, row_major, rowMajor, bool rowMajor, ASCSIM_SITE)
ASCSIM_MODE_SETTER(SetMMRowMajor, row_major, true, ASCSIM_SITE)
ASCSIM_MODE_SETTER(SetMMColumnMajor, row_major, false, ASCSIM_SITE)
#undef ASCSIM_MODE_SETTER

}  // namespace AscendC
