// Reductions. The old BlockReduce and PairReduce calls take the repeats before the mask.
#pragma once

#include "sim/abi/vector_reduce.h"
#include "sim/ascendc/vector/operands.h"

namespace ascsim {

// A reduction's strides, in the order of its parameters.
struct ReduceStrides {
  int64_t dst_repeat;
  int64_t src_block;
  int64_t src_repeat;
};

template <class T, class U>
void reduce_each(const abi::Call& call, AscendC::ReduceType type, const abi::Extent& extent,
                 const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                 ReduceStrides strides,
                 AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  abi::reduce_each(call, static_cast<abi::Reduction>(type), extent, dst.ref(), strides.dst_repeat,
                   operand(src, {strides.src_block, strides.src_repeat}),
                   static_cast<abi::IndexOrder>(order));
}

template <class T>
T element_from(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_REDUCE_GROUPS(Name)                                                                \
  template <ReduceType reduceType, class T, class U, bool isSetMask = true>                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::LaneMask mask,          \
            int64_t repeatTime, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride, \
            ASCSIM_SITE) {                                                                        \
    ascsim::reduce_each(ASCSIM_CALL(Name), reduceType, mask.times(repeatTime, isSetMask), dst,    \
                        src, {dstRepStride, srcBlkStride, srcRepStride});                         \
  }
ASCSIM_REDUCE_GROUPS(ReducePairElem)
ASCSIM_REDUCE_GROUPS(ReduceDataBlock)
#undef ASCSIM_REDUCE_GROUPS

#define ASCSIM_OLD_REDUCE_GROUPS(Name, Id, Type)                                      \
  template <class T, bool isSetMask = true>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeatTime, \
            ascsim::LaneMask mask, int64_t dstRepStride, int64_t srcBlkStride,        \
            int64_t srcRepStride, ASCSIM_SITE) {                                      \
    ascsim::reduce_each(ASCSIM_CALL_AS(Name, Id), ReduceType::Type,                   \
                        mask.times(repeatTime, isSetMask), dst, src,                  \
                        {dstRepStride, srcBlkStride, srcRepStride});                  \
  }
ASCSIM_OLD_REDUCE_GROUPS(PairReduceSum, ReducePairElem, SUM)
ASCSIM_OLD_REDUCE_GROUPS(BlockReduceSum, ReduceDataBlock, SUM)
ASCSIM_OLD_REDUCE_GROUPS(BlockReduceMax, ReduceDataBlock, MAX)
ASCSIM_OLD_REDUCE_GROUPS(BlockReduceMin, ReduceDataBlock, MIN)
#undef ASCSIM_OLD_REDUCE_GROUPS

// What follows `Type` gives the template parameters.
#define ASCSIM_REDUCE_REPEAT(Name, U, Type, ...)                                                  \
  template <__VA_ARGS__, bool isSetMask = true>                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::LaneMask mask,          \
            int64_t repeatTime, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride, \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_SITE) {                    \
    ascsim::reduce_each(ASCSIM_CALL_AS(Name, ReduceRepeat), Type,                                 \
                        mask.times(repeatTime, isSetMask), dst, src,                              \
                        {dstRepStride, srcBlkStride, srcRepStride}, order);                       \
  }
ASCSIM_REDUCE_REPEAT(ReduceRepeat, U, reduceType, ReduceType reduceType, class T, class U)
ASCSIM_REDUCE_REPEAT(WholeReduceSum, T, ReduceType::SUM, class T)
ASCSIM_REDUCE_REPEAT(WholeReduceMax, T, ReduceType::MAX, class T)
ASCSIM_REDUCE_REPEAT(WholeReduceMin, T, ReduceType::MIN, class T)
#undef ASCSIM_REDUCE_REPEAT

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeatTime,
                     ascsim::LaneMask mask, int64_t /*dstBlkStride*/, int64_t srcBlkStride,
                     int64_t dstRepStride, int64_t srcRepStride, ASCSIM_SITE) {
  ascsim::reduce_each(ASCSIM_CALL_AS(RepeatReduceSum, ReduceRepeat), ReduceType::SUM,
                      mask.times(repeatTime, isSetMask), dst, src,
                      {dstRepStride, srcBlkStride, srcRepStride});
}

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, int64_t count, ASCSIM_SITE) {
  ascsim::abi::reduce_all(ASCSIM_CALL(ReduceSum), ascsim::first_lanes(count, isSetMask), dst.ref(),
                          ascsim::operand(src), sharedTmpBuffer.ref(), false);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, ascsim::LaneMask mask, int64_t repeatTime,
               int64_t srcRepStride, ASCSIM_SITE) {
  ascsim::abi::reduce_all(ASCSIM_CALL(ReduceSum), mask.times(repeatTime), dst.ref(),
                          ascsim::operand(src, {1, srcRepStride}), sharedTmpBuffer.ref(), false);
}

#define ASCSIM_REDUCE_EXTREME(Name)                                                           \
  template <class T>                                                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                             \
            const LocalTensor<T>& sharedTmpBuffer, int64_t count, bool calIndex = false,      \
            ASCSIM_SITE) {                                                                    \
    ascsim::abi::reduce_all(ASCSIM_CALL(Name), ascsim::first_lanes(count), dst.ref(),         \
                            ascsim::operand(src), sharedTmpBuffer.ref(), calIndex);           \
  }                                                                                           \
  template <class T>                                                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                             \
            const LocalTensor<T>& sharedTmpBuffer, ascsim::LaneMask mask, int64_t repeatTime, \
            int64_t srcRepStride, bool calIndex = false, ASCSIM_SITE) {                       \
    ascsim::abi::reduce_all(ASCSIM_CALL(Name), mask.times(repeatTime), dst.ref(),             \
                            ascsim::operand(src, {1, srcRepStride}), sharedTmpBuffer.ref(),   \
                            calIndex);                                                        \
  }
ASCSIM_REDUCE_EXTREME(ReduceMax)
ASCSIM_REDUCE_EXTREME(ReduceMin)
#undef ASCSIM_REDUCE_EXTREME

#define ASCSIM_REDUCED_REGISTERS(Sum, Extreme)                                                     \
  template <class T>                                                                               \
  T Sum(ASCSIM_SITE) {                                                                             \
    return ascsim::element_from<T>(ascsim::abi::last_sum(#Sum, ascsim::type_of<T>(), site).value); \
  }                                                                                                \
  template <class T>                                                                               \
  void Extreme(T& value, T& index, ASCSIM_SITE) {                                                  \
    const auto reduced = ascsim::abi::last_extreme(#Extreme, ascsim::type_of<T>(), site);          \
    value = ascsim::element_from<T>(reduced.value);                                                \
    index = ascsim::element_from<T>(reduced.index);                                                \
  }
ASCSIM_REDUCED_REGISTERS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
ASCSIM_REDUCED_REGISTERS(GetAccVal, GetReduceMaxMinCount)
#undef ASCSIM_REDUCED_REGISTERS

}  // namespace AscendC
