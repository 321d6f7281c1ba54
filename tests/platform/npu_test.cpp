// The Npu module in a platform: its protocol, its values, its launches and its faults.
#include "sim/platform/npu.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "models/system/simulation_scope.h"
#include "sim/platform/spawn.h"
#include "tests/platform/host.h"
#include "tests/platform/kept_stack_bounds.h"
#include "tests/platform/protocol_checker.h"
#include "tests/platform/test_memory.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

double now_us() { return sc_core::sc_time_stamp().to_seconds() * 1e6; }

void start_simulation() {
  [[maybe_unused]] const KeptStackBounds bounds;
  sc_core::sc_start(sc_core::sc_time(50, sc_core::SC_MS), sc_core::SC_EXIT_ON_STARVATION);
}

// Runs each function as a thread, and returns when all have ended. A clock ticks all the while.
void simulate(const std::vector<std::function<void()>>& hosts) {
  const sc_core::sc_clock clock("clock", 1, sc_core::SC_US);
  sc_core::sc_report_handler::set_actions("ascsim/finding", sc_core::SC_DO_NOTHING);
  std::size_t ended = 0;
  for (const auto& host : hosts) {
    platform::spawn_thread("host", 1 << 20, [&] {
      host();
      if (++ended == hosts.size()) sc_core::sc_pause();
    });
  }
  start_simulation();
  EXPECT_EQ(ended, hosts.size());
}

struct Platform {
  explicit Platform(Answers answers = Answers::four_phases, BackDoor back_door = BackDoor::debug,
                    NpuOptions options = {}, const Chip& chip = small_chip())
      : memory("memory", answers, back_door),
        npu("npu", chip, with_transport(std::move(options), answers)) {
    npu.gm.bind(checker.in);
    checker.out.bind(memory.socket);
  }
  ~Platform() { EXPECT_THAT(checker.violations, IsEmpty()); }

  static NpuOptions with_transport(NpuOptions options, Answers answers) {
    if (answers <= Answers::waiting) options.transport = Transport::loosely_timed;
    return options;
  }
  const std::vector<Report>& reports() { return npu.session().reports(); }
  std::string findings() {
    std::string text;
    for (const Finding& finding : npu.session().total().findings) text += to_string(finding);
    return text;
  }

  models::SimulationScope scope;
  TestMemory memory;
  ProtocolChecker checker{"checker"};
  Npu npu;
};

TEST(Npu, EveryKindOfTargetEndsUpWithTheResults) {
  constexpr std::size_t kCount = 8 * 2504;  // blocks share sectors, and the last one is partial
  for (const Answers answers :
       {Answers::annotating, Answers::waiting, Answers::four_phases, Answers::any_shortcut}) {
    for (const BackDoor back_door : {BackDoor::none, BackDoor::debug, BackDoor::dmi}) {
      SCOPED_TRACE(testing::Message() << int(answers) << " " << int(back_door));
      // L2 is so small that it evicts results while the kernel runs.
      Platform on(answers, back_door, {.memory_base = 0x10000},
                  small_chip().replace({{"l2.bytes", 65536}}));
      simulate({[&] {
        void* const x = upload(counting(kCount, 0));
        void* const y = upload(Words(kCount + 1, -1));
        EXPECT_EQ(on.memory.words_at(0x10000, kCount), counting(kCount, 0));
        const std::int64_t before = on.memory.written_by_transactions;
        add_one(nullptr, 8, x, y, kCount);
        add_one(nullptr, 8, y, x, kCount);
        EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
        EXPECT_EQ(on.memory.words_at(on.npu.bus_address(x), kCount), counting(kCount, 2));
        EXPECT_THAT(on.memory.words_at(on.npu.bus_address(y) + 4 * (kCount - 1), 3),
                    ElementsAre(kCount, -1, std::int32_t(0xA5A5A5A5)));
        EXPECT_GE(on.memory.written_by_transactions - before, 2 * 4 * kCount);
        EXPECT_EQ(download(y, kCount), counting(kCount, 1));
      }});
      EXPECT_EQ(on.findings(), "");
      EXPECT_EQ(on.checker.open(), 0);
      EXPECT_GT(on.checker.transactions, 4 * 4 * kCount / 512 / 2);
      if (answers != Answers::annotating) {
        EXPECT_GT(on.checker.most_open, 1);
      }
    }
  }
}

TEST(Npu, KeepsToTheLongestTransactionThatItIsGiven) {
  for (const unsigned longest : {32, 8192}) {
    for (const BackDoor back_door : {BackDoor::none, BackDoor::debug}) {
      Platform on(Answers::any_shortcut, back_door,
                  {.max_transaction_bytes = static_cast<int>(longest)});
      on.memory.put(512, counting(8192, 0));
      simulate({[&] {
        add_one(nullptr, 1, on.npu.map(512, 4 * 8192), on.npu.map(65536, 4 * 8192), 8192);
        aclrtSynchronizeDevice();
      }});
      EXPECT_EQ(on.memory.words_at(65536, 8192), counting(8192, 1));
      EXPECT_EQ(on.memory.longest_access, longest);
    }
  }
}

