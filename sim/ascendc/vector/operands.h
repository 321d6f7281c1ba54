// Turns the arguments of a vector call into what the runtime takes.
#pragma once

#include <type_traits>

#include "sim/abi/vector.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/vector/modes.h"
#include "sim/ascendc/vector/params.h"

// The call `Id`, spelled `Name`, at the enclosing function's `site`.
#define ASCSIM_CALL_AS(Name, Id) \
  ::ascsim::abi::Call { ::ascsim::abi::VectorCall::Id, #Name, site }
#define ASCSIM_CALL(Name) ASCSIM_CALL_AS(Name, Name)

namespace ascsim {

// A mask argument: a number of lanes, or an array of bits. One overload then serves both forms.
class LaneMask {
 public:
  template <class Count, std::enable_if_t<std::is_convertible_v<Count, int64_t>, int> = 0>
  LaneMask(Count lanes) : lanes_(static_cast<int64_t>(lanes)) {}
  LaneMask(const uint64_t* bits) : bits_(bits) {}

  abi::Extent times(int64_t repeats, bool sets_mask = true) const {
    return {abi::Extent::Form::repeat, sets_mask, lanes_, bits_, repeats};
  }

 private:
  int64_t lanes_ = 0;
  const uint64_t* bits_ = nullptr;
};

inline abi::Extent first_lanes(int64_t count, bool sets_mask = true) {
  return {abi::Extent::Form::count, sets_mask, count};
}

// Keeps an argument out of template deduction.
template <class T>
using Exactly = typename std::enable_if<true, T>::type;

template <class T>
abi::Operand operand(const AscendC::LocalTensor<T>& tensor, abi::Strides strides = {}) {
  return {abi::Operand::Kind::tensor, tensor.ref(), strides};
}

template <class T>
abi::Operand scalar_operand(const T& value) {
  abi::Operand scalar{abi::Operand::Kind::scalar};
  scalar.ref.type = type_of<T>();
  scalar.value = element_bits(value);
  return scalar;
}

// ---- Strides. `which` is 0 for the destination, and then counts the sources.

template <int N, class Block, class Repeat>
abi::Strides strides_from(const abi::Given<N>& given, int which, const Block& block,
                          const Repeat& repeat) {
  return {given.meant(which, block), given.meant(N / 2 + which, repeat), 8 * sizeof(Block),
          8 * sizeof(Repeat)};
}

inline abi::Strides strides(const AscendC::UnaryRepeatParams& params, int which) {
  return strides_from(params.given, which, which == 0 ? params.dstBlkStride : params.srcBlkStride,
                      which == 0 ? params.dstRepStride : params.srcRepStride);
}

inline abi::Strides strides(const AscendC::BinaryRepeatParams& params, int which) {
  const uint8_t* block[] = {&params.dstBlkStride, &params.src0BlkStride, &params.src1BlkStride};
  const uint8_t* repeat[] = {&params.dstRepStride, &params.src0RepStride, &params.src1RepStride};
  return strides_from(params.given, which, *block[which], *repeat[which]);
}

inline abi::Strides strides(const AscendC::CopyRepeatParams& params, int which) {
  abi::Strides found =
      strides_from(params.given, which, which == 0 ? params.dstStride : params.srcStride,
                   which == 0 ? params.dstRepeatSize : params.srcRepeatSize);
  found.repeat_bits = 12;
  return found;
}

template <class Stride>
abi::Strides strides(const ResultStrides<Stride>& params) {
  return strides_from(params.given, 0, params.dstBlkStride, params.dstRepStride);
}

// ---- A tensor and a scalar, in either order. The scalar may be a tensor's first element.

template <class T>
inline constexpr bool kIsLocalTensor = false;
template <class T>
inline constexpr bool kIsLocalTensor<AscendC::LocalTensor<T>> = true;

struct OperandPair {
  abi::Operand left;
  abi::Operand right;
};

// The element type of whichever is a tensor.
template <class Left, class Right>
using ElementOf = typename std::conditional_t<kIsLocalTensor<Left>, Left, Right>::PrimType;

template <class T, class Argument>
abi::Operand either_operand(const Argument& argument, bool as_element, abi::Strides strides) {
  if constexpr (kIsLocalTensor<Argument>) {
    static_assert(sizeof(typename Argument::PrimType) == sizeof(T), "the operands differ in type");
    return {as_element ? abi::Operand::Kind::element : abi::Operand::Kind::tensor, argument.ref(),
            strides};
  } else {
    return scalar_operand(static_cast<T>(argument));
  }
}

// Of two tensors, the one at `element_at` stands for a scalar; -1 is for neither.
template <class Left, class Right>
OperandPair operand_pair(const Left& left, const Right& right, int element_at,
                         abi::Strides left_strides = {}, abi::Strides right_strides = {}) {
  using T = ElementOf<Left, Right>;
  constexpr bool kBoth = kIsLocalTensor<Left> && kIsLocalTensor<Right>;
  return {either_operand<T>(left, kBoth && element_at == 0, left_strides),
          either_operand<T>(right, kBoth && element_at == 1, right_strides)};
}

// ---- Lane-wise calls.

template <class Algo>
abi::LaneOptions lane_options(const AlgoConfig<Algo>& config) {
  const bool configured = config.algo != Algo::INTRINSIC;
  return {abi::CastMode::none, configured, keeps_subnormals(config.algo), false,
          configured && config.algo != Algo::PRECISION_1ULP_FTZ_TRUE &&
              config.algo != Algo::PRECISION_1ULP_FTZ_FALSE};
}

inline abi::LaneOptions lane_options(AscendC::RoundMode mode) {
  return {static_cast<abi::CastMode>(mode)};
}

template <class T, class U>
void unary(const abi::Call& call, const abi::Extent& extent, const AscendC::LocalTensor<T>& dst,
           const AscendC::LocalTensor<U>& src, const AscendC::UnaryRepeatParams& params = {},
           abi::LaneOptions options = {}) {
  abi::elementwise(call, extent, operand(dst, strides(params, 0)), operand(src, strides(params, 1)),
                   {}, options);
}

template <class T, class U>
void binary(const abi::Call& call, const abi::Extent& extent, const AscendC::LocalTensor<T>& dst,
            const AscendC::LocalTensor<U>& src0, const AscendC::LocalTensor<U>& src1,
            const AscendC::BinaryRepeatParams& params = {}, abi::LaneOptions options = {}) {
  abi::elementwise(call, extent, operand(dst, strides(params, 0)),
                   operand(src0, strides(params, 1)), operand(src1, strides(params, 2)), options);
}

template <class T, class Left, class Right>
void with_scalar(const abi::Call& call, const abi::Extent& extent,
                 const AscendC::LocalTensor<T>& dst, const Left& left, const Right& right,
                 int element_at, const AscendC::UnaryRepeatParams& params = {},
                 abi::LaneOptions options = {}) {
  const OperandPair pair =
      operand_pair(left, right, element_at, strides(params, 1), strides(params, 1));
  abi::elementwise(call, extent, operand(dst, strides(params, 0)), pair.left, pair.right, options);
}

}  // namespace ascsim
