// Times that share their tables, against plain copies of them.
#include "sim/check/core_times.h"

#include <gtest/gtest.h>

#include <random>

namespace ascsim::check {
namespace {

TEST(CoreTimes, JoinAsIfEachHadItsOwnTable) {
  constexpr int kCores = 5;
  struct Pair {
    CoreTimes shared;
    std::array<PipeTimes, kCores> plain{};
  };
  std::mt19937 random(1);
  std::vector<Pair> pairs(6);
  for (Time step = 1; step < 20000; ++step) {
    Pair& one = pairs[random() % pairs.size()];
    const Pair& other = pairs[random() % pairs.size()];
    const auto before = one.plain;
    bool news = false;
    if (const unsigned action = random() % 16; action == 0) {
      one = random() % 4 == 0 ? Pair{} : other;
      news = one.plain != before;
    } else if (action < 6) {
      const int core = static_cast<int>(random() % kCores);
      const Pipe pipe = kAllPipes[random() % kMaxPipes];
      PipeTimes times{};
      times[pipe] = 1 + step / 200 + random() % 2;
      news = one.shared.join(core, times);
      one.plain[core][pipe] = std::max(one.plain[core][pipe], times[pipe]);
    } else {
      news = one.shared.join(other.shared);
      for (int core = 0; core < kCores; ++core) {
        for (const Pipe pipe : kAllPipes) {
          one.plain[core][pipe] = std::max(one.plain[core][pipe], other.plain[core][pipe]);
        }
      }
    }
    ASSERT_EQ(news, one.plain != before) << "at step " << step;
    for (const Pair& pair : pairs) {
      for (int core = 0; core < kCores; ++core) {
        ASSERT_EQ(pair.shared.of(core), pair.plain[core]) << "at step " << step;
      }
    }
  }
}

}  // namespace
}  // namespace ascsim::check
