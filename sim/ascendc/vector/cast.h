// Conversions between element types.
#pragma once

#include "sim/ascendc/vector/operands.h"

namespace AscendC {

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, int64_t count,
          ASCSIM_SITE) {
  ascsim::unary(ASCSIM_CALL(Cast), ascsim::first_lanes(count), dst, src, {},
                ascsim::lane_options(roundMode));
}

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
          ascsim::LaneMask mask, int64_t repeatTime, const UnaryRepeatParams& params, ASCSIM_SITE) {
  ascsim::unary(ASCSIM_CALL(Cast), mask.times(repeatTime, isSetMask), dst, src, params,
                ascsim::lane_options(roundMode));
}

inline constexpr int32_t VDEQ_TENSOR_SIZE = ascsim::abi::kDequantLanes;

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes) {
    for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
      vdeqScale[i] = scales[i];
      vdeqOffset[i] = offsets[i];
      vdeqSignMode[i] = signModes[i];
    }
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale, ASCSIM_SITE) {
  ascsim::abi::set_dequant_scale(ascsim::element_bits(scale), true, site);
}

inline void SetDeqScale(float scale, int16_t offset, bool signMode, ASCSIM_SITE) {
  ascsim::abi::set_dequant_scale(ascsim::abi::dequant_word(scale, offset, signMode), false, site);
}

template <class T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& info, ASCSIM_SITE) {
  uint64_t words[VDEQ_TENSOR_SIZE];
  for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
    words[i] =
        ascsim::abi::dequant_word(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]);
  }
  ascsim::abi::set_dequant_table(vdeq.ref(), words, site);
}

#define ASCSIM_CAST_DEQUANT(Name)                                                                 \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count, ASCSIM_SITE) {   \
    ascsim::abi::cast_dequant(ASCSIM_CALL_AS(Name, CastDequant), ascsim::first_lanes(count),      \
                              ascsim::operand(dst), ascsim::operand(src), isVecDeq, halfBlock);   \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true> \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::LaneMask mask,          \
            int64_t repeatTime, const UnaryRepeatParams& params, ASCSIM_SITE) {                   \
    ascsim::abi::cast_dequant(                                                                    \
        ASCSIM_CALL_AS(Name, CastDequant), mask.times(repeatTime, isSetMask),                     \
        ascsim::operand(dst, ascsim::strides(params, 0)),                                         \
        ascsim::operand(src, ascsim::strides(params, 1)), isVecDeq, halfBlock);                   \
  }
ASCSIM_CAST_DEQUANT(CastDequant)
ASCSIM_CAST_DEQUANT(CastDeq)
#undef ASCSIM_CAST_DEQUANT

// Of one float: to half with CAST_ODD, or to int32_t.
template <class T, class U, RoundMode roundMode>
U Cast(T value) {
  static_assert(std::is_same_v<T, float> &&
                    (std::is_same_v<U, half> ? roundMode == RoundMode::CAST_ODD
                                             : std::is_same_v<U, int32_t> &&
                                                   roundMode >= RoundMode::CAST_RINT &&
                                                   roundMode <= RoundMode::CAST_ROUND),
                "a scalar Cast is float to half with CAST_ODD, or float to int32_t with CAST_RINT, "
                "CAST_FLOOR, CAST_CEIL or CAST_ROUND");
  U result;
  ascsim::abi::cast_scalar(&result, ascsim::type_of<U>(), value,
                           static_cast<ascsim::abi::CastMode>(roundMode));
  return result;
}
template <class T, class U, RoundMode roundMode>
U ScalarCast(T value) {
  return Cast<T, U, roundMode>(value);
}

}  // namespace AscendC
