// The scalar unit does work that is on the critical path.
#include <fmt/core.h>

#include <map>

#include "sim/advice/rules.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

// Lines of the scalar pipe that take at least a tenth as long as the first.
struct HotLines {
  std::vector<const CallProfile*> calls;
  double cycles = 0;

  bool has(Site site) const {
    return std::ranges::any_of(calls, [&](const CallProfile* call) { return call->site == site; });
  }
  std::string places() const {
    std::vector<std::string> all;
    for (const CallProfile* call : calls) all.push_back(place_of(call->site));
    return wording::listed(all);
  }
};

template <class Wanted>
HotLines hot_lines(const Retimer& retimer, Wanted wanted) {
  HotLines hot;
  for (const CallProfile* call : retimer.ranked_calls([&](const CallProfile& one) {
         return one.pipe == Pipe::scalar && wanted(one) ? one.critical : 0;
       })) {
    if (!hot.calls.empty() && call->critical < hot.calls.front()->critical / 10) break;
    hot.calls.push_back(call);
    hot.cycles += call->critical;
  }
  return hot;
}

Site site_of(const ScalarStep& step) { return Site::here(step.file, step.line); }

bool divides(const ScalarStep& step) {
  return step.operation == ScalarOperation::divide ||
         step.operation == ScalarOperation::float_divide;
}

std::optional<ScalarStep> hottest_division(const LaunchStreams& streams, const HotLines& hot) {
  std::map<const ScalarStep*, std::uint32_t> segments;
  streams.for_each<ScalarWork>([&](const Instruction& /*record*/, const ScalarWork& work) {
    segments.try_emplace(work.steps, work.step_count);
  });
  for (const CallProfile* call : hot.calls) {
    std::optional<ScalarStep> found;
    for (const auto& [steps, count] : segments) {
      for (const ScalarStep& step : std::span(steps, count)) {
        if (!divides(step) || site_of(step) != call->site) continue;
        if (!found || step.operation == ScalarOperation::divide) found = step;
      }
    }
    if (found) return found;
  }
  return std::nullopt;
}

// `change` makes a segment's new steps from its old ones.
template <class Change>
LaunchStreams with_changed_code(LaunchStreams streams, Change change) {
  ChangedCopies<ScalarStep> changed(streams);
  streams.for_each<ScalarWork>([&](Instruction& /*record*/, ScalarWork& work) {
    const std::span<const ScalarStep> steps = changed.of({work.steps, work.step_count}, change);
    work.steps = steps.data();
    work.step_count = static_cast<std::uint32_t>(steps.size());
  });
  return streams;
}

std::vector<ScalarStep> without_divisions(std::span<const ScalarStep> steps, const HotLines& hot) {
  std::vector<ScalarStep> cheaper(steps.begin(), steps.end());
  for (ScalarStep& step : cheaper) {
    if (!divides(step) || !hot.has(site_of(step))) continue;
    const bool whole = step.operation == ScalarOperation::divide;
    step.operation = whole ? ScalarOperation::integer : ScalarOperation::floating;
  }
  return cheaper;
}

std::vector<ScalarStep> without_lines(std::span<const ScalarStep> steps, const HotLines& hot) {
  std::vector<ScalarStep> kept;
  std::vector<std::size_t> numbers(steps.size());  // among the kept steps, from 1
  for (std::size_t at = 0; at < steps.size(); ++at) {
    if (hot.has(site_of(steps[at]))) continue;
    ScalarStep& step = kept.emplace_back(steps[at]);
    numbers[at] = kept.size();
    if (step.operation == ScalarOperation::spill) continue;
    for (std::uint16_t& back : step.inputs) {
      if (back > 0) back = numbers[at - back] == 0 ? 0 : kept.size() - numbers[at - back];
    }
  }
  return kept;
}

