// How kernels and the chip take turns must reach no result.
#include <gmock/gmock.h>
#include <sched.h>

#include <thread>
#include <utility>

#include "kernel_operator.h"
#include "sim/report/format.h"
#include "sim/runtime/device.h"

namespace ascsim {
namespace {

constexpr int kWords = 8;  // of a block
constexpr int kLoads = 8;
// The helper thread starts only when many cores have each produced several full batches.
constexpr int kBusyBlocks = 16;
constexpr int kBusyWork = 1500;

// Each block works for a time of its own, signals, and then polls for its neighbour's signal.
void work_and_meet(std::int32_t* signals, int work) {
  using namespace AscendC;
  GlobalTensor<int32_t> gm;
  gm.SetGlobalBuffer(signals);
  LocalTensor<int32_t> mine(TPosition::VECCALC, 0, kWords);
  LocalTensor<int32_t> seen(TPosition::VECCALC, 32, kWords);
  for (int step = 0; step < work * (1 + GetBlockIdx() % 3); ++step) Duplicate(mine, 1, kWords);
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm[GetBlockIdx() * kWords], mine, kWords);
  for (int step = 0; step < kLoads; ++step) {  // meanwhile, some neighbours signal
    DataCopy(seen, gm[(GetBlockNum() + step) * kWords], kWords);
    PipeBarrier<PIPE_ALL>();
  }
  do {
    PipeBarrier<PIPE_ALL>();
    DataCopy(seen, gm[(GetBlockIdx() + 1) % GetBlockNum() * kWords], kWords);
    PipeBarrier<PIPE_ALL>();
  } while (seen.GetValue(0) == 0);
}

// Every figure and finding of the launch.
std::string outcome(int blocks, int work, const LaunchOptions& options = {}) {
  std::vector<std::int32_t> signals(std::size_t{1} * (blocks + kLoads) * kWords);
  Device device(Chip("A2"));
  device.memory().attach(signals.data(), std::ssize(signals) * 4, "signals");
  const Report report =
      device.launch({"meet", Arch::dav_2201, true, [&] { work_and_meet(signals.data(), work); }},
                    blocks, options);
  EXPECT_EQ(std::ranges::count(signals, 1), blocks * kWords);
  return to_json("A2", {&report, 1});
}

TEST(ChipRunner, TheBatchSizeDoesNotReachAPoll) {
  for (const int work : {5, 200}) {
    const std::string expected = outcome(6, work);
    for (const std::size_t size : {1, 7, 100}) {
      EXPECT_EQ(outcome(6, work, {.test_hooks = {.batch_size = size}}), expected) << size;
    }
  }
}

// Counts the events that the chip announces on another thread than the one that launched.
struct HelperThreadEvents : Listener {
  void on_instruction(const InstructionEvent& /*event*/) override {
    if (std::this_thread::get_id() != caller) ++count;
  }

  std::thread::id caller = std::this_thread::get_id();
  std::int64_t count = 0;
};

TEST(ChipRunner, OneHostCpuGivesWhatSeveralDo) {
  cpu_set_t all;
  ASSERT_EQ(sched_getaffinity(0, sizeof all, &all), 0);
  if (CPU_COUNT(&all) == 1) GTEST_SKIP() << "the helper thread needs a second CPU";
  HelperThreadEvents helper;
  const LaunchOptions options{.listeners = {&helper}};
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  const std::string alone = outcome(kBusyBlocks, kBusyWork, options);
  ASSERT_EQ(sched_setaffinity(0, sizeof all, &all), 0);
  EXPECT_EQ(helper.count, 0);

  // A busy host may not schedule the helper during a launch, so some rounds do not count.
  int helped_rounds = 0;
  for (int round = 0; round < 100 && helped_rounds < 3; ++round) {
    ASSERT_EQ(outcome(kBusyBlocks, kBusyWork, options), alone);
    if (std::exchange(helper.count, 0) > 0) ++helped_rounds;
  }
  EXPECT_EQ(helped_rounds, 3);
}

class GivesUp : public Listener {
 public:
  explicit GivesUp(int events) : events_(events) {}
  void on_instruction(const InstructionEvent& /*event*/) override {
    if (--events_ == 0) throw std::range_error("enough");
  }

 private:
  int events_;
};

TEST(ChipRunner, AListenersExceptionReachesTheCaller) {
  for (const int events : {1, 20000}) {
    GivesUp listener(events);
    EXPECT_THROW(outcome(kBusyBlocks, kBusyWork, {.listeners = {&listener}}), std::range_error);
  }
  outcome(2, 1);
}

}  // namespace
}  // namespace ascsim
