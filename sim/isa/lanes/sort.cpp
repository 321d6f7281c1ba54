#include "sim/isa/sort.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "sim/isa/lanes/loop.h"

namespace ascsim {
namespace {

using lanes::Compiled;

// Orders as the score does. `Score` is its bits.
template <class Score>
ASCSIM_LANE std::int32_t sort_key(Score score) {
  constexpr Score kSign = Score{1} << (8 * sizeof(Score) - 1);
  constexpr std::int32_t kInfinity = sizeof(Score) == 2 ? 0x7C00 : 0x7F800000;
  const auto size = static_cast<std::int32_t>(score & (kSign - 1));
  const std::int32_t ordered = score >= kSign ? -size : size;
  return size > kInfinity ? kInfinity + 1 : ordered;
}

// Counting the scores that precede each one has no branch, and vectorises.
template <class Score>
ASCSIM_LANE void rank_loop(void* places, const void* scores, const void* /*b*/, const void* /*c*/,
                           std::size_t groups, const LaneMode& /*mode*/) {
  for (std::size_t first = 0; first < groups * kSortGroup; first += kSortGroup) {
    std::int32_t keys[kSortGroup];
    for (int i = 0; i < kSortGroup; ++i) keys[i] = sort_key(load_as<Score>(scores, first + i));
    std::uint32_t ranks[kSortGroup] = {};
#pragma GCC unroll 1
    for (int other = 0; other < kSortGroup; ++other) {
      const std::int32_t key = keys[other];
      for (int i = 0; i < kSortGroup; ++i) ranks[i] += key + (other < i ? 1 : 0) > keys[i] ? 1 : 0;
    }
    std::memcpy(static_cast<std::uint32_t*>(places) + first, ranks, sizeof(ranks));
  }
}

// A key above the inverted bits of a pick, so that no two are equal and the earlier is greater.
using MergeEntry = std::int64_t;
constexpr MergeEntry kEndOfList = INT64_MIN;
constexpr int kPositionBits = 14;

// Returns the place after the list's end mark.
template <class Score>
MergeEntry* enter_list(const RecordList& list, std::size_t number, MergeEntry* entries) {
  for (std::size_t i = 0; i < list.length; ++i) {
    const auto score = load_as<Score>(list.records + i * kRecordBytes, 0);
    entries[i] = MergeEntry{sort_key(score)} << 16 | (0xFFFF - (number << kPositionBits | i));
  }
  entries[list.length] = kEndOfList;
  return entries + list.length + 1;
}

struct TwoWayMerge {
  const MergeEntry* left;
  const MergeEntry* right;

  MergeEntry next() {
    const MergeEntry a = *left;
    const MergeEntry b = *right;
    const std::size_t from_left = a > b ? 1 : 0;
    left += from_left;
    right += 1 - from_left;
    return std::max(a, b);
  }
};

}  // namespace

void rank_groups(DataType type, const void* scores, std::size_t groups, std::uint32_t* places) {
  static const LaneFunction halves = Compiled<rank_loop<std::uint16_t>>::at(host_simd());
  static const LaneFunction floats = Compiled<rank_loop<std::uint32_t>>::at(host_simd());
  (type == DataType::f16 ? halves : floats)(places, scores, nullptr, nullptr, groups, {});
}

void merge_lists(DataType type, const std::array<RecordList, kMergeLists>& lists,
                 std::span<MergePick> picks) {
  thread_local std::vector<MergeEntry> buffer(2 * kMergeLists * (kMaxMergeLength + 1));
  const auto enter = type == DataType::f16 ? enter_list<std::uint16_t> : enter_list<std::uint32_t>;
  MergeEntry* starts[kMergeLists + 1] = {buffer.data()};
  for (int i = 0; i < kMergeLists; ++i) starts[i + 1] = enter(lists[i], i, starts[i]);

  TwoWayMerge last{starts[0], starts[1]};
  if (const std::size_t back_length = lists[2].length + lists[3].length; back_length > 0) {
    const std::size_t front_length = lists[0].length + lists[1].length;
    MergeEntry* const front = starts[kMergeLists];
    MergeEntry* const back = front + front_length + 1;
    TwoWayMerge first = last;
    TwoWayMerge second{starts[2], starts[3]};
    // Side by side, so that each hides the other's latency.
    for (std::size_t i = 0; i < std::max(front_length, back_length); ++i) {
      if (i < front_length) front[i] = first.next();
      if (i < back_length) back[i] = second.next();
    }
    front[front_length] = back[back_length] = kEndOfList;
    last = {front, back};
  }
  for (MergePick& pick : picks) pick = std::bit_cast<MergePick>(std::uint16_t(~last.next()));
}

}  // namespace ascsim
