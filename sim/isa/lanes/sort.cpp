#include "sim/isa/sort.h"

#include <algorithm>
#include <bit>
#include <utility>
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
constexpr MergeEntry kStartOfList = INT64_MAX;
constexpr MergeEntry kEndOfList = INT64_MIN;
constexpr int kPositionBits = 14;

// Returns whether the list is in order.
template <class Score>
ASCSIM_LANE bool enter_loop(const std::byte* records, std::size_t length, std::size_t number,
                            MergeEntry* entries) {
  ASCSIM_INDEPENDENT
  for (std::size_t i = 0; i < length; ++i) {
    const auto score = static_cast<Score>(load_as<std::uint64_t>(records, i));
    entries[i] = MergeEntry{sort_key(score)} << 16 | (0xFFFF - (number << kPositionBits | i));
  }
  std::int64_t rises = 0;
  for (std::size_t i = 1; i < length; ++i) rises += entries[i] > entries[i - 1] ? 1 : 0;
  return rises == 0;
}

// Hands out room for lists, each between a start mark and an end mark.
class MergeSpace {
 public:
  std::span<MergeEntry> take(std::size_t length) {
    MergeEntry* const first = std::exchange(free_, free_ + length + 2) + 1;
    first[-1] = kStartOfList;
    first[length] = kEndOfList;
    return {first, length};
  }

 private:
  static MergeEntry* buffer() {
    thread_local std::vector<MergeEntry> entries(2 * kMergeLists * (kMaxMergeLength + 2));
    return entries.data();
  }

  MergeEntry* free_ = buffer();
};

// Each step waits for the one before it. So lists that are in order are merged from both ends at
// once, and a step from the back hides the latency of one from the front.
template <bool kInOrder>
class TwoWayMerge {
 public:
  TwoWayMerge(std::span<const MergeEntry> left, std::span<const MergeEntry> right)
      : left_(left.data()),
        right_(right.data()),
        left_back_(left.data() + left.size() - 1),
        right_back_(right.data() + right.size() - 1),
        length_(left.size() + right.size()) {}

  std::size_t steps() const { return kInOrder ? (length_ + 1) / 2 : length_; }

  // Calls put(place, entry) for the entries of this step.
  template <class Put>
  ASCSIM_LANE void step(std::size_t number, Put put) {
    const MergeEntry a = *left_;
    const MergeEntry b = *right_;
    const std::size_t from_left = a > b ? 1 : 0;
    put(number, std::max(a, b));
    left_ += from_left;
    right_ += 1 - from_left;
    if (!kInOrder) return;
    const MergeEntry c = *left_back_;
    const MergeEntry d = *right_back_;
    const std::size_t from_left_back = c < d ? 1 : 0;
    put(length_ - 1 - number, std::min(c, d));
    left_back_ -= from_left_back;
    right_back_ -= 1 - from_left_back;
  }

 private:
  const MergeEntry* left_;
  const MergeEntry* right_;
  const MergeEntry* left_back_;
  const MergeEntry* right_back_;
  std::size_t length_;
};

template <bool kInOrder>
void merge_entries(std::array<std::span<MergeEntry>, kMergeLists> lists, MergeSpace& space,
                   MergePick* picks) {
  if (!lists[2].empty() || !lists[3].empty()) {
    TwoWayMerge<kInOrder> first(lists[0], lists[1]);
    TwoWayMerge<kInOrder> second(lists[2], lists[3]);
    const std::span<MergeEntry> front = space.take(lists[0].size() + lists[1].size());
    const std::span<MergeEntry> back = space.take(lists[2].size() + lists[3].size());
    const auto into = [](std::span<MergeEntry> list) {
      return [list](std::size_t place, MergeEntry entry) { list[place] = entry; };
    };
    // These two go side by side for the same reason.
    const std::size_t common = std::min(first.steps(), second.steps());
    for (std::size_t i = 0; i < common; ++i) {
      first.step(i, into(front));
      second.step(i, into(back));
    }
    for (std::size_t i = common; i < first.steps(); ++i) first.step(i, into(front));
    for (std::size_t i = common; i < second.steps(); ++i) second.step(i, into(back));
    lists = {front, back};
  }
  TwoWayMerge<kInOrder> last(lists[0], lists[1]);
  for (std::size_t i = 0; i < last.steps(); ++i) {
    last.step(i, [picks](std::size_t place, MergeEntry entry) {
      picks[place] = std::bit_cast<MergePick>(static_cast<std::uint16_t>(~entry));
    });
  }
}

}  // namespace

void rank_groups(DataType type, const void* scores, std::size_t groups, std::uint32_t* places) {
  static const LaneFunction halves = Compiled<rank_loop<std::uint16_t>>::at(host_simd());
  static const LaneFunction floats = Compiled<rank_loop<std::uint32_t>>::at(host_simd());
  (type == DataType::f16 ? halves : floats)(places, scores, nullptr, nullptr, groups, {});
}

void merge_lists(DataType type, const std::array<RecordList, kMergeLists>& lists,
                 std::span<MergePick> picks) {
  static const auto halves = Compiled<enter_loop<std::uint16_t>>::at(host_simd());
  static const auto floats = Compiled<enter_loop<std::uint32_t>>::at(host_simd());
  const auto enter = type == DataType::f16 ? halves : floats;
  MergeSpace space;
  std::array<std::span<MergeEntry>, kMergeLists> entries;
  bool in_order = true;
  for (int i = 0; i < kMergeLists; ++i) {
    entries[i] = space.take(lists[i].length);
    in_order &= enter(lists[i].records, lists[i].length, i, entries[i].data());
  }
  (in_order ? merge_entries<true> : merge_entries<false>)(entries, space, picks.data());
}

}  // namespace ascsim
