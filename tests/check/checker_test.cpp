// What random streams do not reach: signals, data caches, vector functions, flags and long runs.
#include "sim/check/checker.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/check/sync_tracker.h"
#include "sim/lowering/compiler_settings.h"

namespace ascsim {
namespace {

using enum Pipe;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr AccessMode kRead = AccessMode::read;
constexpr AccessMode kWrite = AccessMode::write;
constexpr std::int64_t kData = 1 << 20;
constexpr std::int64_t kWord = 1 << 21;

// Block k runs on core k.
class Launch {
 public:
  explicit Launch(const CheckerOptions& options = {.cores = 2}, bool checks = true)
      : checker_(options, findings_),
        tracker(options.cores, options.cores, checks ? &checker_ : nullptr),
        cores_(options.cores) {
    for (int core = 0; core < cores_; ++core) tracker.begin_block(core, core, vector_core(kData));
  }

  void issue(int core, Pipe pipe, Instruction::Work work, Site site = Site::here()) {
    tracker.instruction(core, {"Call", site, pipe, work});
  }
  void sync(int core, Pipe from, Pipe to) {
    issue(core, from, SetFlag{{from, to, 0}});
    issue(core, to, WaitFlag{{from, to, 0}});
  }
  void sync_all() {
    for (int core = 0; core < cores_; ++core) {
      issue(core, scalar, Barrier{});
      issue(core, mte3, SetCrossCore{});
      issue(core, scalar, WaitCrossCore{});
    }
  }
  void use(int core, Pipe pipe, AccessMode mode, std::int64_t address, std::int64_t bytes,
           Site site = Site::here(), bool cached = false) {
    const Space space = address < kData ? Space::ub : Space::gm;
    tracker.access(core, {"Call", site, pipe, space, mode, {address, bytes}, cached});
    issue(core, pipe, ScalarCall{});
  }
  // A copy of one block from GM to the start of UB.
  void load(int core, std::int64_t address, Site site = Site::here()) {
    tracker.access(core, {"Call", site, mte2, Space::gm, kRead, {address, 32}});
    use(core, mte2, kWrite, 0, 32, site);
  }
  void cached(int core, AccessMode mode, std::int64_t address, Site site = Site::here()) {
    use(core, scalar, mode, address, 4, site, true);
  }
  void clean(int core, std::int64_t address) { issue(core, scalar, CacheClean{address}); }
  void through(const int& vector_register, AccessMode mode, std::int64_t address,
               Site site = Site::here()) {
    tracker.access(0,
                   {"Reg", site, vector, Space::ub, mode, {address, 256}, false, &vector_register});
  }

  std::vector<std::string> end() {
    for (int core = 0; core < cores_; ++core) tracker.end_block(core);
    std::vector<std::string> texts;
    for (const Finding& finding : findings_.all()) texts.push_back(to_string(finding));
    return texts;
  }

 private:
  Findings findings_;
  Checker checker_;

 public:
  SyncTracker tracker;

