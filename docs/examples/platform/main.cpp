// An NPU and a traffic generator share a bus and a DRAM. A host thread runs ascsim's gather on the
// NPU, first alone and then beside the generator, and verifies the results in the DRAM's own bytes.
#include <cstdio>
#include <cstring>
#include <systemc>
#include <vector>

#include "acl/acl.h"
#include "bus.h"
#include "dram.h"
#include "index_select/index_select.h"
#include "sim/platform/npu.h"
#include "traffic_generator.h"

namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::int64_t kRows = 2048;
constexpr std::int64_t kColumns = 128;
constexpr std::int64_t kIndices = 1024;

// The acl calls of any process reach the NPU.
template <class T>
void* to_device(const std::vector<T>& values) {
  const std::size_t bytes = values.size() * sizeof(T);
  void* buffer = nullptr;
  aclrtMalloc(&buffer, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(buffer, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return buffer;
}

class Platform : public sc_core::sc_module {
 public:
  bool passed = false;

  Platform(const sc_core::sc_module_name& name, sc_core::sc_trace_file* waves) : sc_module(name) {
    npu_.gm.bind(bus_.initiators);
    generator_.socket.bind(bus_.initiators);
    generator_.enabled.bind(competing_);
    bus_.target.bind(dram_.socket);
    SC_THREAD(run_host);
    set_stack_size(1 << 20);

    npu_.trace_cores(waves, {0, 1});
    sc_core::sc_trace(waves, competing_, "platform.generator.enabled");
    sc_core::sc_trace(waves, bus_.owner, "platform.bus.owner");
    sc_core::sc_trace(waves, dram_.refreshing, "platform.dram.refreshing");
  }

 private:
  using SC_CURRENT_USER_MODULE = Platform;  // for SC_THREAD before SystemC 3

  void run_host() {
    passed = gather("first launch") && gather("alone");
    competing_ = true;
    passed = gather("beside the generator") && passed;
    std::printf("The generator read %llu KiB, and the DRAM refreshed %d times.\n",
                static_cast<unsigned long long>(generator_.bytes_read >> 10), dram_.refreshes);
    sc_core::sc_stop();
  }

  // Each call has new buffers, so it finds nothing in L2.
  bool gather(const char* label) {
    std::vector<float> table(kRows * kColumns);
    for (std::size_t i = 0; i < table.size(); ++i) table[i] = static_cast<float>(i);
    std::vector<std::int32_t> index(kIndices);
    for (std::int32_t i = 0; i < kIndices; ++i) index[i] = i * 7919 % kRows;
    void* const out = to_device(std::vector<float>(kIndices * kColumns));

    const std::int64_t shape[] = {kRows, kColumns};
    const std::int64_t offset[] = {0, 0};
    const double began_us = sc_core::sc_time_stamp().to_seconds() * 1e6;
    const char* const refusal =
        IndexSelect(nullptr, to_device(table), to_device(index), out, sizeof(float),
                    sizeof(std::int32_t), kIndices, 2, 0, shape, offset, shape, 0, 0, 0);
    // The launch has returned at once. Simulated time passes here.
    if (refusal != nullptr || aclrtSynchronizeStream(nullptr) != ACL_SUCCESS) return false;

    const unsigned char* const result = &dram_.bytes[npu_.bus_address(out)];
    constexpr std::size_t kRowBytes = kColumns * sizeof(float);
    int wrong = 0;
    for (std::int64_t i = 0; i < kIndices; ++i) {
      wrong += std::memcmp(result + i * kRowBytes, &table[index[i] * kColumns], kRowBytes) != 0;
    }
    const ascsim::Report& report = npu_.session().reports().back();
    std::printf("%-21s task %6.2f us, in memory after %6.2f us, %d wrong rows\n", label,
                report.task_us(), sc_core::sc_time_stamp().to_seconds() * 1e6 - began_us, wrong);
    return wrong == 0 && report.findings.empty();
  }

  ascsim::Npu npu_{"npu", ascsim::Chip("910B1"), {.memory_bytes = 8 * kMiB}};
  TrafficGenerator generator_{"generator", 8 * kMiB, kMiB};
  Bus bus_{"bus"};
  Dram dram_{"dram", 9 * kMiB};
  sc_core::sc_signal<bool> competing_{"competing"};
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  tlm::tlm_global_quantum::instance().set(sc_core::sc_time(64, sc_core::SC_NS));
  sc_core::sc_trace_file* const waves = sc_core::sc_create_vcd_trace_file("platform");
  Platform platform("platform", waves);
  sc_core::sc_start();
  sc_core::sc_close_vcd_trace_file(waves);
  std::puts(platform.passed ? "platform: passed" : "platform: FAILED");
  return platform.passed ? 0 : 1;
}
