// The registers of a vector function (3510), and how a call's template arguments become a Form.
#pragma once

#include "sim/abi/reg.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/types.h"
#include "sim/ascendc/vector/modes.h"

// Inlined, a call touches only the caller's locals, which the hooks on pointer accesses leave out.
#define ASCSIM_REG_CALL [[gnu::always_inline]] inline

namespace AscendC {
namespace Reg {

using AscendC::ReduceType;
using ascsim::abi::reg::DataCopyMode;
using ascsim::abi::reg::GatherMaskMode;
using ascsim::abi::reg::HighLowPart;
using ascsim::abi::reg::HistogramsBinType;
using ascsim::abi::reg::HistogramsType;
using ascsim::abi::reg::IndexOrder;
using ascsim::abi::reg::LoadDist;
using ascsim::abi::reg::MaskDist;
using ascsim::abi::reg::MaskMergeMode;
using ascsim::abi::reg::MaskPattern;
using ascsim::abi::reg::MemType;
using ascsim::abi::reg::PairReduce;
using ascsim::abi::reg::PostLiteral;
using ascsim::abi::reg::RegLayout;
using ascsim::abi::reg::SatMode;
using ascsim::abi::reg::StoreDist;

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  static_assert(regTrait.REG_NUM == 1 || sizeof(T) == 8 || std::is_same_v<T, complex32>,
                "RegTraitNumTwo is for 64-bit types and complex32");
  using ActualT = T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  ASCSIM_REG_CALL RegTensor() {}  // so that `RegTensor<T> r{}` does not clear 500 bytes

  mutable ascsim::abi::reg::Register reg[REG_NUM];
};

struct MaskReg {
  ASCSIM_REG_CALL MaskReg() {}

  mutable ascsim::abi::reg::Register reg[1];
};

struct UnalignReg {
  ascsim::abi::reg::Unaligned state;
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
  int64_t offset = 0;  // in bytes
};

template <class T>
ASCSIM_REG_CALL AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0,
                                      uint32_t stride1 = 0, uint16_t index2 = 0,
                                      uint32_t stride2 = 0, uint16_t index3 = 0,
                                      uint32_t stride3 = 0) {
  const uint32_t elements =
      index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {static_cast<int32_t>(elements) * int64_t{sizeof(T)}};
}

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

namespace ascsim::reg {

using namespace abi::reg;

inline constexpr AscendC::Reg::CastTrait kDefaultCast{
    RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING, AscendC::RoundMode::CAST_RINT};

template <class T>
constexpr Element element_of(int registers = 1) {
  const char* name = nullptr;
  if constexpr (std::is_same_v<T, hifloat8_t>) name = "hifloat8_t";
  if constexpr (std::is_same_v<T, fp8_e8m0_t>) name = "fp8_e8m0_t";
  if constexpr (std::is_same_v<T, complex32>) name = "complex32";
  if constexpr (std::is_same_v<T, complex64>) name = "complex64";
  return {type_of<T>(), sizeof(T), static_cast<std::uint8_t>(registers), name};
}

// The element of a RegTensor. `Stated` is the type that the call or its pointer names, if any.
template <class Stated, class Tensor>
constexpr Element held() {
  using T = typename Tensor::ActualT;
  static_assert(std::is_same_v<Stated, AscendC::Reg::DefaultType> ||
                    std::is_same_v<std::remove_cv_t<Stated>, std::remove_cv_t<T>>,
                "the call's type, or its pointer's, must be that of the RegTensor");
  return element_of<T>(Tensor::REG_NUM);
}

template <class Option = int>
constexpr Form form_of(Call call, Element result, Element source, Option option = {},
                       MaskMergeMode merge = MaskMergeMode::ZEROING,
                       RegLayout layout = RegLayout::ZERO, SatMode saturation = SatMode::UNKNOWN) {
  return {call, result, source, static_cast<std::int16_t>(option), merge, layout, saturation};
}

constexpr Form indexed(Form form, Element index) {
  form.index = index;
  return form;
}

// For a call whose operands are all of one kind.
template <Call call, class T, class Tensor, auto option = 0,
          MaskMergeMode merge = MaskMergeMode::ZEROING,
          PostLiteral post = PostLiteral::POST_MODE_UPDATE>
inline constexpr Form kForm{call,  held<T, Tensor>(), held<T, Tensor>(), static_cast<int>(option),
                            merge, RegLayout::ZERO,   SatMode::UNKNOWN,  post};

template <Call call, class T, class Tensor, PostLiteral post, auto option = 0>
inline constexpr const Form& kPostForm =
    kForm<call, T, Tensor, option, MaskMergeMode::ZEROING, post>;

// For a call that has no RegTensor.
template <Call call, class T = bool, auto option = 0,
          PostLiteral post = PostLiteral::POST_MODE_UPDATE>
inline constexpr const Form& kPlainForm =
    kForm<call, T, AscendC::Reg::RegTensor<T>, option, MaskMergeMode::ZEROING, post>;

template <class Tensor, class Scalar>
ASCSIM_REG_CALL std::uint64_t scalar_for(Scalar value) {
  const auto element = static_cast<typename Tensor::ActualT>(value);
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &element, sizeof element);
  return bits;
}

template <class T>
ASCSIM_REG_CALL T* plus_bytes(T* pointer, std::int64_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) + bytes);
}

// Where a block-strided access starts: at `pointer`, which then moves on, or `blocks` past it.
template <PostLiteral post, class T>
ASCSIM_REG_CALL T* step_blocks(T*& pointer, std::int32_t blocks) {
  T* const before = pointer;
  T* const after = plus_bytes(pointer, std::int64_t{32} * blocks);
  if constexpr (post == PostLiteral::POST_MODE_NORMAL) return after;
  pointer = after;
  return before;
}

}  // namespace ascsim::reg
