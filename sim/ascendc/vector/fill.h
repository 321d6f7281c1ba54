// Fills, and the masked copy within UB.
#pragma once

#include "sim/ascendc/vector/operands.h"

namespace AscendC {

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const ascsim::Exactly<T>& scalarValue, int64_t count,
               ASCSIM_SITE) {
  ascsim::abi::elementwise(ASCSIM_CALL(Duplicate), ascsim::first_lanes(count, isSetMask),
                           ascsim::operand(dst), ascsim::scalar_operand(scalarValue));
}

// Copies the first element of `src`.
template <class T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, ASCSIM_SITE) {
  ascsim::abi::elementwise(ASCSIM_CALL(Duplicate), ascsim::first_lanes(count), ascsim::operand(dst),
                           {ascsim::abi::Operand::Kind::element, src.ref()});
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const ascsim::Exactly<T>& scalarValue,
               ascsim::LaneMask mask, int64_t repeatTime, int64_t dstBlockStride,
               int64_t dstRepeatStride, ASCSIM_SITE) {
  ascsim::abi::elementwise(ASCSIM_CALL(Duplicate), mask.times(repeatTime, isSetMask),
                           ascsim::operand(dst, {dstBlockStride, dstRepeatStride, 16, 8}),
                           ascsim::scalar_operand(scalarValue));
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const ascsim::Exactly<T>& firstValue, int64_t count,
                    ASCSIM_SITE) {
  ascsim::abi::create_index(ASCSIM_CALL(CreateVecIndex), ascsim::first_lanes(count),
                            ascsim::operand(dst), ascsim::element_bits(firstValue));
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const ascsim::Exactly<T>& firstValue,
                    ascsim::LaneMask mask, int64_t repeatTime, int64_t dstBlkStride,
                    int64_t dstRepStride, ASCSIM_SITE) {
  ascsim::abi::create_index(ASCSIM_CALL(CreateVecIndex), mask.times(repeatTime),
                            ascsim::operand(dst, {dstBlkStride, dstRepStride, 16, 8}),
                            ascsim::element_bits(firstValue));
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeatTime,
          const BrcbRepeatParams& params, ASCSIM_SITE) {
  ascsim::abi::broadcast_blocks(ASCSIM_CALL(Brcb), ascsim::operand(dst, ascsim::strides(params)),
                                src.ref(), repeatTime);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, ASCSIM_SITE) {
  ascsim::abi::copy_lanes(ASCSIM_CALL(Copy), ascsim::first_lanes(count), ascsim::operand(dst),
                          ascsim::operand(src));
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::LaneMask mask,
          int64_t repeatTime, const CopyRepeatParams& params, ASCSIM_SITE) {
  ascsim::abi::copy_lanes(ASCSIM_CALL(Copy), mask.times(repeatTime, isSetMask),
                          ascsim::operand(dst, ascsim::strides(params, 0)),
                          ascsim::operand(src, ascsim::strides(params, 1)));
}

}  // namespace AscendC
