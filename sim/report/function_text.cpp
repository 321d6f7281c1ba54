#include "sim/report/function_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/format.h"
#include "sim/report/wording.h"

namespace ascsim {
namespace {

constexpr std::size_t kFunctionsShown = 3;
constexpr std::size_t kLinesShown = 8;
constexpr double kLeastPercentOfAFunction = 5;  // of the task's time

// For example, "Reg::Mul at a.asc:7 (24 times), Reg::StoreAlign at a.asc:9".
std::string chain_text(const FunctionBreakdown& breakdown) {
  std::string text;
  for (const ChainLink& link : breakdown.chain) {
    if (&link == breakdown.chain.data() + kLinesShown) {
      return text + fmt::format(", and {} more", breakdown.chain.size() - kLinesShown);
    }
    text += fmt::format("{}{} at {}", text.empty() ? "" : ", ", link.call, place_of(link.site));
    if (link.instructions > 1) text += fmt::format(" ({} times)", link.instructions);
  }
  return text;
}

std::string line_rows(const FunctionProfile& function) {
  const auto runs = static_cast<double>(function.runs);
  std::vector<FunctionLine> lines = function.sum.lines;
  std::ranges::stable_sort(lines, std::greater{}, &FunctionLine::cycles);
  std::string text = fmt::format("  {:>9} {:>9} {:>7}\n", "cycles", "stalled", "spills");
  for (const FunctionLine& line : std::span(lines).first(std::min(lines.size(), kLinesShown))) {
    text += fmt::format("  {:9.0f} {:9.0f} {:7.0f}  {} at {}\n", line.cycles / runs,
                        line.dependence_cycles / runs, static_cast<double>(line.spills) / runs,
                        line.call, place_of(line.site));
  }
  if (lines.size() > kLinesShown)
    text += fmt::format("  and {} more\n", lines.size() - kLinesShown);
  return text;
}

std::string function_part(const FunctionProfile& function) {
  using wording::percent;
  const FunctionBreakdown& sum = function.sum;
  const auto runs = static_cast<double>(function.runs);
  std::string text = fmt::format(
      "\nVector function at {}: {}; the figures are for a mean run, of {:.0f} cycles\n",
      place_of(function.site), wording::counted(function.runs, "run"), sum.cycles / runs);
  text += "  Ports at work ";
  for (std::size_t port = 0; port < sum.port_cycles.size(); ++port) {
    text += fmt::format("{} {} {:.0f}%", port == 0 ? "" : ",", kFunctionPortNames[port],
                        percent(sum.port_cycles[port], sum.cycles));
  }
  const double stalled = sum.total(&FunctionLine::dependence_cycles);
  text += fmt::format("\n  Stalled        {:.0f} cycles ({:.0f}%) on dependences\n", stalled / runs,
                      percent(stalled, sum.cycles));
  const auto spills = static_cast<double>(sum.total(&FunctionLine::spills));
  text += spills == 0 ? "  Spills         none\n"
                      : fmt::format(
                            "  Spills         {:.0f} stores and loads, because too many "
                            "registers are live at once\n",
                            spills / runs);
  text += wording::wrapped(fmt::format("{:.0f} cycles: {}", sum.chain_cycles, chain_text(sum)),
                           "  Longest chain  ");
  return text + line_rows(function);
}

}  // namespace

std::string functions_section(const Analysis& analysis) {
  std::vector<const FunctionProfile*> shown;
  for (const FunctionProfile& function : analysis.profile->functions) {
    const double time_us =
        std::max(analysis.us(function.critical), analysis.mean_us(function.sum.cycles));
    if (!function.sum.lines.empty() &&
        analysis.percent_of_task(time_us) >= kLeastPercentOfAFunction) {
      shown.push_back(&function);
    }
  }
  std::ranges::stable_sort(shown, std::greater{},
                           [](auto* function) { return function->sum.cycles; });
  shown.resize(std::min(shown.size(), kFunctionsShown));
  std::string text;
  for (const FunctionProfile* function : shown) text += function_part(*function);
  return text;
}

std::string trace_arguments(const FunctionBreakdown& breakdown) {
  std::string ports;
  for (std::size_t port = 0; port < breakdown.port_cycles.size(); ++port) {
    ports += fmt::format(R"({}"{}":{:.0f})", port == 0 ? "" : ",", kFunctionPortNames[port],
                         breakdown.port_cycles[port]);
  }
  std::string lines;
  for (const FunctionLine& line : breakdown.lines) {
    lines += fmt::format("{}{}:{:.0f}", lines.empty() ? "" : ",",
                         json_string(fmt::format("{} at {}", line.call, place_of(line.site))),
                         line.cycles);
  }
  return fmt::format(R"(,"port_cycles":{{{}}},"dependence_cycles":{:.1f},"spills":{},)"
                     R"("chain_cycles":{:.0f},"chain":{},"line_cycles":{{{}}})",
                     ports, breakdown.total(&FunctionLine::dependence_cycles),
                     breakdown.total(&FunctionLine::spills), breakdown.chain_cycles,
                     json_string(chain_text(breakdown)), lines);
}

}  // namespace ascsim