 private:
  int cores_;
};

// Each scenario is faulty, and has one finding, unless `fixed`.
struct Scenario {
  const char* name;
  const char* says;
  void (*run)(Launch& launch, bool fixed);
};

const Scenario kScenarios[] = {
    {"signal_overtakes_data", "HardEvent::MTE3_S> before the signal",
     [](Launch& launch, bool fixed) {
       launch.use(0, mte3, kWrite, kData, 1024);
       if (fixed) launch.sync(0, mte3, scalar);
       launch.use(0, scalar, kWrite, kWord, 4);
       launch.use(1, scalar, kRead, kWord, 4);
       launch.use(1, mte2, kRead, kData, 1024);
     }},
    {"signal_by_copy_overtakes_data", "PipeBarrier<PIPE_MTE3>() before the signal",
     [](Launch& launch, bool fixed) {
       for (const bool sent : {false, true}) {
         if (sent) {
           launch.use(0, mte3, kWrite, kData, 1024);
           if (fixed) launch.issue(0, mte3, Barrier{});
           launch.use(0, mte3, kWrite, kWord, 32);
         }
         launch.use(1, mte2, kRead, kWord, 32);
         launch.sync(1, mte2, scalar);
         launch.use(1, scalar, kRead, 0, 4);
       }
       launch.use(1, mte2, kRead, kData, 1024);
     }},
    {"one_small_read_is_no_poll", "SyncAll()",
     [](Launch& launch, bool fixed) {
       launch.use(0, mte3, kWrite, kWord, 32);
       if (fixed) launch.sync_all();
       launch.use(1, mte2, kRead, kWord, 32);
       launch.sync(1, mte2, scalar);
       launch.use(1, scalar, kRead, 0, 4);
     }},
    {"data_from_before_a_barrier_proves_no_poll", "SyncAll()",
     [](Launch& launch, bool fixed) {
       launch.use(0, mte3, kWrite, kData, 1024);
       launch.sync_all();
       launch.use(0, scalar, kWrite, kWord, 4);
       if (fixed) launch.sync_all();
       launch.use(1, scalar, kRead, kWord, 4);
       launch.use(1, mte2, kRead, kData, 1024);
     }},
    {"repeated_reads_that_wait_for_nothing", "SyncAll()",
     [](Launch& launch, bool fixed) {
       for (int read = 0; read < (fixed ? 3 : 9); ++read) {
         if (read == 2) launch.use(0, scalar, kWrite, kWord, 4);
         launch.use(1, scalar, kRead, kWord, 4);
       }
     }},
    {"a_copied_value_that_only_the_vector_pipe_uses", "SyncAll()",
     [](Launch& launch, bool fixed) {
       launch.use(0, mte3, kWrite, kData, 1024);
       launch.issue(0, mte3, Barrier{});
       launch.use(0, mte3, kWrite, kWord, 32);
       launch.load(1, kWord);
       launch.issue(1, scalar, Barrier{});
       launch.use(1, vector, kRead, 0, 32);
       launch.use(1, scalar, kRead, fixed ? 0 : 64, 4);
       launch.use(1, mte2, kRead, kData, 1024);
     }},
    {"two_blocks_send_one_signal", "not ordered after the write by Call in block 1",
     [](Launch& launch, bool fixed) {
       if (!fixed) launch.use(1, mte3, kWrite, kWord + 28, 4);
       for (const bool sent : {false, true}) {
         if (sent) launch.use(0, mte3, kWrite, kWord, 32);
         launch.use(1, scalar, kRead, kWord, 4);
       }
       if (fixed) launch.use(1, mte3, kWrite, kWord, 32);  // a reset, after it has seen the signal
     }},
    {"poll_through_the_cache", "DataCacheCleanAndInvalid before each read",
     [](Launch& launch, bool fixed) {
       for (const bool sent : {false, true}) {
         if (sent) launch.use(0, scalar, kWrite, kWord, 4);
         if (fixed) launch.clean(1, kWord);
         launch.cached(1, kRead, kWord);
       }
     }},
    {"atomic_counter_carries_every_writer", "before the signal",
     [](Launch& launch, bool fixed) {
       launch.use(0, mte3, kWrite, kData, 1024);
       if (fixed) launch.sync(0, mte3, scalar);
       for (const int core : {0, 1}) launch.use(core, scalar, AccessMode::atomic, kWord, 4);
       launch.use(1, mte2, kRead, kData, 1024);
     }},
    {"write_stays_in_the_cache", "may still be in the data cache",
     [](Launch& launch, bool fixed) {
       launch.cached(0, kWrite, kData);
       if (fixed) launch.clean(0, kData);
       launch.sync_all();
       launch.clean(0, kData);
       launch.use(1, mte2, kRead, kData, 32);
     }},
    {"stale_line", "may be older",
     [](Launch& launch, bool fixed) {
       launch.cached(1, kRead, kData);
       launch.use(0, mte3, kWrite, kData + 32, 32);
       launch.sync_all();
       if (fixed) launch.clean(1, kData);
       launch.cached(1, kRead, kData + 32);
     }},
    {"shared_line", "[shared-cache-line]",
     [](Launch& launch, bool fixed) {
       for (const int core : {0, 1}) {
         launch.cached(core, kWrite, kData + core * (fixed ? 64 : 4));
         launch.issue(core, scalar, CacheClean{0, true});
       }
     }},
    {"copy_into_a_dirty_line", "[shared-cache-line]",
     [](Launch& launch, bool fixed) {
       launch.use(0, scalar, kWrite, kData, 4, Site::here(), !fixed);
       launch.use(1, mte3, kWrite, kData + 32, 32);
     }},
    {"store_then_load", "VEC_STORE, MemType::VEC_LOAD",
     [](Launch& launch, bool fixed) {
       int registers[2] = {};
       for (const int row : {0, 1, 2, 7, 8}) launch.through(registers[0], kWrite, row * 512);
       launch.through(registers[0], kRead, 512);
       launch.through(registers[1], kRead, 256);
       launch.tracker.memory_barrier(
           0, fixed ? Opcode::barrier_store_load : Opcode::barrier_store_store);
       launch.through(registers[1], kRead, 512);
       launch.issue(0, vector, VectorFunction{});
       launch.through(registers[1], kRead, 8 * 512);
       launch.issue(0, vector, VectorFunction{});
     }},
    {"function_against_a_copy", "HardEvent::V_MTE3",
     [](Launch& launch, bool fixed) {
       const int result = 0;
       for (int row = 0; row < 8; ++row) launch.through(result, kWrite, row * 512);
       launch.issue(0, vector, VectorFunction{});
       launch.use(0, mte3, kRead, 7 * 512 + (fixed ? 256 : 224), 32);
     }},
    {"set_twice", "[flag-set-twice]",
     [](Launch& launch, bool fixed) {
       const Flag flags[] = {{mte2, vector, 0}, {mte2, vector, fixed}};
       for (const Flag flag : flags) launch.issue(0, mte2, SetFlag{flag});
       for (const Flag flag : flags) launch.issue(0, vector, WaitFlag{flag});
     }},
    {"left_set", "[flag-left-set]",
     [](Launch& launch, bool fixed) {
       launch.issue(0, vector, SetFlag{{vector, mte2, 3}});
       if (fixed) launch.issue(0, mte2, WaitFlag{{vector, mte2, 3}});
     }},
    {"counter_overflow", "[event-limit]",
     [](Launch& launch, bool fixed) {
       const int rounds = fixed ? 15 : 16;
       for (int i = 0; i < 2 * rounds; ++i) launch.issue(i % 2, mte3, SetCrossCore{});
       for (int i = 0; i < 2 * rounds; ++i) launch.issue(i % 2, scalar, WaitCrossCore{});
     }},
    {"wait_ahead_of_its_data", "[not-modelled]",
     [](Launch& launch, bool fixed) {
       if (fixed) launch.use(0, mte2, kWrite, 0, 32);
       launch.issue(0, vector, WaitFlag{{mte2, vector, 0}});
       launch.use(0, vector, kRead, 0, 32);
       if (!fixed) launch.use(0, mte2, kWrite, 0, 32);
       launch.issue(0, mte2, SetFlag{{mte2, vector, 0}});
     }},
    {"one_row_among_many_gm_reads", "in block 0",
     [](Launch& launch, bool fixed) {
       launch.use(0, mte2, kRead, kData + 64, 64);
       for (int i = 0; i < 50000; ++i) launch.use(1, mte2, kRead, kData + i * 7919 % 3000 * 64, 64);
       launch.issue(1, scalar, Barrier{});
       launch.use(1, mte3, kWrite, kData + (fixed ? 128 : 64), 64);
     }},
    {"one_column_among_many_gm_writes", "bytes 1048976..1048976",
     [](Launch& launch, bool fixed) {
       for (int i = 0; i < 5000; ++i) launch.use(0, mte3, kWrite, kData + i * 7919 % 5000 * 8, 3);
       launch.use(1, mte3, kWrite, kData + 395, fixed ? 5 : 6);
     }},
    {"data_after_the_signal_is_not_its_fault", "SyncAll()",
     [](Launch& launch, bool fixed) {
       for (const bool sent : {false, true}) {
         if (sent) launch.use(0, scalar, kWrite, kWord, 4);
         if (sent) launch.use(0, mte3, kWrite, kData, 1024);
         launch.use(1, scalar, kRead, kWord, 4);
       }
       if (fixed) launch.sync_all();
       launch.use(1, mte2, kRead, kData, 1024);
     }},
    {"one_block_among_many_ub_reads", "HardEvent::V_MTE2",
     [](Launch& launch, bool fixed) {
       launch.use(0, vector, kRead, 0, 32);
       for (int i = 0; i < 50000; ++i) launch.use(0, vector, kRead, 64 + i % 499, 1 + i % 997);
       launch.use(0, mte2, kWrite, fixed ? 32 : 0, 32);
     }},
};

TEST(Checker, FindsEachFaultAndPassesItsFix) {
  for (const Scenario& scenario : kScenarios) {
    SCOPED_TRACE(scenario.name);
    Launch faulty;
    scenario.run(faulty, false);
    EXPECT_THAT(faulty.end(), ElementsAre(HasSubstr(scenario.says)));
    Launch fixed;
    scenario.run(fixed, true);
    EXPECT_THAT(fixed.end(), IsEmpty());
  }
}

TEST(Checker, NeedsVectorBarriersOnlyOn2201WithoutAutoSync) {
  for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
    for (const bool auto_sync : {false, true}) {
      const lowering::CompilerSettings compiler{arch, auto_sync};
      Launch launch({1, compiler.orders_scalar_accesses(), compiler.orders_vector_work()});
      launch.use(0, vector, kWrite, 0, 32);
      launch.use(0, vector, kRead, 0, 32);
      EXPECT_EQ(launch.end().size(), arch == Arch::dav_2201 && !auto_sync ? 1 : 0);
    }
  }
}

TEST(Checker, FindsDeadlockWithHazardsOff) {
  Launch launch({.cores = 2}, /*checks=*/false);
  launch.issue(1, mte3, SetCrossCore{});
  launch.issue(1, scalar, WaitCrossCore{});
  EXPECT_TRUE(launch.tracker.waits_for_others(1));
  EXPECT_FALSE(launch.tracker.stuck(1));
  launch.sync(0, mte2, vector);
  launch.issue(0, vector, WaitFlag{{mte2, vector, 0}}, Site::here("k", 7));
  EXPECT_FALSE(launch.tracker.stuck(0));
  launch.issue(0, scalar, Barrier{}, Site::here("k", 8));
  EXPECT_TRUE(launch.tracker.stuck(0));

  const std::string text = to_string(launch.tracker.deadlock());
  EXPECT_THAT(text, HasSubstr("k:7: note: in block 0, the vector pipe waits in Call for MTE2_V "
                              "event 0, which is set once and waited for 2 times"));
  EXPECT_THAT(text, HasSubstr("k:8: note: in block 0, the scalar pipe"));
  EXPECT_THAT(text, HasSubstr("cross-core flag 0, which block 0 has not set"));
}

TEST(Checker, IsStuckOnceABlockedPipeHasFilledItsQueue) {
  Launch launch;
  launch.issue(0, vector, WaitFlag{{mte2, vector, 0}});
  for (int i = 0; i < 10000; ++i) launch.use(0, vector, kWrite, 0, 32);
  EXPECT_TRUE(launch.tracker.stuck(0));
}

TEST(Checker, ALongScalarLoopRacesOnlyWithCopiesOfItsOwnBytes) {
  const auto findings = [](Pipe copier, std::int64_t copied, AccessMode last) {
    Launch launch({.cores = 1, .scalar_accesses_ordered = true});
    launch.use(0, mte2, kWrite, 8192, 32);
    for (int turn = 0; turn < 2; ++turn) {
      for (int i = 0; i < 100; ++i) launch.use(0, scalar, i % 2 == 0 ? kRead : kWrite, 4 * i, 4);
      if (turn == 0) launch.use(0, copier, copier == mte2 ? kWrite : kRead, copied, 32);
    }
    launch.use(0, scalar, last, 512, 4);
    return launch.end().size();
  };
  EXPECT_EQ(findings(mte2, 512, kRead), 1U);
  EXPECT_EQ(findings(mte2, 544, kWrite), 0U);
  EXPECT_EQ(findings(mte3, 512, kRead), 0U);
  EXPECT_EQ(findings(mte3, 512, kWrite), 1U);
}

}  // namespace
}  // namespace ascsim
