#include "sim/report/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/isa/core_kind.h"
#include "sim/report/analysis.h"
#include "sim/report/format.h"
#include "sim/report/function_text.h"
#include "sim/report/limits.h"
#include "sim/report/wording.h"

namespace ascsim {
namespace {

using namespace wording;

constexpr std::size_t kRowsShown = 10;

struct TimeRow {
  double us = 0;
  std::string label;
};

std::string time_row(const Analysis& a, double time_us, const std::string& label) {
  return fmt::format("  {:9.2f} us {:4.0f}%  {}\n", time_us, a.percent_of_task(time_us), label);
}

// The largest first, and the rest as one.
std::string ranked_rows(const Analysis& a, std::vector<TimeRow> rows) {
  std::erase_if(rows, [](const TimeRow& row) { return row.us <= 0; });
  std::ranges::stable_sort(rows, std::greater{}, &TimeRow::us);
  std::string text;
  std::size_t shown = 0;
  for (; shown < rows.size(); ++shown) {
    const bool minor = shown == kRowsShown || a.percent_of_task(rows[shown].us) < 0.5;
    if (minor && shown + 1 < rows.size()) break;
    text += time_row(a, rows[shown].us, rows[shown].label);
  }
  double rest = 0;
  for (std::size_t at = shown; at < rows.size(); ++at) rest += rows[at].us;
  if (rest > 0) text += time_row(a, rest, fmt::format("{} others", rows.size() - shown));
  return text;
}

std::string limits_section(const Analysis& a) {
  const std::vector<Limit> limits = limits_of(a);
  if (limits.empty()) return "";
  std::string text =
      "\nLimits: the least time that each resource needs for this work, on all of the chip's "
      "cores\n";
  for (const Limit& limit : limits) {
    text += time_row(a, limit.us, fmt::format("{:<7} {}", limit.resource, limit.work));
  }
  const double floor_us = limits.front().us + a.chip_value("launch.overhead_ns") / 1000;
  return text + fmt::format("  The floor is {:.2f} us with the launch. To go below it, {}.\n",
                            floor_us,
                            limits.front().moves_data ? "move fewer bytes" : "compute less");
}

std::string launches_section(const Analysis& a) {
  if (a.profile->launches.size() < 2) return "";
  std::map<std::pair<std::string, int>, std::pair<int, double>> sums;
  for (const LaunchProfile& launch : a.profile->launches) {
    auto& [count, cycles] = sums[{launch.kernel, launch.blocks}];
    ++count;
    cycles += launch.task;
  }
  std::vector<TimeRow> rows;
  rows.reserve(sums.size());
  for (const auto& [kind, sum] : sums) {
    rows.push_back({a.us(sum.second),
                    fmt::format("{}: {} of {}", kind.first, counted(sum.first, "launch", "es"),
                                counted(kind.second, "block"))});
  }
  return "\nLaunches\n" + ranked_rows(a, std::move(rows));
}

int pipe_name_width(const Analysis& a) { return a.report.cores_used(true) > 0 ? 11 : 7; }

std::string path_section(const Analysis& a) {
  const int width = pipe_name_width(a);
  const std::string no_pipe(width + 1, ' ');
  std::vector<TimeRow> rows = {{a.us(a.profile->launch_cycles), no_pipe + "(launch)"},
                               {a.us(a.profile->core_start_cycles), no_pipe + "(core start)"}};
  for (const CallProfile& call : a.profile->calls) {
    if (call.critical <= 0) continue;
    if (is_block_start(call)) {
      rows.push_back({a.us(call.critical), no_pipe + call.call});
      continue;
    }
    rows.push_back(
        {a.us(call.critical), fmt::format("{:<{}} {}{}", distinct_name(call.pipe, call.cube), width,
                                          call.issue ? "issue of " : "", call_and_place(call))});
  }
  return "\nCritical path: the chain of instructions that set the time\n" +
         ranked_rows(a, std::move(rows));
}

std::string pipe_row(const Analysis& a, Pipe pipe, bool cube) {
  std::string text = fmt::format("  {:<{}}{:10.2f}", distinct_name(pipe, cube), pipe_name_width(a),
                                 cube ? a.report.cube_pipe_us(pipe) : a.report.pipe_us(pipe));
  for (int reason = 1; a.profile != nullptr && reason < kStallCount; ++reason) {
    double cycles = 0;
    for (const CallProfile& call : a.profile->calls) {
      if (call.pipe == pipe && call.cube == cube) cycles += call.stalls[reason];
    }
    text +=
        cycles > 0 ? fmt::format("{:12.2f}", a.mean_us(cycles, cube)) : fmt::format("{:>12}", "-");
  }
  return text + "\n";
}

std::string pipes_section(const Analysis& a) {
  std::string text = "\nPipes: us busy, and stalled by reason; mean over the cores used\n";
  text += fmt::format("  {:<{}}{:>10}", "", pipe_name_width(a), "busy");
  for (int reason = 1; a.profile != nullptr && reason < kStallCount; ++reason) {
    text += fmt::format("{:>12}", kStallNames[reason]);
  }
  text += "\n";
  for (const CoreKind& kind : {vector_core(0), cube_core({})}) {
    if (a.report.cores_used(kind.is_cube()) == 0) continue;
    for (const PipeSpec& spec : kind.pipes) text += pipe_row(a, spec.pipe, kind.is_cube());
  }
  return text;
}

std::string conflicts_line(const Analysis& a) {
  double cycles = 0;
  for (const CoreTiming& core : a.timing.cores) cycles += core.conflict_cycles;
  if (cycles == 0) return "Bank conflicts  none\n";
  const double lost_us = a.mean_us(cycles);
  std::string text = fmt::format("Bank conflicts  {:.2f} us a core, {:.0f}% of the vector time",
                                 lost_us, percent(lost_us, a.report.pipe_us(Pipe::vector)));
  if (a.profile != nullptr) {
    const auto worst = std::ranges::max_element(a.profile->calls, {}, &CallProfile::conflict);
    text += "; most in " + call_and_place(*worst);
  }
  return text + "\n";
}

std::string load_line(const Analysis& a, bool cube) {
  std::vector<double> times_us;
  for (const CoreTiming& core : a.timing.cores) {
    if (core.cube == cube) times_us.push_back(a.us(core.cycles));
  }
  if (times_us.empty()) return "";
  const auto [fastest, slowest] = std::ranges::minmax(times_us);
  const double mean = cube ? a.report.cube_core_us() : a.report.core_us();
  return fmt::format(
      "Load            {} of {} {}, {:.2f} to {:.2f} us each; imbalance {:.0f}% (slowest over "
      "mean)\n",
      times_us.size(), cube ? a.chip.cube_core_count() : a.chip.core_count(),
      cube ? "cube cores" : "cores", fastest, slowest,
      std::max(0.0, percent(slowest - mean, mean)));
}

std::string resources_section(const Analysis& a) {
  const Traffic& traffic = a.timing.traffic;
  std::string text = "\n" + conflicts_line(a);
  text += fmt::format(
      "L2 hits         {} of the {} read ({:.0f}%)\n", size_text(traffic.l2_hit_bytes),
      size_text(traffic.read_bytes),
      percent(static_cast<double>(traffic.l2_hit_bytes), static_cast<double>(traffic.read_bytes)));
  text += load_line(a, false) + load_line(a, true);
  const std::int64_t used = total_bytes(a.report.ub_buffers);
  text += fmt::format("UB budget       {} of {} ({:.0f}%)\n", size_text(used),
                      size_text(a.report.ub_bytes),
                      percent(static_cast<double>(used), static_cast<double>(a.report.ub_bytes)));
  std::vector<UbBuffer> buffers = a.report.ub_buffers;
  std::ranges::stable_sort(buffers, std::greater{},
                           [](const UbBuffer& buffer) { return buffer.bytes * buffer.count; });
  for (std::size_t at = 0; at < std::min(buffers.size(), kRowsShown); ++at) {
    const UbBuffer& buffer = buffers[at];
    text += fmt::format("  {:>4} x {:>9}  {} at {}\n", buffer.count, size_text(buffer.bytes),
                        buffer.name, place_of(buffer.site));
  }
  if (buffers.size() > kRowsShown)
    text += fmt::format("  and {} more\n", buffers.size() - kRowsShown);
  return text;
}

}  // namespace

std::string explain_without_advice(const Report& report, const Chip& chip) {
  if (report.launches == 0) return "Nothing was launched.\n";
  const std::string subject = fmt::format("{} on {}", report.kernel, report.chip);
  if (!report.timing) return subject + " was not timed: timing was off, or a fault stopped it.\n";
  const Analysis a(report, chip);
  std::string text = fmt::format("{} takes {:.2f} us; bottleneck: {}\n", subject, report.task_us(),
                                 report.bottleneck());
  if (!report.chip_changes.empty())
    text += "The chip was changed: " + chip_changes_text(report) + "\n";
  text += limits_section(a);
  if (a.profile != nullptr) text += launches_section(a) + path_section(a) + functions_section(a);
  text += pipes_section(a) + resources_section(a);
  if (a.profile != nullptr) return text;
  return text + "\nThe critical path, stalls and advice need the profile, which was off.\n";
}

std::string advice_section(std::span<const Advice> pieces, double task_us) {
  std::string text = "\nAdvice\n";
  for (const Advice& piece : pieces) {
    text += wrapped(piece.cause, "  - ") + wrapped(piece.change, "    ");
    text += fmt::format("    Gain: {:.2f} us, or {:.0f}% of the time.\n", piece.gain_us,
                        percent(piece.gain_us, task_us));
  }
  if (!pieces.empty()) return text;
  return text + fmt::format("  None: no change that was tried gains {:.0f}% of the time.\n",
                            100 * kLeastShareOfAdvice);
}

std::string explain(const Report& report, const Chip& chip) {
  const std::string page = explain_without_advice(report, chip);
  return report.profile ? page + advice_section(advise(report), report.task_us()) : page;
}

}  // namespace ascsim
