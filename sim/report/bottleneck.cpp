#include "sim/report/bottleneck.h"

#include <algorithm>

#include "sim/report/analysis.h"

namespace ascsim {
namespace {

// HBM is the limit, rather than the pipe that waits for it, once it is this busy.
constexpr double kHbmBoundShare = 0.8;

// The time that each pipe of each kind of core accounts for, and the time that no line does.
struct TimeShares {
  std::array<PerPipe<double>, 2> cycles{};  // [cube]
  double outside_cycles = 0;
};

TimeShares shares_of_the_path(const Profile& profile) {
  TimeShares shares{.outside_cycles = profile.launch_cycles + profile.core_start_cycles};
  for (const CallProfile& call : profile.calls) {
    (is_block_start(call) ? shares.outside_cycles : shares.cycles[call.cube][call.pipe]) +=
        call.critical;
  }
  return shares;
}

// Without a path, each pipe accounts for the most that it worked on any core.
TimeShares shares_of_busy_time(const Report& report) {
  const Timing& timing = report.timing.value();
  TimeShares shares;
  double running = 0;
  for (const CoreTiming& core : timing.cores) {
    const double set_up = core.blocks * report.block_start_cycles;
    running = std::max(running, core.cycles - set_up);
    for (const Pipe pipe : kAllPipes) {
      const double idle = pipe == Pipe::scalar ? set_up : core.unit_flag_cycles[pipe];
      double& most = shares.cycles[core.cube][pipe];
      most = std::max(most, core.busy[pipe] - idle);
    }
  }
  shares.outside_cycles = (timing.task_us + timing.cold_us) * report.clock_mhz - running;
  return shares;
}

std::string largest_share(const Report& report, const TimeShares& shares) {
  const bool cube = std::ranges::max(shares.cycles[1]) > std::ranges::max(shares.cycles[0]);
  const Pipe pipe =
      std::ranges::max(kAllPipes, {}, [&](Pipe one) { return shares.cycles[cube][one]; });
  const bool moves_data = pipe == Pipe::mte2 || pipe == Pipe::mte3 || pipe == Pipe::fixpipe;
  const double core_us = cube ? report.cube_core_us() : report.core_us();
  if (moves_data && report.timing.value().hbm_busy_us >= kHbmBoundShare * core_us) return "hbm";
  return distinct_name(pipe, cube);
}

}  // namespace

std::string Report::bottleneck() const {
  const TimeShares shares = profile ? shares_of_the_path(*profile) : shares_of_busy_time(*this);
  return 2 * shares.outside_cycles > task_us() * clock_mhz ? "launch"
                                                           : largest_share(*this, shares);
}

std::string busiest_resource(const Report& report) {
  const Timing& timing = report.timing.value();
  const std::array cores{report.cores_used(false), report.cores_used(true)};
  TimeShares means;
  double most = 0;
  for (const CoreTiming& core : timing.cores) {
    for (const Pipe pipe : kAllPipes) {
      double& mean = means.cycles[core.cube][pipe];
      mean += (core.busy[pipe] - core.unit_flag_cycles[pipe]) / cores[core.cube];
      most = std::max(most, mean);
    }
  }
  const double outside =
      (timing.task_us + timing.cold_us) * report.clock_mhz - static_cast<double>(report.cycles());
  if (outside > most) return "launch";
  return most > std::ranges::max(means.cycles[0]) ? "cube" : largest_share(report, means);
}

}  // namespace ascsim
