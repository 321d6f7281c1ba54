// DropOut, and Select with a mask of whole elements.
#pragma once

#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/formulas/filters.h"

namespace ascsim::library {

struct MaskedShape {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

}  // namespace ascsim::library

namespace AscendC {

struct DropOutShapeInfo : ascsim::library::MaskedShape {};
struct SelectWithBytesMaskShapeInfo : ascsim::library::MaskedShape {};

}  // namespace AscendC

namespace ascsim::library {

// One row for all, if the mask has no padding.
inline Area masked_area(const CallSteps& steps, const MaskedShape& shape, DataType type,
                        DataType mask_type, int64_t lanes_per_element = 1) {
  const int64_t lanes = shape.maskLastAxis * lanes_per_element;
  if (lanes == shape.srcLastAxis) return {1, int64_t{shape.firstAxis} * shape.srcLastAxis};
  steps.require(lanes > shape.srcLastAxis, "a mask whose rows cover those of src");
  if (shape.firstAxis > 1) {
    steps.require_padded(shape.srcLastAxis, type);
    steps.require_padded(shape.maskLastAxis, mask_type);
  }
  return {shape.firstAxis, shape.srcLastAxis};
}

template <class T, class U>
void select_by_bytes(const LibraryCall& call, Ub<T> dst, Ub<T> src, Ub<U> mask, T number,
                     bool where_clear, const MaskedShape& shape) {
  CallSteps steps(call, type_of<T>(), on_both(kFloats));
  abi::require_type(call, type_of<U>(),
                    on_both(kInt8s | kInt16s | kInt32s | TypeSet(DataType::boolean)));
  Formula formula(masked_area(steps, shape, type_of<T>(), type_of<U>()));
  record_byte_select(formula, matrix("dst", dst, shape.srcLastAxis),
                     matrix("src", src, shape.srcLastAxis),
                     matrix("mask", mask, shape.maskLastAxis), number, where_clear);
  evaluate(steps, formula, InPlace::allowed);
}

// Modes 1 and 2 have a byte for each lane, and 3 and 4 a bit, lowest first. 0 goes by the shape.
template <class T>
void drop_out(const LibraryCall& call, uint32_t mode, Ub<T> dst, Ub<T> src, Ub<uint8_t> mask,
              float kept_share, const MaskedShape& shape) {
  constexpr DataType kType = type_of<T>();
  CallSteps steps(call, kType, {kFloats, kAllFloats});
  steps.in_range("dropOutMode", mode, 0, 4);
  steps.require(kept_share > 0 && kept_share <= 1, "a keepProb above 0 and at most 1");
  const bool by_bits = mode == 0 ? shape.maskLastAxis < shape.srcLastAxis : mode >= 3;
  const Area area = masked_area(steps, shape, kType, DataType::u8, by_bits ? 8 : 1);
  if (!by_bits) {
    Formula formula(area);
    record_drop_out(formula, matrix("dst", dst, shape.srcLastAxis),
                    matrix("src", src, shape.srcLastAxis), matrix("mask", mask, shape.maskLastAxis),
                    1 / kept_share);
    return evaluate(steps, formula, InPlace::allowed);
  }
  // The zero goes through the compare register, which leaves the top of UB alone.
  const LocalRef zero = retyped(steps.take(kBlockBytes), kType);
  steps.fill({zero}, 0, {1, elements_in<T>(kBlockBytes)});
  steps.begin();
  abi::set_compare_register(zero, call.site);
  for (int64_t row = 0; row < area.rows; ++row) {
    const LocalRef bits = mask[row * shape.maskLastAxis].ref();
    abi::select(steps.basic(VectorCall::Select), CallSteps::first(area.columns),
                operand(dst[row * area.columns]), &bits, operand(src[row * area.columns]), {},
                abi::SelectMode::tensor_scalar);
  }
  steps.lanewise(VectorCall::Muls, {dst.ref()}, {dst.ref()},
                 scalar_view(kType, element_bits(T(1 / kept_share))),
                 {1, area.rows * area.columns});
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_DEFINE_BOTH(DropOut, (class T, bool isInitBitMode = false, uint32_t dropOutMode = 0),
  (Ub<T> dst, Ub<T> src, Ub<uint8_t> mask), (float keepProb, const DropOutShapeInfo& info),
  drop_out(call, dropOutMode, dst, src, mask, keepProb, info))

// The first source is taken where the mask is 0.
#define ASCSIM_SELECT(Name)                                                                        \
  ASCSIM_DEFINE_SCRATCH(Name, (class T, class U, bool isReuseMask = true),                         \
    (Ub<T> dst, Ub<T> src0, Exactly<T> src1, Ub<U> mask),                                          \
    (const SelectWithBytesMaskShapeInfo& info),                                                    \
    select_by_bytes(call, dst, src0, mask, src1, false, info))                                     \
  ASCSIM_DEFINE_SCRATCH(Name, (class T, class U, bool isReuseMask = true),                         \
    (Ub<T> dst, Exactly<T> src0, Ub<T> src1, Ub<U> mask),                                          \
    (const SelectWithBytesMaskShapeInfo& info),                                                    \
    select_by_bytes(call, dst, src1, mask, src0, true, info))
ASCSIM_SELECT(Select)
ASCSIM_SELECT(SelectWithBytesMask)
#undef ASCSIM_SELECT
// clang-format on
