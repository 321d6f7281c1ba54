// A core that no chip has, defined only as data: a vector core with a fifth pipe, MTE1, which loads
// a second memory, L1. Execution, the checker and the chip model must all follow the description.
#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

#include "sim/exec/operation.h"
#include "sim/report/profile.h"
#include "sim/runtime/device.h"
#include "sim/runtime/kernel_run.h"

namespace ascsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::int64_t kL1Bytes = 16384;
constexpr std::int64_t kBytes = 8192;

// The instructions of that core, written as any API call is.
abi::LocalRef tensor(Space space, std::int64_t offset = 0) {
  return {offset, kBytes, abi::LocalRef::kNoRegion, 0, 0, DataType::u8, space};
}

void copy(Pipe pipe, const abi::LocalRef& local, const void* gm, bool to_gm, Site site) {
  perform(to_gm ? "Store" : "Load", site, [&](Operation& op) {
    op.on(pipe);
    const Footprint bytes{.bytes = kBytes};
    const auto [from, to] = std::pair(AccessMode::read, AccessMode::write);
    std::byte* data = op.use("local", local, bytes, to_gm ? from : to, {});
    const GmOperand operand = op.use("gm", abi::GmRef{gm}, bytes, to_gm ? to : from);
    const std::int64_t address = first_address_of(local.space) + local.address;
    op.flow([&](Flow& flow) {
      to_gm ? flow.copy(operand.address(), address, kBytes)
            : flow.copy(address, operand.address(), kBytes);
    });
    to_gm ? operand.store(0, data, kBytes) : operand.load(data, 0, kBytes);
    op.issue(Transfer{.gm_address = operand.address(), .burst_bytes = kBytes});
  });
}

void load(Pipe pipe, const abi::LocalRef& to, const void* from, Site site = Site::here()) {
  copy(pipe, to, from, false, site);
}

void store(void* to, const abi::LocalRef& from, Site site = Site::here()) {
  copy(Pipe::mte3, from, to, true, site);
}

void issue(Pipe pipe, const Instruction::Work& work, Site site = Site::here()) {
  perform("Sync", site, [&](Operation& op) { op.issue(pipe, work); });
}

void order(Pipe from, Pipe to) {
  issue(from, SetFlag{{from, to, 0}});
  issue(to, WaitFlag{{from, to, 0}});
}

class FivePipeCore : public testing::Test {
 protected:
  using Array = std::vector<std::uint8_t>;

  Report launch(const std::function<void()>& body) {
    CoreKind kind = vector_core(chip_.ub_bytes());
    kind.pipes.push_back({Pipe::mte1, PipeRole::gm_load});
    kind.memories.push_back({Space::l1, kL1Bytes});
    std::iota(a_.begin(), a_.end(), 1);
    std::iota(b_.begin(), b_.end(), 100);
    GlobalMemory memory;
    for (Array* array : {&a_, &b_, &x_, &y_}) memory.attach(array->data(), kBytes, "an array");
    Simulator simulator(chip_);
    const Kernel kernel{"five", Arch::dav_2201, true, body};
    return KernelRun(chip_, kind, memory, kernel, 1, {}, SignalGuard({})).run(simulator);
  }

  static std::vector<std::string> texts(const Report& report) {
    std::vector<std::string> texts;
    for (const Finding& finding : report.findings) texts.push_back(to_string(finding));
    return texts;
  }

  // Only a core's own ports limit its copies.
  Chip chip_ = Chip("A2").replace({{"l2.bandwidth_gb_s", 1e7}, {"gm.bandwidth_gb_s", 1e7}});
  Array a_ = Array(kBytes), b_ = a_, x_ = a_, y_ = a_;
};

TEST_F(FivePipeCore, EachMemoryKeepsItsOwnValuesAtTheSameOffset) {
  const Report report = launch([&] {
    load(Pipe::mte1, tensor(Space::l1), a_.data());
    load(Pipe::mte2, tensor(Space::ub), b_.data());
    order(Pipe::mte1, Pipe::mte3);
    order(Pipe::mte2, Pipe::mte3);
    store(x_.data(), tensor(Space::l1));
    store(y_.data(), tensor(Space::ub));
  });
  EXPECT_THAT(texts(report), IsEmpty());
  EXPECT_EQ(x_, a_);
  EXPECT_EQ(y_, b_);
}

TEST_F(FivePipeCore, TheFifthPipeRunsBesideTheOthers) {
  const auto two_loads = [&](Pipe second) {
    return launch([&] {
      load(Pipe::mte2, tensor(Space::ub), a_.data());
      load(second, tensor(Space::l1), b_.data());
    });
  };
  const Report apart = two_loads(Pipe::mte1);
  const double port_cycles = kBytes / chip_.values().at("mte2.bytes_per_cycle").value;
  EXPECT_GT(apart.timing.value().cores[0].busy[Pipe::mte1], port_cycles);
  EXPECT_LT(apart.cycles(), two_loads(Pipe::mte2).cycles());
  EXPECT_EQ(apart.profile->tracks.size(), 5);
}

TEST_F(FivePipeCore, EveryCheckReachesTheNewPipeAndMemory) {
  const auto findings = [&](const std::function<void()>& body) { return texts(launch(body)); };
  EXPECT_THAT(findings([&] {
                load(Pipe::mte1, tensor(Space::l1), a_.data());
                store(x_.data(), tensor(Space::l1));
              }),
              ElementsAre(AllOf(HasSubstr("reads L1 bytes 0..8191"), HasSubstr("MTE1_MTE3"))));
  EXPECT_THAT(findings([&] {
                load(Pipe::mte2, tensor(Space::ub), a_.data());
                store(x_.data(), tensor(Space::l1));
              }),
              ElementsAre(HasSubstr("reads L1 bytes 0..8191, which nothing has written")));
  EXPECT_THAT(findings([&] { load(Pipe::mte1, tensor(Space::l1, kBytes + 32), a_.data()); }),
              ElementsAre(HasSubstr("but L1 has 16384 bytes")));
  EXPECT_THAT(findings([&] {
                issue(Pipe::mte1, WaitFlag{{Pipe::vector, Pipe::mte1, 2}});
              }),
              ElementsAre(HasSubstr("the mte1 pipe waits in Sync for V_MTE1 event 2")));
}

}  // namespace
}  // namespace ascsim
