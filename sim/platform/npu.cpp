#include "sim/platform/npu.h"

#include <fmt/core.h>

#include <bit>
#include <optional>
#include <stdexcept>
#include <utility>

#include "sim/platform/npu_registry.h"
#include "sim/platform/platform_queue.h"
#include "sim/platform/traced_waves.h"

namespace ascsim {
namespace {

// L2's tags cannot tell higher addresses apart.
constexpr std::uint64_t kBusAddressLimit = std::uint64_t{1} << 44;

Range gm_range(const char* what, std::uint64_t bus_address, std::uint64_t bytes) {
  if (bus_address % kGmAlignment != 0) {
    throw std::invalid_argument(fmt::format("{} starts at {:#x}, which is no multiple of {}", what,
                                            bus_address, kGmAlignment));
  }
  if (bytes == 0 || bus_address > kBusAddressLimit || bytes > kBusAddressLimit - bus_address) {
    throw std::invalid_argument(
        fmt::format("{} must have some bytes, and must end below {:#x}", what, kBusAddressLimit));
  }
  return bytes_from(kFirstGmAddress + static_cast<std::int64_t>(bus_address),
                    static_cast<std::int64_t>(bytes));
}

NpuOptions checked(NpuOptions options) {
  const int most = options.max_transaction_bytes;
  if (most < kBlockBytes || most > models::kSegmentBytes || !std::has_single_bit<unsigned>(most)) {
    throw std::invalid_argument(fmt::format(
        "max_transaction_bytes is {}, and must be a power of two from 32 to 8192", most));
  }
  const LaunchOptions& launch = options.launch;
  if (!launch.timing || launch.warm_l2 || launch.clear_l2 || launch.trace || launch.waves) {
    throw std::invalid_argument(
        "an Npu needs timing, and has no warm_l2, clear_l2, trace or waves; Npu::trace_cores gives "
        "its waves");
  }
  if (sc_core::sc_get_time_resolution().to_seconds() > 1.5e-12) {
    throw std::invalid_argument("an Npu needs a time resolution of 1 ps or finer");
  }
  return options;
}

}  // namespace

class NpuSession final : public Session {
 public:
  NpuSession(std::string name, Chip chip, LaunchOptions options)
      : Session(std::move(chip), std::move(options)), name_(std::move(name)) {
    leave_thread();
  }
  using Session::use_queue;

 private:
  void on_report(Report& report) override {
    for (const Finding& finding : report.findings) on_host_finding(finding);
  }
  void on_host_finding(const Finding& finding) override {
    SC_REPORT_WARNING("ascsim/finding", fmt::format("{}: {}", name_, to_string(finding)).c_str());
  }

  std::string name_;
};

struct Npu::Parts {
  Parts(const char* name, const Chip& chip, const NpuOptions& options)
      : cores(chip),
        session(name, chip, options.launch),
        bridge("bridge", session.device().memory(), options) {}

  models::ChipCores cores;
  NpuSession session;
  models::ChipState state{session.device().chip().parameters()};
  std::optional<platform::TracedWaves> waves;
  models::ChipModule chip{"chip", session.device().chip().parameters(), state, cores.specs()};
  platform::GmBridge bridge;
  platform::PlatformQueue* queue = nullptr;  // the session owns it
  int device_id = 0;
  bool has_host_error = false;
};

Npu::Npu(const sc_core::sc_module_name& name, const Chip& chip, const NpuOptions& options)
    : sc_module(name), gm("gm"), parts_(new Parts(this->name(), chip, checked(options))) {
  Parts& parts = *parts_;
  Device& device = parts.session.device();
  device.memory().confine(gm_range("the NPU's memory", options.memory_base, options.memory_bytes));
  parts.state.process_starts = options.launch.starts_process;
  parts.chip.gm_socket().bind(parts.bridge.l2);
  parts.bridge.bus_socket().bind(gm);

  auto queue = std::make_unique<platform::PlatformQueue>("queue", device, parts.chip, parts.bridge);
  parts.queue = queue.get();
  parts.session.use_queue(std::move(queue));
  parts.bridge.on_error = [&parts](const std::string& message) {
    // The many transactions of one host copy fail together, and one finding says enough.
    if (parts.queue->fail_launches(message) || std::exchange(parts.has_host_error, true)) return;
    parts.session.add_host_finding({.kind = FindingKind::crash, .message = message});
  };
  parts.device_id = platform::NpuRegistry::instance().add(parts.session);
}

Npu::~Npu() { platform::NpuRegistry::instance().remove(parts_->device_id); }

int Npu::device_id() const { return parts_->device_id; }

Session& Npu::session() { return parts_->session; }

void Npu::launch(const Kernel& kernel, std::int64_t blocks, void* stream, Site site) {
  parts_->session.enqueue(kernel, blocks, site, stream);
}

const sc_core::sc_event& Npu::launch_done() const { return parts_->queue->launch_done(); }

bool Npu::idle() const { return parts_->queue->is_idle(); }

void* Npu::map(std::uint64_t bus_address, std::uint64_t bytes, const std::string& name) {
  const Range range = gm_range("the mapping", bus_address, bytes);
  return parts_->session.device().memory().allocate_at(range.begin, range.size(), name).data;
}

std::uint64_t Npu::bus_address(const void* pointer) {
  const GmBuffer* const buffer = parts_->session.device().memory().find(pointer);
  if (buffer == nullptr || buffer->freed) {
    throw std::invalid_argument(fmt::format("{} is in no buffer of {}", pointer, name()));
  }
  return buffer->address + buffer->offset_of(pointer) - kFirstGmAddress;
}

void Npu::trace_cores(sc_core::sc_trace_file* file, const std::set<int>& cores) {
  if (parts_->waves || sc_core::sc_get_status() != sc_core::SC_ELABORATION) {
    throw std::invalid_argument("trace_cores may be called once, before the simulation starts");
  }
  platform::TracedWaves& waves = parts_->waves.emplace(fmt::format("{}_waves", basename()).c_str(),
                                                       parts_->session.device().chip(), cores);
  parts_->chip.record(waves);
  waves.add_to(file, name());
}

}  // namespace ascsim
