// The order that Sort32 and MrgSort give: descending, with ties in order of position. Zeros of
// either sign tie. NaN comes first, which the vendor documents only for TopK.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/isa/data_type.h"

namespace ascsim {

// A record holds a half or float score at byte 0 and an index at byte 4.
inline constexpr int kRecordBytes = 8;
inline constexpr int kSortGroup = 32;
inline constexpr int kMergeLists = 4;
inline constexpr int kMaxMergeLength = 4095;

// Sets places[i] to where score i goes within its own group of 32.
void rank_groups(DataType type, const void* scores, std::size_t groups, std::uint32_t* places);

struct RecordList {
  const std::byte* records = nullptr;
  std::size_t length = 0;  // at most kMaxMergeLength
};

// One record of one list.
struct MergePick {
  std::uint16_t position : 14;
  std::uint16_t list : 2;
};

// Fills `picks`, as long as all the lists together, by taking the greatest head each time.
void merge_lists(DataType type, const std::array<RecordList, kMergeLists>& lists,
                 std::span<MergePick> picks);

}  // namespace ascsim
