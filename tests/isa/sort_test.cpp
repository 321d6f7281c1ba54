#include "sim/isa/sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace ascsim {
namespace {

struct ScoreRecord {
  float score;
  std::uint32_t index;
};

// The earliest list wins a tie. The lists need not be in order.
TEST(MergeLists, TakesTheGreatestHeadEachTime) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    std::array<std::vector<ScoreRecord>, kMergeLists> records;
    std::array<RecordList, kMergeLists> lists;
    std::size_t total = 0;
    for (int list = 0; list < kMergeLists; ++list) {
      records[list].resize(random() % 3 == 0 ? 0 : random() % 20);
      for (ScoreRecord& record : records[list]) record = {static_cast<float>(random() % 9) - 4, 7};
      if (random() % 8 != 0) std::ranges::sort(records[list], std::greater(), &ScoreRecord::score);
      lists[list] = {reinterpret_cast<std::byte*>(records[list].data()), records[list].size()};
      total += records[list].size();
    }
    std::vector<MergePick> picks(total);
    merge_lists(DataType::f32, lists, picks);

    std::array<std::size_t, kMergeLists> heads{};
    const auto head = [&](int list) {
      return heads[list] < records[list].size() ? records[list][heads[list]].score : -100;
    };
    for (const MergePick pick : picks) {
      int best = 0;
      for (int list = 1; list < kMergeLists; ++list) best = head(list) > head(best) ? list : best;
      ASSERT_EQ(pick.list, best) << trial;
      ASSERT_EQ(pick.position, heads[best]++) << trial;
    }
  }
}

}  // namespace
}  // namespace ascsim
