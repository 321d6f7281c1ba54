#include <fmt/core.h>

#include "sim/report/format.h"
#include "sim/report/wording.h"

namespace ascsim {
namespace {

using namespace wording;

std::string cores_text(const Report& report) {
  const int vector_cores = report.cores_used(false);
  const int cube_cores = report.cores_used(true);
  if (cube_cores == 0) return counted(vector_cores, "core");
  return counted(cube_cores, "cube core") +
         (vector_cores > 0 ? " and " + counted(vector_cores, "vector core") : "");
}

std::string busy_lines(const Report& report) {
  const bool has_cube = report.cores_used(true) > 0;
  std::string text;
  if (has_cube) {
    text += "\n  cube ";
    for (const Pipe pipe : kCubePipes) {
      text += fmt::format("  {} {:.0f}%", name_of(pipe),
                          percent(report.cube_pipe_us(pipe), report.cube_core_us()));
    }
    if (report.cores_used(false) == 0) return text;
  }
  text += has_cube ? "\n  vector" : "\n  busy  ";
  for (const Pipe pipe : kPipes) {
    text += fmt::format("{}{} {:.0f}%", pipe == Pipe::scalar ? " " : "  ", name_of(pipe),
                        percent(report.pipe_us(pipe), report.core_us()));
  }
  return text;
}

std::string timing_lines(const Report& report, const Timing& timing) {
  std::string text =
      fmt::format("  time   {:.2f} us, {} on the slowest of {}; bottleneck: {}", timing.task_us,
                  counted(report.cycles(), "cycle"), cores_text(report), report.bottleneck());
  text += busy_lines(report);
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
