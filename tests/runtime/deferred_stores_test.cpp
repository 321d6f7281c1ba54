#include "sim/machine/deferred_stores.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <thread>
#include <vector>

namespace ascsim {
namespace {

TEST(DeferredStores, ActInProgramOrderWhileAnotherThreadCarriesThemOut) {
  constexpr std::size_t kPlaces = 512, kBytes = 100;
  std::mt19937 random(2);
  std::vector<std::byte> memory(kPlaces * kBytes);
  std::ranges::generate(memory, [&] { return static_cast<std::byte>(random()); });
  std::vector<std::byte> expected = memory;
  {
    DeferredStores stores;
    const std::jthread helper([&](const std::stop_token& token) {
      while (!token.stop_requested()) {
        if (!stores.carry_out_some()) std::this_thread::yield();
      }
    });
    for (int step = 0; step < 3000; ++step) {
      const std::size_t from = random() % kPlaces * kBytes;
      const std::size_t to = (from + (1 + random() % (kPlaces - 1)) * kBytes) % memory.size();
      const std::span<std::byte> source(&memory[from], kBytes), target(&memory[to], kBytes);
      stores.before_access(source, false);
      ASSERT_TRUE(std::ranges::equal(source, std::span(&expected[from], kBytes))) << step;
      stores.before_access(target, true);
      if (step % 8 == 0) {
        target[0] = expected[to] = static_cast<std::byte>(step);
      } else {
        stores.add(target, source.data());
        std::copy_n(&expected[from], kBytes, &expected[to]);
      }
    }
  }
  EXPECT_EQ(memory, expected);
}

}  // namespace
}  // namespace ascsim