TEST(Npu, WritesNothingToABufferThatIsGone) {
  Platform on;
  simulate({[&] {
    void* const x = upload(counting(65536, 0));
    void* const y = on.npu.map(1 << 20, 4 * 65536);
    add_one(nullptr, 1, x, y, 65536);
    sc_core::wait(2, sc_core::SC_US);
    on.memory.fails = true;  // so the launch ends with dirty lines in L2
    EXPECT_NE(aclrtSynchronizeDevice(), ACL_SUCCESS);
    sc_core::wait(2, sc_core::SC_US);
    on.memory.fails = false;
    aclrtFree(y);
    on.memory.put(1 << 20, Words(65536, 7));
    spin(nullptr, 1, 10);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
  }});
  EXPECT_EQ(on.memory.words_at(1 << 20, 65536), Words(65536, 7));
}

TEST(Npu, ItsWavesFollowThePlatformsClock) {
  const std::string path = testing::TempDir() + "npu" + std::to_string(getpid());
  Platform on;
  sc_core::sc_trace_file* const file = sc_core::sc_create_vcd_trace_file(path.c_str());
  file->set_time_unit(1, sc_core::SC_PS);
  on.npu.trace_cores(file, {0});
  simulate({[&] {
    void* const x = upload(counting(32768, 0));
    sc_core::wait(3, sc_core::SC_US);
    add_one(nullptr, 2, x, x, 32768);
    aclrtSynchronizeDevice();
  }});
  sc_core::sc_close_vcd_trace_file(file);

  std::ifstream stream(path + ".vcd");
  const std::string text(std::istreambuf_iterator<char>(stream), {});
  std::remove((path + ".vcd").c_str());
  const std::size_t scope = text.find("module mte2", text.find("module vector0"));
  const std::string code = text.substr(text.find("  state", scope) - 5, 5);
  std::vector<double> edges_ns;  // of MTE2's state 1, which is busy
  std::istringstream lines(text.substr(text.find("$dumpvars")));
  double now_ns = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) now_ns = std::stod(line.substr(1)) / 1000;
    if (line.ends_with(code) && (std::stoi(line.substr(1)) == 1) != (edges_ns.size() % 2 == 1)) {
      edges_ns.push_back(now_ns);
    }
  }
  ASSERT_FALSE(edges_ns.empty());
  EXPECT_NEAR(edges_ns.front(), 3000, 500);
  double busy_ns = 0;
  for (std::size_t i = 0; i + 1 < edges_ns.size(); i += 2) busy_ns += edges_ns[i + 1] - edges_ns[i];
  EXPECT_NEAR(busy_ns, on.reports()[0].timing->cores[0].busy[Pipe::mte2], 0.1);
}

TEST(Npu, TheCheckerOfTheseTestsNoticesBrokenRules) {
  const models::SimulationScope scope;
  TestMemory memory("memory", Answers::four_phases, BackDoor::none);
  ProtocolChecker checker("checker");
  struct Source : sc_core::sc_module {
    explicit Source(const sc_core::sc_module_name& name) : sc_module(name) {}
    tlm_utils::simple_initiator_socket<Source> socket{"socket"};
  } source("source");
  source.socket.bind(checker.in);
  checker.out.bind(memory.socket);
  std::array<tlm::tlm_generic_payload, 2> payloads;
  simulate({[&] {
    for (tlm::tlm_generic_payload& payload : payloads) {
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay(1, sc_core::SC_US);
      source.socket->nb_transport_fw(payload, phase, delay);
    }
  }});
  EXPECT_THAT(checker.violations,
              ElementsAre("no data", "no memory manager, or no reference", "request exclusion"));
}

// The harness gets each latency at once, and the module gets it only when the response comes.
TEST(Npu, TakesAsLongAsTheHarnessWithTheSameMemory) {
  constexpr std::size_t kCount = 8 * 8192;
  const auto run = [&] {
    void* const x = upload(counting(kCount, 0));
    add_one(nullptr, 8, x, upload(Words(kCount)), kCount);
    add_one_by_scalar(nullptr, upload(counting(256, 0)), x, 256);
    aclrtSynchronizeDevice();
  };
  const Chip chip = small_chip().replace({{"mte2.requests", 12}});
  std::vector<Report> expected;
  {
    const Session session(chip);
    run();
    expected = session.reports();
  }
  for (const Answers answers : {Answers::annotating, Answers::waiting, Answers::four_phases}) {
    Platform on(answers, BackDoor::dmi, {}, chip);
    simulate({run});
    ASSERT_EQ(on.reports().size(), 2);
    for (int i = 0; i < 2; ++i) {
      EXPECT_NEAR(on.reports()[i].cycles(), expected[i].cycles(), 2);
      EXPECT_EQ(on.reports()[i].timing->traffic.hbm_read_bytes,
                expected[i].timing->traffic.hbm_read_bytes);
    }
  }
}

