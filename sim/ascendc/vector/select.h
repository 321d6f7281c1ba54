// Compare, which gives a bit for each lane, and Select, which reads such bits.
#pragma once

#include "sim/ascendc/vector/operands.h"

namespace ascsim {

template <class U>
void compare(const abi::Call& call, const abi::Extent& extent, const AscendC::LocalTensor<U>& dst,
             const OperandPair& pair, AscendC::CMPMODE mode) {
  abi::compare(call, extent, &dst.ref(), pair.left, pair.right, static_cast<Comparison>(mode));
}

template <class T>
void select(const abi::Extent& extent, const AscendC::LocalTensor<T>& dst, abi::Strides dst_strides,
            const abi::LocalRef* choices, const OperandPair& pair, AscendC::SELMODE mode,
            Site site) {
  abi::select(ASCSIM_CALL(Select), extent, operand(dst, dst_strides), choices, pair.left,
              pair.right, static_cast<abi::SelectMode>(mode));
}

// Of two tensors, one stands for a scalar only in the mode that takes a scalar.
inline int selected_element(AscendC::SELMODE mode, const AscendC::BinaryConfig& config) {
  const bool flexible = __NPU_ARCH__ == 3510 && mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  return flexible ? config.scalarTensorIndex : -1;
}

template <class Left, class Right>
OperandPair strided_pair(const Left& left, const Right& right, int element_at,
                         const AscendC::BinaryRepeatParams& params) {
  return operand_pair(left, right, element_at, strides(params, 1), strides(params, 2));
}

}  // namespace ascsim

namespace AscendC {

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, int64_t count, ASCSIM_SITE) {
  ascsim::compare(ASCSIM_CALL(Compare), ascsim::first_lanes(count), dst,
                  ascsim::operand_pair(src0, src1, -1), cmpMode);
}

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, ascsim::LaneMask mask, int64_t repeatTime,
             const BinaryRepeatParams& params, ASCSIM_SITE) {
  ascsim::compare(ASCSIM_CALL(Compare), mask.times(repeatTime, isSetMask), dst,
                  ascsim::strided_pair(src0, src1, -1, params), cmpMode);
}

// One repeat, into the compare register.
template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             ascsim::LaneMask mask, const BinaryRepeatParams& params, ASCSIM_SITE) {
  const ascsim::OperandPair pair = ascsim::strided_pair(src0, src1, -1, params);
  ascsim::abi::compare(ASCSIM_CALL(Compare), mask.times(1, isSetMask), nullptr, pair.left,
                       pair.right, static_cast<ascsim::Comparison>(cmpMode));
}

#define ASCSIM_COMPARES(Name)                                                                     \
  template <class T = BinaryDefaultType, class U = BinaryDefaultType, bool isSetMask = true,      \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class Left, class Right> \
  void Name(const LocalTensor<D>& dst, const Left& src0, const Right& src1, CMPMODE cmpMode,      \
            int64_t count, ASCSIM_SITE) {                                                         \
    ascsim::compare(ASCSIM_CALL_AS(Name, Compares), ascsim::first_lanes(count), dst,              \
                    ascsim::operand_pair(src0, src1, ASCSIM_VALUE_OF(config).scalarTensorIndex),  \
                    cmpMode);                                                                     \
  }                                                                                               \
  template <class T = BinaryDefaultType, class U = BinaryDefaultType, bool isSetMask = true,      \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class Left, class Right> \
  void Name(const LocalTensor<D>& dst, const Left& src0, const Right& src1, CMPMODE cmpMode,      \
            ascsim::LaneMask mask, int64_t repeatTime, const UnaryRepeatParams& params,           \
            ASCSIM_SITE) {                                                                        \
    const ascsim::abi::Strides strides = ascsim::strides(params, 1);                              \
    ascsim::compare(ASCSIM_CALL_AS(Name, Compares), mask.times(repeatTime, isSetMask), dst,       \
                    ascsim::operand_pair(src0, src1, ASCSIM_VALUE_OF(config).scalarTensorIndex,   \
                                         strides, strides),                                       \
                    cmpMode);                                                                     \
  }
ASCSIM_COMPARES(Compares)
ASCSIM_COMPARES(CompareScalar)
#undef ASCSIM_COMPARES

template <class T = BinaryDefaultType, class U = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class M, class Left,
          class Right>
void Select(const LocalTensor<D>& dst, const LocalTensor<M>& selMask, const Left& src0,
            const Right& src1, SELMODE selMode, int64_t count, ASCSIM_SITE) {
  static_assert(std::is_same_v<D, ascsim::ElementOf<Left, Right>>, "the operands differ in type");
  ascsim::select(
      ascsim::first_lanes(count), dst, {}, &selMask.ref(),
      ascsim::operand_pair(src0, src1, ascsim::selected_element(selMode, ASCSIM_VALUE_OF(config))),
      selMode, site);
}

template <class T = BinaryDefaultType, class U = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class M, class Left,
          class Right>
void Select(const LocalTensor<D>& dst, const LocalTensor<M>& selMask, const Left& src0,
            const Right& src1, SELMODE selMode, ascsim::LaneMask mask, int64_t repeatTime,
            const BinaryRepeatParams& params, ASCSIM_SITE) {
  static_assert(std::is_same_v<D, ascsim::ElementOf<Left, Right>>, "the operands differ in type");
  ascsim::select(
      mask.times(repeatTime, isSetMask), dst, ascsim::strides(params, 0), &selMask.ref(),
      ascsim::strided_pair(src0, src1, ascsim::selected_element(selMode, ASCSIM_VALUE_OF(config)),
                           params),
      selMode, site);
}

// The scalar is in the compare register.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            int64_t repeatTime, const BinaryRepeatParams& params, ASCSIM_SITE) {
  ascsim::select(ascsim::LaneMask(0).times(repeatTime, false), dst, ascsim::strides(params, 0),
                 &selMask.ref(), {ascsim::operand(src0, ascsim::strides(params, 1)), {}},
                 SELMODE::VSEL_TENSOR_SCALAR_MODE, site);
}

// The bits, or their address, are in the compare register.
template <class T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            int64_t repeatTime, const BinaryRepeatParams& params, ASCSIM_SITE) {
  ascsim::select(ascsim::LaneMask(0).times(repeatTime, false), dst, ascsim::strides(params, 0),
                 nullptr, ascsim::strided_pair(src0, src1, -1, params), selMode, site);
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src, ASCSIM_SITE) {
  ascsim::abi::set_compare_register(src.ref(), site);
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, ASCSIM_SITE) {
  ascsim::abi::get_compare_register(dst.ref(), site);
}

}  // namespace AscendC
