#include "sim/calls/vector/table.h"

#include <iterator>

#include "sim/calls/type_sets.h"

namespace ascsim::vector {
namespace {

using namespace type_sets;

#define ASCSIM_CALL(name) abi::VectorCall::name, #name
#define ASCSIM_OPCODES_CALL(opcode, unit, Name, forms, on_2201, on_3510) \
  {ASCSIM_CALL(Name), Opcode::opcode, on_2201, on_3510},

// clang-format off
constexpr CallRow kCallRows[] = {
    ASCSIM_OPCODE_TABLE(ASCSIM_SKIP_ROW, ASCSIM_OPCODES_CALL)

    // Call                       Opcode                   2201, then 3510
    {ASCSIM_CALL(Exp),            Opcode::exp,             kFloats, kFloats},
    {ASCSIM_CALL(Ln),             Opcode::ln,              kFloats, kFloats},
    {ASCSIM_CALL(Sqrt),           Opcode::sqrt,            kFloats, kFloats},
    {ASCSIM_CALL(Rsqrt),          Opcode::rsqrt,           kFloats, kFloats},
    {ASCSIM_CALL(Reciprocal),     Opcode::reciprocal,      kFloats, kFloats | kInt64},

    {ASCSIM_CALL(Div),            Opcode::div,             kFloats,
                                                           kFloats | kInt16 | kInt32 | kInt64},
    {ASCSIM_CALL(Mull),           Opcode::mul_wide,        kNone, kInt32},

    {ASCSIM_CALL(Adds),           Opcode::add,             kArithmetic, kWithScalar | kInt8},
    {ASCSIM_CALL(Subs),           Opcode::sub,             kNone, kWithScalar | kInt8},
    {ASCSIM_CALL(Muls),           Opcode::mul,             kArithmetic, kWithScalar},
    {ASCSIM_CALL(Divs),           Opcode::div,             kNone, kFloats | kInt64},
    {ASCSIM_CALL(Maxs),           Opcode::max,             kArithmetic, kWithScalar | kInt8},
    {ASCSIM_CALL(Mins),           Opcode::min,             kArithmetic, kWithScalar | kInt8},
    {ASCSIM_CALL(Ands),           Opcode::bit_and,         kNone, kInt16 | kInt64},
    {ASCSIM_CALL(Ors),            Opcode::bit_or,          kNone, kInt16 | kInt64},
    {ASCSIM_CALL(LeakyRelu),      Opcode::leaky_relu,      kFloats, kFloats},
    {ASCSIM_CALL(ShiftLeft),      Opcode::shift_left,      kInt16 | kInt32, kIntegers},
    {ASCSIM_CALL(ShiftRight),     Opcode::shift_right,     kInt16 | kInt32, kIntegers},

    {ASCSIM_CALL(AbsSub),         Opcode::abs_sub,         kNone, kFloats, "FusedAbsSub"},
    {ASCSIM_CALL(ExpSub),         Opcode::exp_sub,         kNone, TypeSet(f32), "FusedExpSub"},
    {ASCSIM_CALL(AddReluCast),    Opcode::add_relu,        kNone, kNone},
    {ASCSIM_CALL(SubReluCast),    Opcode::sub_relu,        kNone, kNone},
    {ASCSIM_CALL(MulCast),        Opcode::mul_cast,        kNone, kNone},
    {ASCSIM_CALL(MulsCast),       Opcode::mul_cast,        kNone, kNone, "FusedMulsCast"},
    {ASCSIM_CALL(AddDeqRelu),     Opcode::add_relu,        kNone, kNone},
    {ASCSIM_CALL(Axpy),           Opcode::axpy,            kFloats, kFloats | kBfloat | kInt64},
    {ASCSIM_CALL(MulAddDst),      Opcode::mul_add,         kFloats, kFloats | kInt64},
    {ASCSIM_CALL(FusedMulAdd),    Opcode::mul_add,         kFloats, kFloats | kBfloat | kInt64},
    {ASCSIM_CALL(MulAddRelu),     Opcode::mul_add_relu,    kFloats, kFloats | kInt64,
                                                           "FusedMulAddRelu"},

    {ASCSIM_CALL(Cast),           Opcode::cast,            kNone, kNone},
    {ASCSIM_CALL(CastDequant),    Opcode::cast,            kNone, kNone, "CastDeq"},
    {ASCSIM_CALL(Truncate),       Opcode::round,           kNone, kNone},

    {ASCSIM_CALL(Compare),        Opcode::compare,         kFloats | TypeSet(i32),
                                                           kNumbers | TypeSet(f64)},
    {ASCSIM_CALL(Compares),       Opcode::compare,         kFloats | TypeSet(i32),
                                                           kNumbers | TypeSet(f64), "CompareScalar"},
    {ASCSIM_CALL(Select),         Opcode::select,          kFloats, kNumbers},

    {ASCSIM_CALL(Duplicate),      Opcode::duplicate,       kWords,
                                                           kNumbers | kTinyFloats | TypeSet(boolean)},
    {ASCSIM_CALL(CreateVecIndex), Opcode::arange,          kArithmetic, kSigned},
    {ASCSIM_CALL(Brcb),           Opcode::broadcast_block, kWords, kNumbers},
    {ASCSIM_CALL(Copy),           Opcode::move,            kWords, kNumbers | kTinyFloats},

    {ASCSIM_CALL(ReducePairElem), Opcode::sum_pair,        kFloats, kFloats, "PairReduceSum"},
    {ASCSIM_CALL(ReduceDataBlock), Opcode::sum_block,      kFloats, kFloats,
                                   "BlockReduceSum, BlockReduceMax, BlockReduceMin"},
    {ASCSIM_CALL(ReduceRepeat),   Opcode::sum_vector,      kFloats, kFloats | kInt16 | kInt32,
                                  "WholeReduceSum, WholeReduceMax, WholeReduceMin, RepeatReduceSum"},
    {ASCSIM_CALL(ReduceSum),      Opcode::sum_vector,      kFloats, kFloats | kInt64},
    {ASCSIM_CALL(ReduceMax),      Opcode::max_vector,      kFloats,
                                                           kFloats | kInt16 | kInt32 | kInt64},
    {ASCSIM_CALL(ReduceMin),      Opcode::min_vector,      kFloats,
                                                           kFloats | kInt16 | kInt32 | kInt64},

    {ASCSIM_CALL(Gather),         Opcode::gather,          kWords, kNumbers},
    {ASCSIM_CALL(Gatherb),        Opcode::gather_block,    TypeSet(u16, u32), kNumbers},
    {ASCSIM_CALL(GatherMask),     Opcode::gather_mask,     kWords, kWords | kInt8},
    {ASCSIM_CALL(Scatter),        Opcode::scatter,         kNone, kNumbers},
    {ASCSIM_CALL(Interleave),     Opcode::interleave,      kNone, kNumbers},
    {ASCSIM_CALL(DeInterleave),   Opcode::deinterleave,    kNone, kNumbers},
    {ASCSIM_CALL(Transpose),      Opcode::transpose,       kFloats | kInt8 | kInt16 | kInt32,
                                                           kWords | kInt8 | kTinyFloats},
    {ASCSIM_CALL(TransDataTo5HD), Opcode::transpose,       kFloats | kInt8 | kInt16 | kInt32,
                                                           kWords | kInt8},

    {ASCSIM_CALL(Sort32),         Opcode::sort32,          kFloats, kFloats},
    {ASCSIM_CALL(MrgSort),        Opcode::merge_sort,      kFloats, kFloats},

    // The opcode of a high-level call is the one that takes most of its time.
    {ASCSIM_CALL(Sort),           Opcode::merge_sort,      kFloats, kFloats},
    {ASCSIM_CALL(Concat),         Opcode::move,            kFloats, kFloats},
    {ASCSIM_CALL(Extract),        Opcode::gather_pattern,  kFloats, kFloats},
    {ASCSIM_CALL(Broadcast),      Opcode::move,            kFloats | kInt8,
                                                           kNumbers | kTinyFloats | TypeSet(boolean),
                                                           "BroadCast"},
    {ASCSIM_CALL(Sigmoid),        Opcode::exp,             kFloats, kFloats},
    {ASCSIM_CALL(SoftMax),        Opcode::exp,             kFloats, kFloats},
    {ASCSIM_CALL(RmsNorm),        Opcode::mul,             kFloats, kFloats},
    {ASCSIM_CALL(Sum),            Opcode::sum_vector,      kFloats, kFloats},
    {ASCSIM_CALL(Floor),          Opcode::round,           kFloats, kFloats},
    {ASCSIM_CALL(Ceil),           Opcode::round,           kFloats, kFloats},
    {ASCSIM_CALL(Round),          Opcode::round,           kFloats, kFloats},
    {ASCSIM_CALL(Rint),           Opcode::round,           kNone, kFloats},
    {ASCSIM_CALL(Trunc),          Opcode::round,           kFloats, kFloats},
    {ASCSIM_CALL(Frac),           Opcode::round,           kFloats, kFloats},
};
// clang-format on

#undef ASCSIM_CALL
#undef ASCSIM_OPCODES_CALL

constexpr bool rows_follow_calls() {
  for (std::size_t i = 0; i < std::size(kCallRows); ++i) {
    if (static_cast<std::size_t>(kCallRows[i].id) != i) return false;
  }
  return true;
}
static_assert(rows_follow_calls(), "the rows are in the order of abi::VectorCall");

}  // namespace

std::span<const CallRow> call_rows() { return kCallRows; }

const CallRow& row_of(abi::VectorCall id) { return kCallRows[static_cast<int>(id)]; }

}  // namespace ascsim::vector
