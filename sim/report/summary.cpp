#include <fmt/core.h>

#include "sim/report/format.h"
#include "sim/report/wording.h"

namespace ascsim {
namespace {

using namespace wording;

std::string timing_lines(const Report& report, const Timing& timing) {
  std::string text = fmt::format("  time   {:.2f} us, {} on the slowest of {}; bottleneck: {}\n",
                                 timing.task_us, counted(report.cycles(), "cycle"),
                                 counted(std::ssize(timing.cores), "core"), report.bottleneck());
  text += "  busy ";
  for (const Pipe pipe : kPipes) {
    text +=
        fmt::format("  {} {:.0f}%", name_of(pipe), percent(report.pipe_us(pipe), report.core_us()));
  }
  const Traffic& traffic = timing.traffic;
  const auto moved = static_cast<double>(traffic.read_bytes + traffic.written_bytes);
  text += fmt::format(
      "\n  moved  {} in ({:.0f}% from L2), {} out, {:.0f} GB/s\n", size_text(traffic.read_bytes),
      percent(static_cast<double>(traffic.l2_hit_bytes), static_cast<double>(traffic.read_bytes)),
      size_text(traffic.written_bytes), timing.task_us > 0 ? moved / timing.task_us / 1e3 : 0);
  text += fmt::format("  range  {:.2f} to {:.2f} us on a device, four times in five\n",
                      report.task_us_range.low, report.task_us_range.high);
  text += fmt::format("  basis  {:.0f}% of the busy time rests on assumed parameters",
                      100 * timing.assumed_share);
  const char* separator = "; approximate: ";
  for (const std::string& call : report.approximate_calls) {
    text += separator + call;
    separator = ", ";
  }
  return text + "\n";
}

}  // namespace

std::string chip_changes_text(const Report& report) {
  constexpr std::size_t kShown = 4;
  const std::vector<ChipChange>& changes = report.chip_changes;
  std::string text;
  for (std::size_t at = 0; at < std::min(changes.size(), kShown); ++at) {
    const auto& [key, value, original] = changes[at];
    text += fmt::format("{}{} = {:.10g}", at == 0 ? "" : ", ", key, value);
    if (original) text += fmt::format(" (was {:.10g})", *original);
  }
  if (changes.size() > kShown) text += fmt::format(", and {} more", changes.size() - kShown);
  return text;
}

std::string summary(const Report& report) {
  std::string text;
  std::int64_t errors = 0;
  for (const Finding& finding : report.findings) {
    text += to_string(finding) + "\n";
    errors += finding.severity == Severity::error ? 1 : 0;
  }
  text += fmt::format("{} on {}: {}", report.kernel, report.chip, counted(report.blocks, "block"));
  if (report.launches > 1) text += ", " + counted(report.launches, "launch", "es");
  text += ", " + counted(report.instructions, "instruction");
  if (errors > 0) text += ", " + counted(errors, "error");
  const std::int64_t warnings = std::ssize(report.findings) - errors;
  if (warnings > 0) text += ", " + counted(warnings, "warning");
  text += report.timing ? "\n" + timing_lines(report, *report.timing) : "; not timed\n";
  if (!report.chip_changes.empty()) text += "  chip   changed: " + chip_changes_text(report) + "\n";
  if (report.compiler.empty()) return text;
  return text + fmt::format("  built  with {}{}{}\n", report.compiler,
                            report.not_covered.empty() ? "" : ": ", report.not_covered);
}

}  // namespace ascsim
