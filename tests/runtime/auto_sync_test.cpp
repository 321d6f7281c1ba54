#include "sim/lowering/auto_sync.h"

#include <gtest/gtest.h>

#include <random>

namespace ascsim {
namespace {

TEST(AutoSync, AScalarAccessWaitsForTheLatestUseOfItsBlocks) {
  struct Use {
    Pipe pipe;
    bool write;
    Range blocks;
  };
  std::mt19937 random(1);
  const auto draw = [&](std::int64_t longest) {
    const auto begin = static_cast<std::int64_t>(random() % 20000);
    return Range{begin, begin + 1 + static_cast<std::int64_t>(random() % longest)};
  };
  const auto blocks_of = [](Range bytes) {
    return Range{bytes.begin / kBlockBytes, ceil_div(bytes.end, kBlockBytes)};
  };
  lowering::AutoSync sync;
  sync.reset(vector_core(1 << 15));
  std::vector<Use> uses;
  for (int step = 0; step < 2000; ++step) {
    const Range bytes = draw(step % 2 == 0 ? 100 : 3000);
    const Use& use =
        uses.emplace_back(Use{kPipes[1 + random() % 3], random() % 2 == 0, blocks_of(bytes)});
    sync.note_local(use.pipe, use.write, bytes, uses.size());
    if (random() % 4 != 0) continue;

    const Range scalar = draw(8);
    const bool write = random() % 2 == 0;
    PerPipe<std::uint64_t> expected{};
    for (std::size_t i = 0; i < uses.size(); ++i) {
      if ((write || uses[i].write) && uses[i].blocks.overlaps(blocks_of(scalar))) {
        expected[uses[i].pipe] = i + 1;
      }
    }
    ASSERT_EQ(sync.needs_in_local(write, scalar), expected) << "at step " << step;
  }
}

TEST(AutoSync, TheQuickTestNeverHidesAWait) {
  std::mt19937 random(1);
  const auto draw = [&](std::int64_t bytes) { return bytes_from(random() % 16384, bytes); };
  lowering::AutoSync sync;
  sync.reset(vector_core(1 << 15));
  PerPipe<std::uint64_t> awaited{};
  int passed = 0;
  for (std::uint64_t instruction = 1; instruction < 200; ++instruction) {
    sync.note_local(kPipes[1 + random() % 3], random() % 2 == 0, draw(64), instruction);
    for (int access = 0; access < 100; ++access) {
      const Range bytes = draw(4);
      const bool write = random() % 2 == 0;
      const bool passes = sync.needs_no_wait(write, bytes, awaited);
      passed += passes ? 1 : 0;
      const PerPipe<std::uint64_t> needs = sync.needs_in_local(write, bytes);
      for (const Pipe pipe : kPipes) {
        ASSERT_FALSE(passes && needs[pipe] > awaited[pipe]) << "after " << instruction;
        awaited[pipe] = std::max(awaited[pipe], needs[pipe]);
      }
    }
  }
  EXPECT_GT(passed, 10000);
}

}  // namespace
}  // namespace ascsim
