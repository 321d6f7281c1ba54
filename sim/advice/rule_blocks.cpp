// The work is shared badly among the cores.
#include <fmt/core.h>

#include <numeric>
#include <set>
#include <string_view>

#include "sim/advice/rules.h"
#include "sim/advice/spread_work.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

BlockLayout with_groups(const Retimer& retimer, int groups) {
  const Chip& chip = retimer.recording().chip;
  BlockLayout layout = retimer.streams().layout;
  layout.groups = groups;
  return layout.on_chip(chip.core_count(), chip.cube_core_count());
}

double gain_of_groups(const Retimer& retimer, int groups) {
  const auto even = spread_evenly(retimer.streams(), with_groups(retimer, groups));
  return even ? retimer.gain_us(*even) : 0;
}

void advise_on_imbalance(Retimer& retimer, const CallProfile& hottest) {
  constexpr double kLeastExcess = 1.02;  // of the most work on a core, over the mean
  const Recording& recording = retimer.recording();
  const BlockLayout& layout = retimer.streams().layout;
  const std::vector<double> work = work_by_group(retimer.streams());
  const auto busiest = std::ranges::max_element(work);
  const double total = std::reduce(work.begin(), work.end());
  const int rounds = (layout.groups + layout.slots - 1) / layout.slots;
  const double excess = *busiest * rounds / (total / layout.slots);
  const std::string change = fmt::format("Use {} and give each the same share of the work.",
                                         wording::counted(layout.slots, "block"));
  if (recording.is_cut) {
    // The start of a run does not show which core ends last, so this gain is from the cores' times.
    retimer.offer("imbalance", hottest.site,
                  fmt::format("The slowest core runs {:.2f} us longer than the mean, and spends "
                              "most in {}.",
                              recording.outcome.uneven_us, call_and_place(hottest)),
                  change, recording.outcome.uneven_us);
  } else if (excess > kLeastExcess && rounds <= 4) {
    const std::string cause =
        rounds > 1 ? fmt::format("{} blocks do not divide evenly among {} places on the chip",
                                 layout.groups, layout.slots)
                   : fmt::format("Block {} has about {:.1f} times the mean work",
                                 busiest - work.begin(), excess);
    retimer.offer("imbalance", hottest.site,
                  fmt::format("{}, so other cores stand idle while the slowest runs {}.", cause,
                              call_and_place(hottest)),
                  change, gain_of_groups(retimer, layout.slots));
  }
}

void advise_on_idle_cores(Retimer& retimer, const CallProfile& hottest) {
  const int used = retimer.streams().layout.groups;
  const int all = with_groups(retimer, kFirstCubeBlock - 1).slots;
  // More blocks ask no more of the user than fewer do, so the best number is simply the fastest.
  int best = used;
  double best_us = 0;
  for (int groups = all; groups > used; groups /= 2) {
    const double gain_us = gain_of_groups(retimer, groups);
    if (gain_us <= best_us && best_us > 0) break;
    if (gain_us > best_us) std::tie(best, best_us) = std::pair(groups, gain_us);
  }
  retimer.offer(
      "idle-cores", hottest.site,
      fmt::format("The chip has room for {} blocks at once, and only {} {} {}.", all, used,
                  used == 1 ? "runs" : "run", call_and_place(hottest)),
      fmt::format("Use more blocks: if the work can be divided, share it evenly among {}.", best),
      best_us);
}

void advise_on_many_blocks(Retimer& retimer, const CallProfile& hottest) {
  const BlockLayout& layout = retimer.streams().layout;
  if (layout.group_size() > 1) return;
  if (layout.groups >= 2 * layout.slots) {
    retimer.offer("many-blocks", hottest.site,
                  fmt::format("Blocks take turns on {} cores, and each one is set up and drained "
                              "for a little work in {}.",
                              layout.slots, call_and_place(hottest)),
                  fmt::format("Use {} blocks, and loop over the work in each.", layout.slots),
                  retimer.gain_us(with_one_block_a_core(retimer.streams())));
  }
  const double start_us = retimer.us(retimer.profile().core_start_cycles);
  if (layout.groups > layout.slots || !retimer.matters(start_us / 2)) return;
  const std::int64_t used = std::max<std::int64_t>(1, total_bytes(retimer.recording().ub_buffers));
  for (int factor = 2; factor <= layout.groups; factor *= 2) {
    if (used * (factor - 1) > retimer.free_ub_bytes()) return;
    const double gain_us = gain_of_groups(retimer, layout.groups / factor);
    if (gain_us <= 0) return;
    retimer.offer("many-blocks", hottest.site,
                  fmt::format("Cores start one after another, which takes {:.2f} us, and each has "
                              "only a little work in {}.",
                              start_us, call_and_place(hottest)),
                  fmt::format("Use {}, each with {} times as large a tile.",
                              wording::counted(layout.groups / factor, "block"), factor),
                  gain_us);
  }
}

}  // namespace

void advise_on_blocks(Retimer& retimer) {
  // The line to name is one that works, and not one that manages a queue or waits.
  std::set<std::string_view> working{kPlainCodeCall};
  for (const Instruction& shape : retimer.recording().shapes) {
    if (!is_sync(shape) && !is_any<ScalarCall>(shape)) working.insert(shape.call);
  }
  const auto calls = retimer.ranked_calls([&](const CallProfile& call) {
    const bool in_function =
        call.pipe == Pipe::vector && std::string_view(call.call).starts_with("Reg::");
    return in_function || working.contains(call.call) ? call.critical : 0;
  });
  const std::vector<double> work = work_by_group(retimer.streams());
  if (calls.empty() || std::ranges::max(work) <= 0) return;
  advise_on_imbalance(retimer, *calls.front());
  advise_on_idle_cores(retimer, *calls.front());
  advise_on_many_blocks(retimer, *calls.front());
}

}  // namespace ascsim::advice
