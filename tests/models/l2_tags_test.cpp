#include "models/memory/l2_tags.h"

#include <gtest/gtest.h>

#include <list>
#include <random>

namespace ascsim::models {
namespace {

TEST(L2Tags, EvictAsTwoPlainListsWould) {
  constexpr std::size_t kCapacity = 40;  // in segments, of which one line is used
  L2Tags tags(kCapacity * kLineBytes);
  std::list<std::int64_t> lists[2];  // normal and persistent, oldest first
  std::mt19937 random(3);
  for (int step = 0; step < 20000; ++step) {
    // Phases that fit alternate with phases that do not.
    const auto index =
        static_cast<std::int64_t>(7 * (random() % (step / 1000 % 2 == 0 ? 30 : 200)));
    const bool persistent = random() % 5 == 0;
    const bool held = lists[0].remove(index) + lists[1].remove(index) > 0;
    ASSERT_EQ(tags.find(index) != nullptr, held);
    lists[persistent ? 1 : 0].push_back(index);
    tags.make_valid(tags.use(index, persistent), 1);
    ASSERT_EQ(tags.over_capacity(), lists[0].size() + lists[1].size() > kCapacity);
    if (!tags.over_capacity()) continue;
    std::list<std::int64_t>& oldest = lists[lists[0].empty() ? 1 : 0];
    ASSERT_EQ(tags.evict().index, oldest.front());
    oldest.pop_front();
  }
}

}  // namespace
}  // namespace ascsim::models
