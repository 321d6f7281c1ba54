// What a Reg:: call's template arguments say. sim/calls/reg/table.cpp has a row for each.
#pragma once

#include <cstdint>

#include "sim/abi/reg_modes.h"
#include "sim/isa/data_type.h"

namespace ascsim::abi::reg {

// A name that starts with Mask is the overload for mask registers.
// clang-format off
enum class Call : std::uint8_t {
  Abs, Neg, Relu, Exp, Ln, Log, Log2, Log10, Sqrt, Not, Truncate,
  Add, Sub, Mul, Div, Max, Min, Prelu, And, Or, Xor, ShiftLeft, ShiftRight, AbsSub, ExpSub,
  Adds, Muls, Maxs, Mins, LeakyRelu, ShiftLefts, ShiftRights,
  Axpy, MulAddDst, MulDstAdd, MulsCast, Cast, Compare, Compares,
  Mull, AddCarry, SubCarry, AddC, SubC,
  Select, Move, Duplicate, DuplicateLane, Arange,
  ReduceSum, ReduceMax, ReduceMin, BlockSum, BlockMax, BlockMin, PairReduceElem, Histograms,
  Interleave, DeInterleave, Pack, UnPack, Squeeze, Unsqueeze, GatherLanes,
  CreateMask, UpdateMask, MoveMask, MaskGenWithRegTensor,
  MaskNot, MaskAnd, MaskOr, MaskXor, MaskSelect, MaskMove,
  MaskInterleave, MaskDeInterleave, MaskPack, MaskUnPack,
  LoadAlign, LoadBlocks, LoadUnAlignPre, LoadUnAlign, Load, MaskLoad, Gather, GatherB,
  StoreAlign, StoreBlocks, StoreUnAlign, StoreUnAlignPost, Store, MaskStore, MaskStoreUnAlign,
  Scatter, LocalMemBar, ClearSpr,
};
// clang-format on

// What a RegTensor holds.
struct Element {
  DataType type = DataType::boolean;
  std::uint8_t size = 1;
  std::uint8_t registers = 1;  // of two, the first has each element's low half
  const char* name = nullptr;  // for DataType::other

  // The bytes that an element takes of each register, and the bits that it takes of a mask.
  constexpr int stride() const { return size >> (registers - 1); }
  constexpr int lanes() const { return 256 >> __builtin_ctz(stride()); }
};

// Bits of Form::option, for the calls that have several algorithms.
inline constexpr int kKeepsSubnormals = 1;
inline constexpr int kExact = 2;  // an algorithm that only float has

struct Form {
  Call call;
  Element result;
  Element source;
  std::int16_t option = 0;  // the call's own mode: a dist, pattern, part, comparison or rounding
  MaskMergeMode merge = MaskMergeMode::ZEROING;
  RegLayout layout = RegLayout::ZERO;
  SatMode saturation = SatMode::UNKNOWN;
  PostLiteral post = PostLiteral::POST_MODE_UPDATE;
  Element index = {};  // of a gather

  template <class Mode>
  constexpr Mode mode() const {
    return static_cast<Mode>(option);
  }
};

}  // namespace ascsim::abi::reg
