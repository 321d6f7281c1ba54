#include "sim/report/analysis.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "sim/report/wording.h"

namespace ascsim {

Analysis::Analysis(const Report& report, const Chip& chip)
    : report(report), chip(chip), timing(report.timing.value()), profile(report.profile.get()) {}

double Analysis::mean_us(double cycles, bool cube) const {
  return us(cycles) / std::max(1, report.cores_used(cube));
}

double Analysis::percent_of_task(double time_us) const {
  return wording::percent(time_us, timing.task_us);
}

bool is_block_start(const CallProfile& call) {
  const std::string_view name = call.call;
  return name == kBlockStartCall || name == kEmptyL2Call || name == kFirstLaunchCall;
}

double start_up_us(const Profile& profile, const Timing& timing, double clock_mhz) {
  return (profile.launch_cycles + profile.core_start_cycles) / clock_mhz + timing.cold_us;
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
