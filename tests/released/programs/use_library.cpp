// A C++ user of the installed headers, with a memory model and a listener of its own.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "models/memory.h"
#include "sim/report/explain.h"
#include "sim/report/format.h"
#include "sim/runtime/session.h"

#define EXPECT(condition) expect(condition, #condition)

void launch_twice(float* x);

namespace {

using namespace ascsim;

void expect(bool holds, const char* condition) {
  if (holds) return;
  std::printf("failed: %s\n", condition);
  std::exit(1);
}

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

// Each access takes 100 microseconds.
class SlowMemory : public models::MemoryTarget {
 public:
  SlowMemory(const sc_core::sc_module_name& name, std::int64_t& read_bytes)
      : MemoryTarget(name), read_bytes_(read_bytes) {}

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    const auto* access = payload.get_extension<models::AccessExtension>();
    EXPECT(access == nullptr || (access->core == 0 && !access->atomic));
    if (payload.is_read()) read_bytes_ += payload.get_data_length();
    delay += sc_core::sc_time(100, sc_core::SC_US);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  sc_core::sc_time busy_time() const override { return sc_core::SC_ZERO_TIME; }

 private:
  std::int64_t& read_bytes_;
};

struct BusyListener : Listener {
  void on_instruction(const InstructionEvent& event) override {
    EXPECT(event.start <= event.end && event.id.core == 0 && event.block == 0);
    EXPECT(event.stall_cycles >= 0 && name_of(event.stall) != nullptr);
    busy[event.id.pipe] += event.busy;
    if (event.id.pipe == Pipe::scalar) return;
    EXPECT(event.instruction.pipe == event.id.pipe);
    if (std::holds_alternative<Transfer>(event.instruction.work)) {
      EXPECT(has(event.instruction.call, "DataCopy"));
      EXPECT(has(event.instruction.site.file, "twice.asc") && event.instruction.site.line > 0);
      ++copies;
    }
  }

  PerPipe<double> busy{};
  int copies = 0;
};

void use_a_session() {
  std::int64_t read_bytes = 0;
  BusyListener listener;
  const LaunchOptions options{.timing = true,
                              .checks = true,
                              .warm_l2 = false,
                              .clear_l2 = true,
                              .timeout_s = 600,
                              .tiling_key = 7,
                              .policy = {.ignored = {FindingKind::past_tensor},
                                         .fatal = {finding_kind_named("flag-left-set")}},
                              .echo = false,
                              .profile = true,
                              .timeline = true,
                              .trace = {},
                              .watch = {},
                              .listeners = {&listener}};
  const Chip chip = Chip("910B1").replace({{"core.count", 4}});
  Session session(chip, options, [&] { return std::make_unique<SlowMemory>("gm", read_bytes); });
  std::vector<float> x(64, 1.5F);
  const GmBuffer& buffer = session.device().memory().attach(x.data(), 64 * sizeof(float), "x");
  launch_twice(x.data());

  EXPECT(session.synchronize() && &Session::current() == &session);
  EXPECT(x == std::vector<float>(64, 3.0F) && buffer.bytes == 256 && buffer.name == "x");
  EXPECT(session.reports().size() == 1 && session.host_findings().empty());
  const Report report = session.total();
  EXPECT(!report.has_errors() && !report.stopped && report.kernel == "twice");
  EXPECT(read_bytes >= 256 && report.task_us() > 100 && session.elapsed_us() == report.task_us());
  EXPECT(report.cycles() > 0 && report.core_us() > 0 && !report.bottleneck().empty());

  const Timing& timing = report.timing.value();
  EXPECT(timing.finished && timing.cores.size() == 1 && timing.cores[0].blocks == 1);
  EXPECT(timing.traffic.read_bytes == 256 && timing.traffic.written_bytes == 256);
  EXPECT(listener.copies == 2);
  for (const Pipe pipe : {Pipe::scalar, Pipe::vector, Pipe::mte2, Pipe::mte3}) {
    const double busy = timing.cores[0].busy[pipe];
    EXPECT(busy > 0 && std::abs(busy - listener.busy[pipe]) < 1e-6 * busy);
  }
  for (const Pipe pipe : kPipes) {
    const double us = timing.cores[0].busy[pipe] / chip.clock_mhz();
    EXPECT(std::abs(report.pipe_us(pipe) - us) <= 1e-9 * us);
    EXPECT(has(to_json(chip.name(), session.reports()), name_of(pipe)));
  }
  EXPECT(has(summary(report), "twice") && has(explain(report, chip), "twice.asc"));
  EXPECT(kReportFormat == 1 && json_string("a\"") == "\"a\\\"\"");
}

// These initialisers rely on the order of the structs' fields.
void initialise_by_position() {
  int calls = 0;
  const Kernel kernel{"count", Arch::dav_3510, false, [&] { ++calls; }, false};
  EXPECT(!kernel.auto_sync && !kernel.vf_fusion);
  const LaunchOptions options{false, true, false, true, 600.0, 3, {{}, {}}, true, false, false};
  EXPECT(!options.timing && options.checks && !options.warm_l2 && options.clear_l2);
  EXPECT(options.timeout_s == 600.0 && options.tiling_key == 3 && options.echo);
  EXPECT(!options.profile && !options.timeline);
  Device device(Chip("950"));
  const Report report = device.launch(kernel, 3, options);
  EXPECT(calls == 3 && report.blocks == 3 && !report.timing);

  const CoreTiming core{2, 100, {{10, 20, 30, 40}}, 5};
  EXPECT(core.busy[Pipe::scalar] == 10 && core.busy[Pipe::vector] == 20);
  EXPECT(core.busy[Pipe::mte2] == 30 && core.busy[Pipe::mte3] == 40 && core.conflict_cycles == 5);
  const Timing timing{true, 9, {core}, {1, 2, 3, 4, 5}, 6, 7, 0.5};
  EXPECT(timing.task_us == 9 && timing.traffic.hbm_written_bytes == 5 && timing.hbm_busy_us == 6);
  EXPECT(timing.cold_us == 7 && timing.assumed_share == 0.5);
  const Report made{"mine", "950", 1000, 2, 1, false, timing, 11};
  EXPECT(made.cycles() == 100 && made.pipe_us(Pipe::mte2) == 0.03 && made.instructions == 11);
  const Finding finding{
      FindingKind::race, Site::here("a.asc", 3), "mine", {{Site::here("b.asc", 4), "here"}}};
  EXPECT(has(to_string(finding), "a.asc:3: error: mine") && has(to_string(finding), "b.asc:4"));
}

void use_a_chip() {
  const Chip chip = Chip::from_toml(Chip("A2").to_toml());
  EXPECT(chip.name() == Chip::aliases().at("A2") && !Chip::names().empty());
  EXPECT(chip.arch() == Arch::dav_2201 && chip.core_count() == 48 && chip.ub_bytes() > 0);
  const ChipValue& count = chip.values().at("core.count");
  EXPECT(count.value == 48 && count.evidence == Evidence::documented && !count.source.empty());
}

}  // namespace

int main() {
  use_a_session();
  initialise_by_position();
  use_a_chip();
  std::puts("all as released");
}
