// Each rule gives the time that is at stake and what to try; those with little at stake are
// dropped.
#include <fmt/core.h>

#include <algorithm>

#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim {
namespace {

using namespace wording;

constexpr double kPercentWorthAdvice = 10;  // of the task's time
constexpr double kPercentOfALimit = 70;     // from which a resource counts as the limit
constexpr double kShortRepeats = 16;        // fewer take less time than an instruction's latency

struct Advice {
  double stake_us = 0;
  std::string text{};
};

double ratio(double part, std::int64_t count) { return part / static_cast<double>(count); }

// No change in the cores can gain more than this while the same bytes move.
double memory_slack_us(const Analysis& a) {
  return a.timing.task_us - a.us(a.profile->launch_cycles) -
         std::max(a.timing.hbm_busy_us, a.least_l2_us());
}

const CallProfile* top_critical_call(const Analysis& a, Pipe pipe) {
  return a.top_call([&](const CallProfile& call) {
    return call.pipe == pipe && !is_block_start(call) ? call.critical : 0;
  });
}

Advice on_memory(const Analysis& a) {
  const bool hbm = a.timing.hbm_busy_us >= a.least_l2_us();
  const double busy_us = hbm ? a.timing.hbm_busy_us : a.least_l2_us();
  if (a.percent_of_task(busy_us) < kPercentOfALimit) return {};
  return {
      busy_us,
      fmt::format("{} is busy for {:.2f} of the {:.2f} us, so no tiling that moves the same "
                  "bytes gains more than {:.0f}%. Move fewer: fuse kernels or narrow the types.",
                  hbm ? "HBM" : "L2", busy_us, a.timing.task_us,
                  std::max(0.0, 100 - a.percent_of_task(busy_us)))};
}

Advice on_fixed_cost(const Analysis& a) {
  const double fixed_us = std::min(a.us(a.fixed_cost()), a.timing.task_us - a.timing.hbm_busy_us);
  if (a.percent_of_task(fixed_us) < 3 * kPercentWorthAdvice) return {};
  std::string text = fmt::format("Launching, and starting cores and blocks, takes {:.2f} us.",
                                 a.us(a.fixed_cost()));
  if (a.report.blocks > a.chip.core_count()) {
    text += fmt::format(" {} take turns on {} cores and each pays to start: use {} and loop.",
                        counted(a.report.blocks, "block"), a.cores, a.cores);
  } else if (a.us(a.profile->core_start_cycles) > a.timing.task_us - a.us(a.fixed_cost())) {
    // From here, one core fewer saves more in starting than it adds to the others' work.
    text += fmt::format(" Cores start one by one, which is {:.2f} us of it: try fewer than {}.",
                        a.us(a.profile->core_start_cycles), counted(a.report.blocks, "block"));
  } else if (a.report.launches > 1) {
    text += fmt::format(" Each of the {} launches pays it: use fewer.", a.report.launches);
  } else {
    text += " Give each launch more work, or fuse it with its neighbours.";
  }
  return {fixed_us, text};
}

Advice on_idle_cores(const Analysis& a) {
  const int all = a.chip.core_count();
  const double start_ns = a.chip_value("launch.block_ns") + a.chip_value("launch.cold_ns");
  const double start = start_ns * a.report.clock_mhz / 1000;
  const double interval = a.chip_value("launch.core_interval_ns") * a.report.clock_mhz / 1000;
  // The gain from twice the cores, which take longer to start.
  const auto gain = [&](const LaunchProfile& launch) {
    const int more = std::min(all, 2 * launch.cores) - launch.cores;
    return (launch.slowest - start) * more / (launch.cores + more) - interval * more;
  };
  const LaunchProfile& launch = *std::ranges::max_element(a.profile->launches, {}, gain);
  if (gain(launch) <= 0) return {};
  return {std::min(a.us(launch.slowest - start) * (all - launch.cores) / all, memory_slack_us(a)),
          fmt::format("{} runs for {:.2f} us on {} of the {} cores: use more blocks.",
                      launch.kernel, a.us(launch.slowest), launch.cores, all)};
}

Advice on_imbalance(const Analysis& a) {
  const auto excess = [](const LaunchProfile& launch) { return launch.slowest - launch.mean; };
  const LaunchProfile& launch = *std::ranges::max_element(a.profile->launches, {}, excess);
  const bool uneven = launch.blocks % launch.cores != 0;
  // A core that starts early has time to spare, and waits longer for one that starts late.
  const double stagger_us = a.chip_value("launch.core_interval_ns") / 1000 * (launch.cores - 1) / 2;
  return {std::min(a.us(excess(launch)) - stagger_us, memory_slack_us(a)),
          fmt::format("The slowest core of {} takes {:.2f} us and the mean is {:.2f}: {}.",
                      launch.kernel, a.us(launch.slowest), a.us(launch.mean),
                      uneven ? fmt::format("{} blocks do not divide among {} cores", launch.blocks,
                                           launch.cores)
                             : "split the work more evenly")};
}

Advice on_overlap(const Analysis& a) {
  double sum = 0;
  double most = 0;
  std::string parts;
  for (const Pipe pipe : {Pipe::mte2, Pipe::vector, Pipe::mte3}) {
    const double time = a.us(a.critical(pipe));
    sum += time;
    most = std::max({most, time, a.report.pipe_us(pipe)});
    if (time > 0)
      parts += fmt::format("{}{} {:.2f}", parts.empty() ? "" : ", ", name_of(pipe), time);
  }
  const std::int64_t free = a.report.ub_bytes - a.ub_used_bytes;
  const bool doubled = std::ranges::any_of(a.report.ub_buffers,
                                           [](const UbBuffer& buffer) { return buffer.count > 1; });
  return {std::min(sum - most, memory_slack_us(a)),
          fmt::format("The pipes take turns on the critical path ({} us); overlapped, they would "
                      "take about {:.2f} us. {} UB has {} free.",
                      parts, most,
                      doubled ? "Try more tiles or more buffers, and look for barriers."
                              : "Double-buffer: load the next tile while this one is worked on.",
                      size_text(free))};
}

template <Pipe kMte>
Advice on_small_copies(const Analysis& a) {
  const CallProfile* call = top_critical_call(a, kMte);
  if (call == nullptr || call->bytes == 0) return {};
  const double rate = static_cast<double>(call->bytes) / call->busy;
  const double port = a.port_bytes_per_cycle(kMte);
  // Cores that share a busy memory are slow whatever they copy.
  const double memory_us = std::max(a.timing.hbm_busy_us, a.least_l2_us());
  if (rate > port / 2 || percent(memory_us, a.report.core_us()) > kPercentOfALimit) return {};
  return {std::min(a.us(call->critical) * (1 - rate / port), memory_slack_us(a)),
          fmt::format("{} moves {} a copy, at {:.1f} of the port's {:.0f} bytes a cycle, and is "
                      "{:.2f} us of the critical path. Use larger copies with longer bursts, or "
                      "keep more in flight.",
                      call_and_place(*call), size_text(call->bytes / call->count), rate, port,
                      a.us(call->critical))};
}

Advice on_conflicts(const Analysis& a) {
  const auto lost = [](const CallProfile& call) {
    return call.conflict > 0 ? call.critical * call.conflict / call.busy : 0;
  };
  const CallProfile* worst = a.top_call(lost);
  if (worst == nullptr) return {};
  double cycles = 0;
  for (const CallProfile& call : a.profile->calls) cycles += lost(call);
  return {std::min(a.us(cycles), memory_slack_us(a)),
          fmt::format("UB bank conflicts cost about {:.2f} us of the critical path, and {:.0f}% of "
                      "the time of {}. Pad or offset its operands' buffers, or change the strides.",
                      a.us(cycles), percent(worst->conflict, worst->busy), call_and_place(*worst))};
}

Advice on_vector(const Analysis& a) {
  const CallProfile* call = top_critical_call(a, Pipe::vector);
  const double time = a.us(a.critical(Pipe::vector));
  if (call == nullptr || a.percent_of_task(time) < 4 * kPercentWorthAdvice) return {};
  const double repeats = ratio(static_cast<double>(call->repeats), call->count);
  return {std::min(time, memory_slack_us(a)),
          fmt::format("Vector work is {:.2f} us of the critical path, {:.2f} of it in {}. {}", time,
                      a.us(call->critical), call_and_place(*call),
                      repeats > 0 && repeats < kShortRepeats
                          ? fmt::format("That takes {:.0f} cycles for only {:.1f} repeats: give "
                                        "each instruction more elements.",
                                        ratio(call->busy, call->count), repeats)
                          : "Use fewer or cheaper instructions there.")};
}

Advice on_scalar(const Analysis& a) {
  const CallProfile* call = top_critical_call(a, Pipe::scalar);
  const double time = a.us(a.critical(Pipe::scalar));
  if (call == nullptr || a.percent_of_task(time) < 2 * kPercentWorthAdvice) return {};
  if (std::string_view(call->call) == kPlainCodeCall) {
    return {
        std::min(time, memory_slack_us(a)),
        fmt::format("The scalar unit is {:.2f} us of the critical path, {:.2f} of it in {}. Move "
                    "divisions and hard-to-predict branches out of loops, or use vector calls.",
                    time, a.us(call->critical), call_and_place(*call))};
  }
  return {std::min(time, memory_slack_us(a)),
          fmt::format("The scalar unit is {:.2f} us of the critical path, {:.2f} of it in {} ({} a "
                      "core). Make fewer calls: larger tiles, or vector calls for element loops.",
                      time, a.us(call->critical), call_and_place(*call),
                      counted((call->count + a.cores - 1) / a.cores, "call"))};
}

Advice on_cross_core(const Analysis& a) {
  const auto waited = [](const CallProfile& call) {
    return call.stalls[static_cast<int>(Stall::cross_core)];
  };
  const CallProfile* call = a.top_call(waited);
  if (call == nullptr) return {};
  return {std::min(a.mean_us(waited(*call)), memory_slack_us(a)),
          fmt::format("A core waits {:.2f} us for others in {}: meet less often, or even out the "
                      "work before it.",
                      a.mean_us(waited(*call)), call_and_place(*call))};
}

}  // namespace

std::vector<std::string> advice(const Analysis& analysis) {
  std::vector<Advice> all;
  for (const auto rule : {on_memory, on_fixed_cost, on_idle_cores, on_imbalance, on_overlap,
                          on_small_copies<Pipe::mte2>, on_small_copies<Pipe::mte3>, on_conflicts,
                          on_vector, on_scalar, on_cross_core}) {
    Advice one = rule(analysis);
    if (analysis.percent_of_task(one.stake_us) >= kPercentWorthAdvice)
      all.push_back(std::move(one));
  }
  std::ranges::stable_sort(all, std::greater{}, &Advice::stake_us);
  std::vector<std::string> texts;
  texts.reserve(all.size());
  for (Advice& one : all) texts.push_back(std::move(one.text));
  return texts;
}

}  // namespace ascsim
