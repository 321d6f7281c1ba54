// A chip that is kept from an earlier run, against one that is built anew.
#include <gtest/gtest.h>

#include <random>

#include "models/memory/hbm.h"
#include "tests/models/script.h"

namespace ascsim::test {
namespace {

// The copies of all cores and all runs meet in a few lines. A flag may be left set.
Program copies_and_flags(std::mt19937& random) {
  Program program;
  for (int step = 0; step < 12; ++step) {
    const std::int64_t address = random() % 64 * 128;
    const std::uint32_t bytes = 32 << random() % 8;
    const Instruction choices[] = {load(address, bytes), store(address, bytes), add(1 + step),
                                   on(Pipe::scalar, ScalarAccess{address, Space::gm}),
                                   set(Pipe::mte2, Pipe::vector)};
    program.push_back(choices[random() % std::size(choices)]);
  }
  program.insert(program.end(), {set(Pipe::mte2, Pipe::vector), wait(Pipe::mte2, Pipe::vector)});
  return program;
}

TEST(KeptChip, TimesEveryRunAsANewChipDoes) {
  std::mt19937 random(1);
  for (const Chip& chip : {Chip("A2"), Chip("950"), Chip("A2")}) {
    Simulator kept(chip);
    // A chip with a GM of the user's is never kept.
    Simulator anew(chip, [&] { return std::make_unique<models::Hbm>("gm", chip.parameters()); });
    for (int run = 0; run < 40; ++run) {
      std::vector<Program> programs(1 + random() % 6);
      for (Program& program : programs) program = copies_and_flags(random);
      Script script(static_cast<int>(programs.size()), [&](int block) { return programs[block]; });
      script.batch_size = 4;
      if (run % 5 == 4) script.last = Batch::Then::stop;  // the other cores are then halfway
      SCOPED_TRACE(run);
      const Timing expected = anew.run(script);
      const Timing timing = kept.run(script);
      ASSERT_EQ(timing.finished, run % 5 != 4);
      ASSERT_EQ(timing.task_us, expected.task_us);
      ASSERT_EQ(timing.hbm_busy_us, expected.hbm_busy_us);
      ASSERT_EQ(timing.traffic.l2_hit_bytes, expected.traffic.l2_hit_bytes);
      for (std::size_t core = 0; core < programs.size(); ++core) {
        ASSERT_EQ(timing.cores.at(core).busy, expected.cores.at(core).busy);
      }
    }
  }
}

}  // namespace
}  // namespace ascsim::test
