// The memory-based vector calls. sim/calls/vector/table.cpp has a row for each.
#pragma once

#include <cstdint>

#include "sim/isa/opcode_table.h"
#include "sim/isa/site.h"

namespace ascsim::abi {

#define ASCSIM_CALL_ID(opcode, unit, Name, ...) Name,
// clang-format off
enum class VectorCall : std::uint8_t {
  ASCSIM_OPCODE_TABLE(ASCSIM_SKIP_ROW, ASCSIM_CALL_ID)
  Exp, Ln, Sqrt, Rsqrt, Reciprocal, Div, Mull,
  Adds, Subs, Muls, Divs, Maxs, Mins, Ands, Ors, LeakyRelu, ShiftLeft, ShiftRight,
  AbsSub, ExpSub, AddReluCast, SubReluCast, MulCast, MulsCast, AddDeqRelu,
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
#undef ASCSIM_CALL_ID

// One use of a call in a kernel.
struct Call {
  VectorCall id;
  const char* name;  // as the kernel spells it
  Site site;
};

}  // namespace ascsim::abi
