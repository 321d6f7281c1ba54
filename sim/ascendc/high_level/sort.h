// Sorting a whole tensor.
#pragma once

#include "sim/abi/vector_high_level.h"
#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/vector/operands.h"

namespace AscendC {

// Both count elements of T, as an index into a tensor of 8-byte records does.
template <class T>
constexpr uint32_t GetSortLen(uint32_t records) {
  return records * (8 / sizeof(T));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t records) {
  return GetSortLen<T>(records);
}

// These architectures sort scores as they are, so `concat` becomes a view of `src`.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
            int64_t repeatTime, ASCSIM_SITE) {
  ascsim::abi::check_concat(ASCSIM_CALL(Concat), src.ref(), repeatTime);
  concat = src;
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
          const LocalTensor<uint32_t>& index, const LocalTensor<T>& tmp, int64_t repeatTime,
          ASCSIM_SITE) {
  ascsim::abi::sort_records(ASCSIM_CALL(Sort), dst.ref(), concat.ref(), index.ref(), tmp.ref(),
                            repeatTime, isFullSort);
}

template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
             const LocalTensor<T>& sorted, int64_t repeatTime, ASCSIM_SITE) {
  ascsim::abi::extract(ASCSIM_CALL(Extract), dstValue.ref(), dstIndex.ref(), sorted.ref(),
                       repeatTime);
}

inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

// Each form comes with and without a scratch tensor, which goes before the count.
#define ASCSIM_SORT_VALUES(...)                                                                   \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>  \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__, ASCSIM_SITE) {     \
    ascsim::abi::sort_values(ASCSIM_CALL(Sort),                                                   \
                             {dst.ref(), src.ref(), nullptr, nullptr, count,                      \
                              ASCSIM_VALUE_OF(config).type == SortType::MERGE_SORT,               \
                              ASCSIM_VALUE_OF(config).isDescend});                                \
  }                                                                                               \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>  \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex,                     \
            const LocalTensor<T>& src, __VA_ARGS__, ASCSIM_SITE) {                                \
    ascsim::abi::sort_values(ASCSIM_CALL(Sort),                                                   \
                             {dst.ref(), src.ref(), &dstIndex.ref(), nullptr, count,              \
                              ASCSIM_VALUE_OF(config).type == SortType::MERGE_SORT,               \
                              ASCSIM_VALUE_OF(config).isDescend});                                \
  }                                                                                               \
  template <class T, class U, bool isReuseSource = false,                                         \
            const SortConfig& config = DEFAULT_SORT_CONFIG>                                       \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src, \
            const LocalTensor<U>& srcIndex, __VA_ARGS__, ASCSIM_SITE) {                           \
    ascsim::abi::sort_values(ASCSIM_CALL(Sort),                                                   \
                             {dst.ref(), src.ref(), &dstIndex.ref(), &srcIndex.ref(), count,      \
                              ASCSIM_VALUE_OF(config).type == SortType::MERGE_SORT,               \
                              ASCSIM_VALUE_OF(config).isDescend});                                \
  }
ASCSIM_SORT_VALUES(int64_t count)
ASCSIM_SORT_VALUES(const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, int64_t count)
#undef ASCSIM_SORT_VALUES

}  // namespace AscendC
