#include "sim/report/time_range.h"

#include "sim/report/bottleneck.h"
#include "sim/report/profile.h"

namespace ascsim {
namespace {

// The error that is allowed for time that rests on an assumed parameter, or on a call whose
// sequence of instructions is ours. No measurement stands behind this figure.
constexpr double kErrorOfAGuess = 0.3;

// The share of the task's time that is guessed. Without a profile there is no critical path, and
// the assumed share of all busy time stands in.
double guessed_share(const Report& report) {
  if (!report.profile) return report.timing.value().assumed_share;
  double cycles = 0;
  for (const CallProfile& call : report.profile->calls) {
    const bool approximate = report.approximate_calls.contains(call.call);
    cycles += call.critical * (approximate ? 1 : call.assumed_share());
  }
  return cycles > 0 ? cycles / (report.task_us() * report.clock_mhz) : 0;
}

}  // namespace

TimeRange expected_range(const Report& report, const Chip& chip) {
  const double factor =
      1 + chip.spread(busiest_resource(report)) + kErrorOfAGuess * guessed_share(report);
  return {report.task_us() / factor, report.task_us() * factor};
}

}  // namespace ascsim
