#include "models/memory/l2_tags.h"

#include <gtest/gtest.h>

#include <cmath>
#include <list>
#include <random>

namespace ascsim::models {
namespace {

TEST(L2Tags, ASetEvictsAsTwoPlainListsWould) {
  constexpr std::size_t kCapacity = 40;  // in segments, of which one line is used
  L2Tags tags(kCapacity * kLineBytes, 16);
  L2Tags::Set& set = tags.set_of(0);  // the only one
  std::list<std::int64_t> lists[2];   // normal and persistent, oldest first
  std::mt19937 random(3);
  for (int step = 0; step < 20000; ++step) {
    // Phases that fit alternate with phases that do not.
    const auto index =
        static_cast<std::int64_t>(7 * (random() % (step / 1000 % 2 == 0 ? 30 : 200)));
    const bool persistent = random() % 5 == 0;
    const bool held = lists[0].remove(index) + lists[1].remove(index) > 0;
    ASSERT_EQ(tags.find(index) != nullptr, held);
    lists[persistent ? 1 : 0].push_back(index);
    set.make_valid(tags.use(set, index, persistent), 1);
    const std::optional<L2Tags::Segment> victim = tags.evict(set);
    ASSERT_EQ(victim.has_value(), lists[0].size() + lists[1].size() > kCapacity);
    if (!victim) continue;
    std::list<std::int64_t>& oldest = lists[lists[0].empty() ? 1 : 0];
    ASSERT_EQ(victim->index, oldest.front());
    oldest.pop_front();
  }
}

// A segment that is read again and again is hit if fewer than `ways` others share its set. Their
// number follows Poisson's distribution.
TEST(L2Tags, HitsFallOffGraduallyAroundTheCapacity) {
  constexpr int kWays = 8, kSegments = 16384;
  for (const double filled : {0.25, 0.6, 1.0, 1.5}) {
    L2Tags tags(kSegments * kSegmentBytes, kWays);
    const int count = static_cast<int>(filled * kSegments);
    int hits = 0;
    for (int step = 0; step < 2 * count; ++step) {
      L2Tags::Set& set = tags.set_of(step % count);
      hits += tags.find(step % count) != nullptr ? 1 : 0;
      set.make_valid(tags.use(set, step % count, false), ~L2Tags::Sectors{0});
      tags.evict(set);
    }
    double expected = 0, chance = std::exp(-filled * kWays);
    for (int others = 0; others < kWays; chance *= filled * kWays / ++others) expected += chance;
    EXPECT_NEAR(static_cast<double>(hits) / count, expected, 0.03) << filled;
  }
}

}  // namespace
}  // namespace ascsim::models
