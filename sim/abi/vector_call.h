// The memory-based vector calls. sim/calls/vector/table.cpp has a row for each.
#pragma once

#include <cstdint>

#include "sim/isa/site.h"

namespace ascsim::abi {

// clang-format off
enum class VectorCall : std::uint8_t {
  Abs, Neg, Relu, Exp, Ln, Sqrt, Rsqrt, Reciprocal, Not,
  Add, Sub, Mul, Div, Max, Min, And, Or, Prelu, Mull,
  Adds, Subs, Muls, Divs, Maxs, Mins, Ands, Ors, LeakyRelu, ShiftLeft, ShiftRight,
  AbsSub, ExpSub, AddRelu, SubRelu, AddReluCast, SubReluCast, MulCast, MulsCast, AddDeqRelu,
  Axpy, MulAddDst, FusedMulAdd, MulAddRelu,
  Cast, CastDequant, Truncate,
  Compare, Compares, Select,
  Duplicate, CreateVecIndex, Brcb, Copy,
  ReducePairElem, ReduceDataBlock, ReduceRepeat, ReduceSum, ReduceMax, ReduceMin,
  Gather, Gatherb, GatherMask, Scatter, Interleave, DeInterleave, Transpose, TransDataTo5HD,
  Sort32, MrgSort,
  // The high-level calls, which are sequences of those above.
  Sort, Concat, Extract, Broadcast, Sigmoid, SoftMax, RmsNorm, Sum,
  Floor, Ceil, Round, Rint, Trunc, Frac,
};
// clang-format on

// One use of a call in a kernel.
struct Call {
  VectorCall id;
  const char* name;  // as the kernel spells it
  Site site;
};

}  // namespace ascsim::abi