// Takes out each long run of element accesses, with the plain C++ among them. The vector calls
// that replace it take under a hundredth of its time.
bool drop_element_loops(BlockStream& block, const HotLines& hot) {
  constexpr std::ptrdiff_t kLeastAccesses = 16;
  const auto in_loop = [](const Instruction& record) {
    return record.pipe == Pipe::scalar && is_any<ScalarAccess, ScalarWork, Await>(record);
  };
  const auto is_hot = [&](const Instruction& one) {
    return is_any<ScalarAccess>(one) && hot.has(one.site);
  };
  Records kept;
  for (auto first = block.records.begin(); first != block.records.end();) {
    const auto last = std::find_if_not(first, block.records.end(), in_loop);
    const bool drops = std::count_if(first, last, is_hot) >= kLeastAccesses;
    std::copy_if(first, last, std::back_inserter(kept),
                 [&](const Instruction& record) { return !drops || is_any<Await>(record); });
    first = last;
    if (first != block.records.end()) kept.push_back(*first++);
  }
  return std::exchange(block.records, kept).size() != kept.size();
}

}  // namespace

void advise_on_scalar_arithmetic(Retimer& retimer) {
  const HotLines hot = hot_lines(retimer, [](const CallProfile& call) {
    return std::string_view(call.call) == kPlainCodeCall;
  });
  if (!retimer.matters(retimer.us(hot.cycles))) return;
  const std::optional<ScalarStep> division = hottest_division(retimer.streams(), hot);
  const std::string cause =
      fmt::format("Plain C++ at {} takes {:.2f} us of the critical path on the scalar unit.",
                  hot.places(), retimer.us(hot.cycles));
  const auto gain_of = [&](auto change) {
    const auto on_hot_lines = [&](std::span<const ScalarStep> steps) { return change(steps, hot); };
    return retimer.gain_us(with_changed_code(retimer.streams(), on_hot_lines));
  };
  if (division) {
    const double gain_us = gain_of(without_divisions);
    const bool whole = division->operation == ScalarOperation::divide;
    retimer.offer("scalar-arithmetic", site_of(*division),
                  fmt::format("{} It divides{} at {}.", cause, whole ? "" : " or takes a root",
                              place_of(site_of(*division))),
                  whole ? "Replace each division and remainder with a counter, or with a shift."
                        : "Multiply by a reciprocal that is worked out once, or use vector calls.",
                  gain_us);
    if (retimer.matters(gain_us)) return;
  }
  // A few operations between calls are addresses and conditions, which no kernel can do without.
  constexpr double kLeastCyclesInARow = 20;
  const CallProfile& worst = *hot.calls.front();
  if (worst.busy < kLeastCyclesInARow * static_cast<double>(worst.count)) return;
  if (retimer.has_advice_at(worst.site)) return;  // it is part of a loop over elements
  retimer.offer("scalar-arithmetic", worst.site, cause,
                "Take it out of the kernel's loops: work it out once, pass it in the tiling, or "
                "use vector calls.",
                gain_of(without_lines));
}

void advise_on_element_access(Retimer& retimer) {
  std::vector<Instruction> accesses;  // one for each call
  const auto find_access = [&](Site site, const char* call) {
    return std::ranges::find_if(accesses, [&](const Instruction& one) {
      return one.site == site && std::string_view(one.call) == call;
    });
  };
  retimer.streams().for_each<ScalarAccess>(
      [&](const Instruction& record, const ScalarAccess& access) {
        if (!access.cached) return;  // it reads or writes a signal for another core
        if (find_access(record.site, record.call) == accesses.end()) accesses.push_back(record);
      });
  const HotLines hot = hot_lines(retimer, [&](const CallProfile& call) {
    return find_access(call.site, call.call) != accesses.end();
  });
  if (!retimer.matters(retimer.us(hot.cycles))) return;
  const CallProfile& worst = *hot.calls.front();
  const std::string cause = fmt::format(
      "The loop with {} handles one element at a time. Such accesses take {:.2f} us of the "
      "critical path.",
      call_and_place(worst), retimer.us(hot.cycles));

  LaunchStreams streams = retimer.streams();
  bool has_loops = false;
  for (BlockStream& block : streams.blocks) has_loops |= drop_element_loops(block, hot);
  if (has_loops) {
    retimer.offer("element-loop", worst.site, cause,
                  "Replace the loop over elements with vector calls.", retimer.gain_us(streams));
  }
}

}  // namespace ascsim::advice