TEST(Npu, ReadsWhatOthersHaveWrittenAndKeepsL2BetweenLaunches) {
  Platform on;
  simulate({[&] {
    void* const x = on.npu.map(0x20000, 4096);
    void* const y = on.npu.map(0x30000, 4096);
    for (const int first : {100, 200}) {
      on.memory.put(0x20000, counting(1024, first));
      add_one(nullptr, 1, x, y, 1024);
      sc_core::wait(on.npu.launch_done());
      EXPECT_EQ(on.memory.words_at(0x30000, 1024), counting(1024, first + 1));
    }
    add_one_by_scalar(nullptr, y, x, 5);
    aclrtSynchronizeDevice();
    EXPECT_THAT(on.memory.words_at(0x20000, 6), ElementsAre(202, 203, 204, 205, 206, 205));
  }});
  EXPECT_EQ(on.reports()[0].timing->traffic.l2_hit_bytes, 0);
  EXPECT_EQ(on.reports()[1].timing->traffic.l2_hit_bytes, 4096);
}

TEST(Npu, LaunchesReturnAtOnceAndStreamsShareTheCores) {
  Platform on;
  simulate({[&] {
    const OwnStream first, second;
    sc_core::wait(5, sc_core::SC_US);
    const RecordedEvent start(first);
    spin(first, 6, 10'000);
    spin(second, 4, 4'000);  // two cores run its four blocks
    const RecordedEvent both(second);
    aclrtStreamWaitEvent(first, both.handle);
    spin(first, 8, 1'000);
    EXPECT_EQ(now_us(), 5);
    EXPECT_FALSE(on.npu.idle());
    aclrtSynchronizeStream(second);
    EXPECT_NEAR(now_us(), 5 + 2 * 4 + 2, 0.1);
    EXPECT_NEAR(both.us_since(start), 2 * 4 + 2, 0.1);
    aclrtSynchronizeStream(first);
    EXPECT_NEAR(now_us(), 5 + 12 + 3, 0.1);
  }});
  EXPECT_EQ(on.reports()[0].timing->cores.size(), 2);
  EXPECT_EQ(on.findings(), "");
}

TEST(Npu, TwoLaunchesWithBarriersDoNotStarveEachOther) {
  Platform on;
  simulate({[&] {
    const OwnStream first, second, third;
    spin(first, 5, 3'000);
    spin(second, 6, 1'000, true);
    spin(third, 6, 1'000, true);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
  }});
  EXPECT_EQ(on.reports().size(), 3);
  EXPECT_EQ(on.findings(), "");
}

TEST(Npu, SeveralShareOneMemory) {
  const models::SimulationScope scope;
  TestMemory memory("memory", Answers::waiting, BackDoor::dmi);
  Npu left("left", small_chip(), {.transport = Transport::loosely_timed});
  Npu right("right", small_chip(), {.transport = Transport::loosely_timed});
  left.gm.bind(memory.socket);
  right.gm.bind(memory.socket);
  memory.put(0, counting(32768, 0));
  const auto half_on = [&](Npu& npu, int half) {
    return [&npu, half] {
      EXPECT_EQ(aclrtSetDevice(npu.device_id()), ACL_SUCCESS);
      auto* const x = static_cast<std::int32_t*>(npu.map(0, 131072)) + half * 16384;
      add_one(nullptr, 4, x, x, 16384);
      aclrtSynchronizeDevice();
    };
  };
  simulate({half_on(left, 0), half_on(right, 1)});
  EXPECT_EQ(memory.words_at(0, 32768), counting(32768, 1));
  EXPECT_EQ(left.session().schedule().at(0).start_us, right.session().schedule().at(0).start_us);
  EXPECT_EQ(aclrtSetDevice(2), ACL_ERROR_RT_INVALID_DEVICEID);
}

TEST(Npu, GoesOnAfterAFault) {
  Platform on(Answers::four_phases, BackDoor::debug, {.launch = {.timeout_s = 0.5}});
  simulate({[&] {
    void* const x = upload(counting(8192, 0));
    crash(nullptr, 8, x);
    add_one(nullptr, 8, x, x, 8192);  // is dropped
    EXPECT_NE(aclrtSynchronizeDevice(), ACL_SUCCESS);

    void* const nowhere = on.npu.map(1 << 30, 4096);
    add_one(nullptr, 1, nowhere, x, 1024);
    EXPECT_NE(aclrtSynchronizeDevice(), ACL_SUCCESS);
    aclrtFree(nowhere);

    loop_for_ever(nullptr);
    EXPECT_NE(aclrtSynchronizeDevice(), ACL_SUCCESS);

    add_one(nullptr, 8, x, x, 8192);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    EXPECT_EQ(download(x, 8192), counting(8192, 1));
  }});
  ASSERT_EQ(on.reports().size(), 4);
  EXPECT_THAT(on.findings(),
              testing::AllOf(HasSubstr("the kernel trapped"), HasSubstr("[timeout]"),
                             HasSubstr("TLM_ADDRESS_ERROR_RESPONSE for address 0x4000")));
}

TEST(Npu, WarnsOfAHostThatDoesNotWait) {
  Platform on;
  simulate({[&] {
    void* const x = upload(counting(1024, 0));
    add_one(nullptr, 1, x, x, 1024);
    EXPECT_EQ(download(x, 1024), counting(1024, 0));  // as on a device, the kernel has not run yet
    aclrtSynchronizeDevice();
  }});
  EXPECT_THAT(on.findings(), HasSubstr("aclrtMemcpy reads bytes 0..4095 of allocation 1"));
}

TEST(Npu, TakesLaunchesBeforeTheSimulationStartsButCannotWaitThere) {
  Platform on;
  void* const x = upload(counting(1024, 0));
  add_one(nullptr, 1, x, x, 1024);
  sc_core::sc_report_handler::set_actions("ascsim/finding", sc_core::SC_DO_NOTHING);
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_ERROR_INVALID_PARAM);
  EXPECT_THAT(on.findings(), HasSubstr("needs an SC_THREAD"));
  start_simulation();
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
  EXPECT_EQ(download(x, 1024), counting(1024, 1));
}

TEST(Npu, ReusesFreedAddressesAndRefusesBadOnes) {
  Platform on(Answers::four_phases, BackDoor::debug, {.memory_base = 4096, .memory_bytes = 8192});
  simulate({[&] {
    void* const kept = upload(Words(1024));
    for (int i = 0; i < 3; ++i) {
      void* const x = upload(counting(1024, i));
      EXPECT_EQ(on.memory.words_at(8192, 1024), counting(1024, i));
      void* more = nullptr;
      EXPECT_EQ(aclrtMalloc(&more, 1, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION);
      aclrtFree(x);
    }
    EXPECT_EQ(on.npu.bus_address(static_cast<char*>(kept) + 8), 4096 + 8);
  }});
  EXPECT_THROW(on.npu.map(4096 + 512, 512), std::invalid_argument);
  EXPECT_THROW(on.npu.map(100, 512), std::invalid_argument);
  EXPECT_THROW(on.npu.bus_address(&on), std::invalid_argument);
}

TEST(Npu, RefusesBadOptions) {
  for (const NpuOptions& options :
       {NpuOptions{.memory_base = 8}, NpuOptions{.memory_bytes = 0},
        NpuOptions{.max_transaction_bytes = 384}, NpuOptions{.launch = {.timing = false}}}) {
    const models::SimulationScope scope;
    EXPECT_THROW(Npu("npu", small_chip(), options), std::invalid_argument);
  }
}

TEST(Npu, FollowsTheResolutionAndTheQuantumOfItsPlatform) {
  const auto run = [](sc_core::sc_time_unit resolution, double quantum_ns) {
    const models::SimulationScope scope;
    sc_core::sc_set_time_resolution(1, resolution);
    tlm::tlm_global_quantum::instance().set({quantum_ns, sc_core::SC_NS});
    TestMemory memory("memory", Answers::annotating, BackDoor::dmi);
    Npu npu("npu", small_chip(), {.transport = Transport::loosely_timed});
    npu.gm.bind(memory.socket);
    void* const x = upload(counting(65536, 0));
    add_one(nullptr, 1, x, x, 65536);
    add_one_by_scalar(nullptr, x, x, 256);
    start_simulation();
    tlm::tlm_global_quantum::instance().set(sc_core::SC_ZERO_TIME);
    return std::pair(npu.session().elapsed_us(), sc_core::sc_delta_count());
  };
  const auto [us, deltas] = run(sc_core::SC_PS, 0);
  EXPECT_NEAR(run(sc_core::SC_FS, 0).first, us, 0.001);
  const auto [us_ahead, deltas_ahead] = run(sc_core::SC_PS, 1000);
  EXPECT_NEAR(us_ahead, us, 0.01);
  EXPECT_LT(deltas_ahead, deltas);
}

}  // namespace
}  // namespace ascsim::test
