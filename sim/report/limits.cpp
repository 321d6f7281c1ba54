#include "sim/report/limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/wording.h"

namespace ascsim {
namespace {

using wording::size_text;

Limit hbm_limit(const Analysis& a) {
  const auto read = static_cast<double>(a.timing.traffic.hbm_read_bytes);
  const auto written = static_cast<double>(a.timing.traffic.hbm_written_bytes);
  const double nominal_gb_s = a.chip_value("gm.bandwidth_gb_s");
  const double at_best_rate_us = (read + written * a.chip_value("gm.write_cost")) /
                                 (nominal_gb_s * a.chip_value("gm.efficiency")) / 1e3;
  // A user's own model of GM may be faster than the chip's keys say.
  return {std::min(at_best_rate_us, a.timing.hbm_busy_us), "hbm",
          fmt::format("{} read, {} written: {:.0f} of its nominal {:.0f} GB/s",
                      size_text(a.timing.traffic.hbm_read_bytes),
                      size_text(a.timing.traffic.hbm_written_bytes),
                      (read + written) / a.timing.task_us / 1e3, nominal_gb_s)};
}

// The bytes of the vector cores alone, which only a profile tells apart from the cube cores'.
std::int64_t bytes_through(const Analysis& a, Pipe port) {
  if (a.report.cores_used(true) == 0) {
    return port == Pipe::mte2 ? a.timing.traffic.read_bytes : a.timing.traffic.written_bytes;
  }
  std::int64_t bytes = 0;
  if (a.profile == nullptr) return bytes;
  for (const CallProfile& call : a.profile->calls) {
    bytes += call.pipe == port && !call.cube ? call.bytes : 0;
  }
  return bytes;
}

Limit port_limit(const Analysis& a, Pipe port) {
  const double rate =
      a.chip_value(port == Pipe::mte2 ? "mte2.bytes_per_cycle" : "mte3.bytes_per_cycle");
  const std::int64_t bytes = bytes_through(a, port);
  return {a.us(static_cast<double>(bytes) / rate) / a.chip.core_count(), name_of(port),
          fmt::format("{} at {:.0f} bytes a cycle on each core", size_text(bytes), rate)};
}

}  // namespace

std::vector<Limit> limits_of(const Analysis& a) {
  const std::int64_t moved = a.timing.traffic.read_bytes + a.timing.traffic.written_bytes;
  const double l2_gb_s = a.chip_value("l2.bandwidth_gb_s");
  std::vector<Limit> limits = {hbm_limit(a),
                               {static_cast<double>(moved) / l2_gb_s / 1e3, "l2",
                                fmt::format("{} at {:.0f} GB/s", size_text(moved), l2_gb_s)},
                               port_limit(a, Pipe::mte2),
                               port_limit(a, Pipe::mte3)};
  if (a.profile != nullptr) {
    limits.push_back({a.us(std::ranges::max(a.profile->least_vector_cycles)) / a.chip.core_count(),
                      "vector", "these elements, without start-up, stalls or bank conflicts",
                      false});
  }
  double matrix_cycles = 0;
  for (const CoreTiming& core : a.timing.cores) matrix_cycles += core.matrix_cycles;
  limits.push_back({a.us(matrix_cycles) / a.chip.cube_core_count(), "mac",
                    "these products, without start-up", false});
  std::erase_if(limits, [](const Limit& limit) { return limit.us <= 0; });
  std::ranges::stable_sort(limits, std::greater{}, &Limit::us);
  return limits;
}

}  // namespace ascsim
