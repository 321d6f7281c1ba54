// Sorting, in descending order, of 8-byte records that hold a score and an index.
#pragma once

#include "sim/abi/vector_move.h"
#include "sim/ascendc/vector/operands.h"

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

struct MrgSort4Info {
  constexpr MrgSort4Info() = default;
  constexpr MrgSort4Info(const uint16_t* lengths, bool suspends, uint16_t valid, int64_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(valid),
        repeatTimes(repeats),
        given{{repeats}} {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
  ascsim::abi::Given<1> given;
};

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
            const LocalTensor<uint32_t>& src1, int64_t repeatTime, ASCSIM_SITE) {
  ascsim::abi::sort32(ASCSIM_CALL(Sort32), dst.ref(), src0.ref(), src1.ref(), repeatTime);
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             ASCSIM_SITE) {
  const uint16_t* lengths = params.elementLengths;
  ascsim::abi::merge_sort(ASCSIM_CALL(MrgSort), dst.ref(),
                          {{src.src1.ref(), src.src2.ref(), src.src3.ref(), src.src4.ref()},
                           {lengths[0], lengths[1], lengths[2], lengths[3]},
                           params.ifExhaustedSuspension,
                           params.validBit,
                           params.given.meant(0, params.repeatTimes)});
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
             const uint16_t* elementCountList, uint32_t* sortedNum, uint16_t validBit,
             int64_t repeatTime, ASCSIM_SITE) {
  MrgSort(dst, sortList, {elementCountList, isExhaustedSuspension, validBit, repeatTime}, site);
  if constexpr (isExhaustedSuspension) {
    const ascsim::abi::MergeCounts counts = ascsim::abi::last_merge_counts("MrgSort", site);
    for (int i = 0; i < MRG_SORT_ELEMENT_LEN; ++i) sortedNum[i] = counts.taken[i];
  }
}

inline void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4,
                             ASCSIM_SITE) {
  const ascsim::abi::MergeCounts counts = ascsim::abi::last_merge_counts("GetMrgSortResult", site);
  list1 = counts.taken[0];
  list2 = counts.taken[1];
  list3 = counts.taken[2];
  list4 = counts.taken[3];
}

}  // namespace AscendC
