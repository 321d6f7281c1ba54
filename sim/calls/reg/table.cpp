#include "sim/calls/reg/table.h"

#include <algorithm>
#include <array>

#include "sim/calls/type_sets.h"

namespace ascsim::vf {
namespace {

using namespace type_sets;

constexpr TypeSet kBool(boolean);
constexpr TypeSet kAllFloats = kFloats | kBfloat;
constexpr TypeSet kShortProducts = kInt16 | kInt32 | kFloats;
constexpr TypeSet kProducts = kShortProducts | kInt64;
constexpr TypeSet kShort = kWords | kInt8 | kTinyFloats | TypeSet(boolean, i4, other);
constexpr TypeSet kAny = kShort | kInt64;
constexpr bool kMerges = true;

}  // namespace

#define OVERLOAD(id, name) Call::id, "Reg::" #name
#define CALL(name) OVERLOAD(name, name)

// clang-format off
constexpr RegisterCallRow kCallRows[] = {
    {CALL(Abs),                  Opcode::abs,           kSigned},
    {CALL(Neg),                  Opcode::neg,           kSigned},
    {CALL(Relu),                 Opcode::relu,          kFloats | TypeSet(i32, i64)},
    {CALL(Exp),                  Opcode::exp,           kFloats},
    {CALL(Ln),                   Opcode::ln,            kFloats},
    {CALL(Log),                  Opcode::ln,            kFloats},
    {CALL(Log2),                 Opcode::log2,          kFloats},
    {CALL(Log10),                Opcode::log10,         kFloats},
    {CALL(Sqrt),                 Opcode::sqrt,          kFloats},
    {CALL(Not),                  Opcode::bit_not,       kIntegers | kFloats},
    {CALL(Truncate),             Opcode::round,         kAllFloats},
    {CALL(Add),                  Opcode::add,           kNumbers, "", kMerges},
    {CALL(Sub),                  Opcode::sub,           kNumbers},
    {CALL(Mul),                  Opcode::mul,           kWords | kInt64},
    {CALL(Div),                  Opcode::div,           kProducts},
    {CALL(Max),                  Opcode::max,           kNumbers, "", kMerges},
    {CALL(Min),                  Opcode::min,           kNumbers, "", kMerges},
    {CALL(Prelu),                Opcode::leaky_relu,    kFloats},
    {CALL(And),                  Opcode::bit_and,       kIntegers | kBool},
    {CALL(Or),                   Opcode::bit_or,        kIntegers | kBool},
    {CALL(Xor),                  Opcode::bit_xor,       kIntegers | kBool},
    {CALL(ShiftLeft),            Opcode::shift_left,    kIntegers},
    {CALL(ShiftRight),           Opcode::shift_right,   kIntegers},
    {CALL(AbsSub),               Opcode::abs_sub,       kFloats | TypeSet(i64), "FusedAbsSub"},
    {CALL(ExpSub),               Opcode::exp_sub,       TypeSet(f32), "FusedExpSub"},
    {CALL(Adds),                 Opcode::add,           kNumbers},
    {CALL(Muls),                 Opcode::mul,           kProducts},
    {CALL(Maxs),                 Opcode::max,           kNumbers},
    {CALL(Mins),                 Opcode::min,           kNumbers},
    {CALL(LeakyRelu),            Opcode::leaky_relu,    kFloats},
    {CALL(ShiftLefts),           Opcode::shift_left,    kIntegers},
    {CALL(ShiftRights),          Opcode::shift_right,   kIntegers},
    {CALL(Axpy),                 Opcode::axpy,          kFloats | kInt64},
    {CALL(MulAddDst),            Opcode::mul_add,       kWords | kInt64},
    {CALL(MulDstAdd),            Opcode::mul_add,       kAllFloats, "FusedMulDstAdd"},
    {CALL(MulsCast),             Opcode::mul_cast,      kNone, "FusedMulsCast"},
    {CALL(Cast),                 Opcode::cast,          kNone, "", kMerges},
    {CALL(Compare),              Opcode::compare,       kNumbers},
    {CALL(Compares),             Opcode::compare,       kNumbers, "CompareScalar"},
    {CALL(Mull),                 Opcode::mul_wide,      kInt32},
    {OVERLOAD(AddCarry, Add),    Opcode::add_carry,     kInt32, "AddCarryOut"},
    {OVERLOAD(SubCarry, Sub),    Opcode::sub_carry,     kInt32, "SubCarryOut"},
    {CALL(AddC),                 Opcode::add_carry,     kInt32, "AddCarryOuts"},
    {CALL(SubC),                 Opcode::sub_carry,     kInt32, "SubCarryOuts"},
    {CALL(Select),               Opcode::select,        kNumbers | kBool},
    {CALL(Move),                 Opcode::move,          kNumbers | kBool, "Copy", kMerges},
    {CALL(Duplicate),            Opcode::duplicate,     kAny, "", kMerges},
    {OVERLOAD(DuplicateLane, Duplicate), Opcode::broadcast_lane, kAny, "", kMerges},
    {CALL(Arange),               Opcode::arange,        kSigned},
    {OVERLOAD(ReduceSum, Reduce), Opcode::sum_vector,    kFloats | kInt32 | kInt64, "ReduceSum"},
    {OVERLOAD(ReduceMax, Reduce), Opcode::max_vector,    kProducts, "ReduceMax"},
    {OVERLOAD(ReduceMin, Reduce), Opcode::min_vector,    kProducts, "ReduceMin"},
    {OVERLOAD(BlockSum, ReduceDataBlock),
                                 Opcode::sum_block,     kFloats | kInt32, "ReduceSumWithDataBlock"},
    {OVERLOAD(BlockMax, ReduceDataBlock),
                                 Opcode::max_block,     kShortProducts, "ReduceMaxWithDataBlock"},
    {OVERLOAD(BlockMin, ReduceDataBlock),
                                 Opcode::min_block,     kShortProducts, "ReduceMinWithDataBlock"},
    {CALL(PairReduceElem),       Opcode::sum_pair,      kFloats, "PairReduceSum"},
    {CALL(Histograms),           Opcode::histogram,     kNone},
    {CALL(Interleave),           Opcode::interleave,    kNumbers | kBool},
    {CALL(DeInterleave),         Opcode::deinterleave,  kNumbers | kBool},
    {CALL(Pack),                 Opcode::pack,          kNone},
    {CALL(UnPack),               Opcode::unpack,        kNone},
    {CALL(Squeeze),              Opcode::squeeze,       kShortProducts | kInt8, "GatherMask"},
    {CALL(Unsqueeze),            Opcode::unsqueeze,     kInt8 | kInt16 | kInt32, "PrefixSum"},
    {OVERLOAD(GatherLanes, Gather), Opcode::gather_lanes,  kShort},
    {CALL(CreateMask),           Opcode::mask_create,   kAny},
    {CALL(UpdateMask),           Opcode::mask_update,   kAny},
    {CALL(MoveMask),             Opcode::mask_create,   kWords},
    {CALL(MaskGenWithRegTensor), Opcode::mask_from_vector, kWords},
    {OVERLOAD(MaskNot, Not),     Opcode::mask_logic,    kBool, "MaskNot"},
    {OVERLOAD(MaskAnd, And),     Opcode::mask_logic,    kBool, "MaskAnd"},
    {OVERLOAD(MaskOr, Or),       Opcode::mask_logic,    kBool, "MaskOr"},
    {OVERLOAD(MaskXor, Xor),     Opcode::mask_logic,    kBool, "MaskXor"},
    {OVERLOAD(MaskSelect, Select), Opcode::mask_logic,    kBool, "MaskSel"},
    {OVERLOAD(MaskMove, Move),   Opcode::mask_logic,    kBool, "MaskMov"},
    {OVERLOAD(MaskInterleave, Interleave), Opcode::mask_shuffle,  kShort, "MaskInterleave"},
    {OVERLOAD(MaskDeInterleave, DeInterleave), Opcode::mask_shuffle,  kShort, "MaskDeInterleave"},
    {OVERLOAD(MaskPack, Pack),   Opcode::mask_shuffle,  kAny, "MaskPack"},
    {OVERLOAD(MaskUnPack, UnPack), Opcode::mask_shuffle,  kAny, "MaskUnPack"},
    {CALL(LoadAlign),            Opcode::load,          kAny, "DataCopy"},
    {OVERLOAD(LoadBlocks, LoadAlign), Opcode::load_blocks,   kShort, "DataCopy"},
    {CALL(LoadUnAlignPre),       Opcode::load_prime,    kAny, "DataCopyUnAlignPre"},
    {CALL(LoadUnAlign),          Opcode::load_unaligned, kAny, "DataCopyUnAlign"},
    {CALL(Load),                 Opcode::load_unaligned, kAny},
    {OVERLOAD(MaskLoad, LoadAlign), Opcode::load,          kAny, "DataCopy"},
    {CALL(Gather),               Opcode::gather,        kWords | kInt64, "DataCopyGather"},
    {CALL(GatherB),              Opcode::gather_block,  kAny, "DataCopyGatherB"},
    {CALL(StoreAlign),           Opcode::store,         kAny, "DataCopy"},
    {OVERLOAD(StoreBlocks, StoreAlign), Opcode::store_blocks,  kShort, "DataCopy"},
    {CALL(StoreUnAlign),         Opcode::store_unaligned, kAny, "DataCopyUnAlign"},
    {CALL(StoreUnAlignPost),     Opcode::store_flush,   kAny, "DataCopyUnAlignPost"},
    {CALL(Store),                Opcode::store_unaligned, kAny},
    {OVERLOAD(MaskStore, StoreAlign), Opcode::store,         kAny, "DataCopy"},
    {OVERLOAD(MaskStoreUnAlign, StoreUnAlign), Opcode::store_unaligned, kWords, "DataCopyUnAlign"},
    {CALL(Scatter),              Opcode::scatter,       kNumbers, "DataCopyScatter"},
    {CALL(LocalMemBar),          Opcode::barrier_all,   kBool},
    {CALL(ClearSpr),             Opcode::mask_create,   kBool},
};
// clang-format on

#undef CALL
#undef OVERLOAD

namespace {

using namespace cast_modes;

constexpr CastModes kExactly = 0;
constexpr bool kSat = true;

// clang-format off
constexpr RegisterConversionRow kConversionRows[] = {
    {Call::Cast, i4, i16},                   {Call::Cast, i4, f16},
    {Call::Cast, i4, bf16},                  {Call::Cast, i8, i16},
    {Call::Cast, i8, i32},                   {Call::Cast, i8, f16},
    {Call::Cast, u8, u16},                   {Call::Cast, u8, u32},
    {Call::Cast, u8, f16},                   {Call::Cast, i16, i4, kExactly, kSat},
    {Call::Cast, i16, u8, kExactly, kSat},   {Call::Cast, i16, i32},
    {Call::Cast, i16, u32},                  {Call::Cast, i16, f16, kRounds},
    {Call::Cast, i16, f32},                  {Call::Cast, u16, u8, kExactly, kSat},
    {Call::Cast, u16, u32},                  {Call::Cast, i32, u8, kExactly, kSat},
    {Call::Cast, i32, i16, kExactly, kSat},  {Call::Cast, i32, u16, kExactly, kSat},
    {Call::Cast, i32, i64},                  {Call::Cast, i32, f32, kRounds},
    {Call::Cast, u32, u8, kExactly, kSat},   {Call::Cast, u32, i16, kExactly, kSat},
    {Call::Cast, u32, u16, kExactly, kSat},  {Call::Cast, i64, i32, kExactly, kSat},
    {Call::Cast, i64, f32, kRounds},         {Call::Cast, f4_e2m1, bf16},
    {Call::Cast, f4_e1m2, bf16},             {Call::Cast, f8_e4m3, f32},
    {Call::Cast, f8_e5m2, f32},              {Call::Cast, f16, i4, kRounds, kSat},
    {Call::Cast, f16, i8, kRounds, kSat},    {Call::Cast, f16, u8, kRounds, kSat},
    {Call::Cast, f16, i16, kRounds, kSat},   {Call::Cast, f16, i32, kRounds},
    {Call::Cast, f16, bf16, kRounds},        {Call::Cast, f16, f32},
    {Call::Cast, bf16, i32, kRounds, kSat},  {Call::Cast, bf16, f4_e2m1, kRounds},
    {Call::Cast, bf16, f4_e1m2, kRounds},    {Call::Cast, bf16, f16, kRounds, kSat},
    {Call::Cast, bf16, f32},                 {Call::Cast, f32, i16, kRounds, kSat},
    {Call::Cast, f32, i32, kRounds, kSat},   {Call::Cast, f32, i64, kRounds, kSat},
    {Call::Cast, f32, bf16, kRounds, kSat},  {Call::Cast, f32, f16, kRounds | kOdd, kSat},
    {Call::Cast, f32, f8_e4m3, kRint, kSat}, {Call::Cast, f32, f8_e5m2, kRint, kSat},

    {Call::ExpSub, f16, f32},                {Call::MulsCast, f32, f16},
    {Call::ReduceSum, i16, i32},             {Call::ReduceSum, u16, u32},
    {Call::BlockSum, i16, i32},              {Call::BlockSum, u16, u32},
    {Call::Histograms, u8, u16},
    {Call::Gather, i8, i16},                 {Call::Gather, u8, u16},
    {Call::Pack, i16, u8},                   {Call::Pack, u16, u8},
    {Call::Pack, i32, u16},                  {Call::Pack, u32, u16},
    {Call::Pack, i64, u32},                  {Call::Pack, u64, u32},
    {Call::UnPack, i8, i16},                 {Call::UnPack, u8, u16},
    {Call::UnPack, i16, i32},                {Call::UnPack, u16, u32},
    {Call::UnPack, i32, i64},                {Call::UnPack, u32, u64},
};
// clang-format on

constexpr int kCalls = static_cast<int>(Call::ClearSpr) + 1;

static_assert(std::size(kCallRows) == kCalls);
static_assert(std::ranges::is_sorted(kCallRows, {}, &RegisterCallRow::id));

// For each source and result, the first row that has them.
constexpr auto kFirstConversions = [] {
  std::array<std::array<std::uint8_t, kDataTypeCount>, kDataTypeCount> first{};
  for (auto& row : first) row.fill(std::size(kConversionRows));
  for (std::size_t index = std::size(kConversionRows); index-- > 0;) {
    const RegisterConversionRow& row = kConversionRows[index];
    first[static_cast<int>(row.source)][static_cast<int>(row.result)] = index;
  }
  return first;
}();

}  // namespace

std::span<const RegisterCallRow> call_rows() { return kCallRows; }
std::span<const RegisterConversionRow> conversion_rows() { return kConversionRows; }

const RegisterConversionRow* find_conversion(Call id, DataType result, DataType source) {
  const std::size_t first = kFirstConversions[static_cast<int>(source)][static_cast<int>(result)];
  for (const RegisterConversionRow& row : conversion_rows().subspan(first)) {
    if (row.id == id && row.source == source && row.result == result) return &row;
  }
  return nullptr;
}

}  // namespace ascsim::vf
