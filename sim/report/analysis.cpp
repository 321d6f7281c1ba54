#include "sim/report/analysis.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "sim/report/wording.h"

namespace ascsim {

Analysis::Analysis(const Report& report, const Chip& chip)
    : report(report),
      chip(chip),
      timing(report.timing.value()),
      profile(report.profile.get()),
      cores(std::ssize(timing.cores)) {
  for (const CoreTiming& core : timing.cores) conflict_cycles += core.conflict_cycles;
  // Static tensors may overlap.
  ub_used_bytes = std::min(total_bytes(report.ub_buffers), report.ub_bytes);
}

double Analysis::percent_of_task(double time_us) const {
  return wording::percent(time_us, timing.task_us);
}

double Analysis::port_bytes_per_cycle(Pipe mte) const {
  return chip_value(mte == Pipe::mte2 ? "mte2.bytes_per_cycle" : "mte3.bytes_per_cycle");
}

double Analysis::least_us(Pipe pipe) const {
  double cycles = 0;
  if (pipe == Pipe::mte2 || pipe == Pipe::mte3) {
    const Traffic& traffic = timing.traffic;
    cycles = static_cast<double>(pipe == Pipe::mte2 ? traffic.read_bytes : traffic.written_bytes) /
             port_bytes_per_cycle(pipe);
  } else {
    for (const CoreTiming& core : timing.cores) cycles += core.busy[pipe];
    if (pipe == Pipe::vector) cycles -= conflict_cycles;
  }
  return us(cycles) / chip.core_count();
}

double Analysis::least_l2_us() const {
  const auto bytes = static_cast<double>(timing.traffic.read_bytes + timing.traffic.written_bytes);
  return bytes / chip_value("l2.bandwidth_gb_s") / 1e3;
}

double Analysis::critical(Pipe pipe) const {
  double cycles = 0;
  for (const CallProfile& call : profile->calls) {
    if (call.pipe == pipe && !is_block_start(call)) cycles += call.critical;
  }
  return cycles;
}

double Analysis::block_start() const {
  double cycles = 0;
  for (const CallProfile& call : profile->calls) cycles += is_block_start(call) ? call.critical : 0;
  return cycles;
}

double Analysis::fixed_cost() const {
  return profile->launch_cycles + profile->core_start_cycles + block_start();
}

bool is_block_start(const CallProfile& call) {
  const std::string_view name = call.call;
  return name == kBlockStartCall || name == kEmptyL2Call || name == kFirstLaunchCall;
}

std::string place_of(Site site) {
  if (site.line == 0) return "(no line)";
  const std::string_view path = site.file;
  return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), site.line);
}

std::string call_and_place(const CallProfile& call) {
  return fmt::format("{} at {}", call.call, place_of(call.site));
}

}  // namespace ascsim
