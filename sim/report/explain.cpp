#include "sim/report/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/report/analysis.h"
#include "sim/report/format.h"
#include "sim/report/wording.h"

namespace ascsim {
namespace {

using namespace wording;

constexpr std::size_t kRowsShown = 10;
constexpr std::size_t kPageWidth = 100;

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
  const Traffic& traffic = a.timing.traffic;
  const auto port = [&](Pipe pipe, std::int64_t bytes) {
    return TimeRow{a.least_us(pipe),
                   fmt::format("{:<7} {} at {:.0f} bytes a cycle on each core", name_of(pipe),
                               size_text(bytes), a.port_bytes_per_cycle(pipe))};
  };
  const std::int64_t hbm_bytes = traffic.hbm_read_bytes + traffic.hbm_written_bytes;
  std::vector<TimeRow> rows = {
      {a.timing.hbm_busy_us,
       fmt::format("hbm     {} read, {} written: {:.0f} of its nominal {:.0f} GB/s",
                   size_text(traffic.hbm_read_bytes), size_text(traffic.hbm_written_bytes),
                   static_cast<double>(hbm_bytes) / a.timing.task_us / 1e3,
                   a.chip_value("gm.bandwidth_gb_s"))},
      {a.least_l2_us(), fmt::format("l2      {} at {:.0f} GB/s",
                                    size_text(traffic.read_bytes + traffic.written_bytes),
                                    a.chip_value("l2.bandwidth_gb_s"))},
      port(Pipe::mte2, traffic.read_bytes),
      port(Pipe::mte3, traffic.written_bytes),
      {a.least_us(Pipe::vector), "vector  these instructions, without bank conflicts"},
      {a.least_us(Pipe::scalar), "scalar  these calls, and the start of each block"}};
  std::ranges::stable_sort(rows, std::greater{}, &TimeRow::us);
  std::string text = fmt::format(
      "\nLimits: the time that each resource needs, with the work spread over all {} cores\n",
      a.chip.core_count());
  for (const TimeRow& row : rows) text += time_row(a, row.us, row.label);
  return text;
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

std::string path_section(const Analysis& a) {
  std::vector<TimeRow> rows = {{a.us(a.profile->launch_cycles), "        (launch)"},
                               {a.us(a.profile->core_start_cycles), "        (core start)"}};
  for (const CallProfile& call : a.profile->calls) {
    if (call.critical <= 0) continue;
    if (is_block_start(call)) {
      rows.push_back({a.us(call.critical), fmt::format("        {}", call.call)});
      continue;
    }
    rows.push_back(
        {a.us(call.critical), fmt::format("{:<7} {}{}", name_of(call.pipe),
                                          call.issue ? "issue of " : "", call_and_place(call))});
  }
  return "\nCritical path: the chain of instructions that set the time\n" +
         ranked_rows(a, std::move(rows));
}

std::string pipes_section(const Analysis& a) {
  std::string text = "\nPipes: us busy, and stalled by reason; mean over the cores used\n";
  text += fmt::format("  {:<7}{:>10}", "", "busy");
  for (int reason = 1; a.profile != nullptr && reason < kStallCount; ++reason) {
    text += fmt::format("{:>12}", kStallNames[reason]);
  }
  for (const Pipe pipe : kPipes) {
    text += fmt::format("\n  {:<7}{:10.2f}", name_of(pipe), a.report.pipe_us(pipe));
    for (int reason = 1; a.profile != nullptr && reason < kStallCount; ++reason) {
      double cycles = 0;
      for (const CallProfile& call : a.profile->calls) {
        if (call.pipe == pipe) cycles += call.stalls[reason];
      }
      text += cycles > 0 ? fmt::format("{:12.2f}", a.mean_us(cycles)) : fmt::format("{:>12}", "-");
    }
  }
  return text + "\n";
}

std::string conflicts_line(const Analysis& a) {
  if (a.conflict_cycles == 0) return "Bank conflicts  none\n";
  const double lost_us = a.mean_us(a.conflict_cycles);
  std::string text = fmt::format("Bank conflicts  {:.2f} us a core, {:.0f}% of the vector time",
                                 lost_us, percent(lost_us, a.report.pipe_us(Pipe::vector)));
  const auto lost = [](const CallProfile& call) { return call.conflict; };
  if (const CallProfile* worst = a.profile == nullptr ? nullptr : a.top_call(lost)) {
    text += "; most in " + call_and_place(*worst);
  }
  return text + "\n";
}

std::string resources_section(const Analysis& a) {
  const Traffic& traffic = a.timing.traffic;
  const auto [fastest, slowest] = std::ranges::minmax(a.timing.cores, {}, &CoreTiming::cycles);
  std::string text = "\n" + conflicts_line(a);
  text += fmt::format(
      "L2 hits         {} of the {} read ({:.0f}%)\n", size_text(traffic.l2_hit_bytes),
      size_text(traffic.read_bytes),
      percent(static_cast<double>(traffic.l2_hit_bytes), static_cast<double>(traffic.read_bytes)));
  text += fmt::format(
      "Load            {} of {} cores, {:.2f} to {:.2f} us each; imbalance {:.0f}% (slowest over "
      "mean)\n",
      a.cores, a.chip.core_count(), a.us(fastest.cycles), a.us(slowest.cycles),
      std::max(0.0, percent(a.us(slowest.cycles) - a.report.core_us(), a.report.core_us())));
  text += fmt::format(
      "UB budget       {} of {} ({:.0f}%)\n", size_text(a.ub_used_bytes),
      size_text(a.report.ub_bytes),
      percent(static_cast<double>(a.ub_used_bytes), static_cast<double>(a.report.ub_bytes)));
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

std::string bullet(std::string_view sentences) {
  std::string text;
  for (const char* margin = "  - "; !sentences.empty(); margin = "    ") {
    const std::size_t room = kPageWidth - 4;
    const std::size_t length = std::min(
        sentences.size() <= room ? sentences.size() : sentences.rfind(' ', room), sentences.size());
    text += fmt::format("{}{}\n", margin, sentences.substr(0, length));
    sentences.remove_prefix(std::min(length + 1, sentences.size()));
  }
  return text;
}

std::string advice_section(const Analysis& a) {
  std::string text;
  for (const std::string& sentences : advice(a)) text += bullet(sentences);
  return "\nAdvice\n" + (text.empty() ? "  None: no single cause stands out.\n" : text);
}

}  // namespace

std::string explain(const Report& report, const Chip& chip) {
  if (report.launches == 0) return "Nothing was launched.\n";
  const std::string subject = fmt::format("{} on {}", report.kernel, report.chip);
  if (!report.timing) return subject + " was not timed: timing was off, or a fault stopped it.\n";
  const Analysis a(report, chip);
  std::string text = fmt::format("{} takes {:.2f} us; bottleneck: {}\n", subject, report.task_us(),
                                 report.bottleneck());
  if (!report.chip_changes.empty())
    text += "The chip was changed: " + chip_changes_text(report) + "\n";
  text += limits_section(a);
  if (a.profile != nullptr) text += launches_section(a) + path_section(a);
  text += pipes_section(a) + resources_section(a);
  return text + (a.profile != nullptr
                     ? advice_section(a)
                     : "\nThe critical path, stalls and advice need the profile, which was off.\n");
}

}  // namespace ascsim
