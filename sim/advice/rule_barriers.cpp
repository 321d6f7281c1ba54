// A barrier holds back work that does not depend on the work before it.
#include <fmt/core.h>

#include "sim/advice/barrier_removal.h"
#include "sim/advice/more_buffers.h"
#include "sim/advice/rules.h"
#include "sim/lowering/compiler_settings.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

struct WithoutBarriers {
  LaunchStreams streams;
  NeededOrder needed{};
};

WithoutBarriers without_barriers(const Retimer& retimer, std::span<const Site> lines) {
  const Recording& recording = retimer.recording();
  const lowering::CompilerSettings compiler{recording.chip.arch(), recording.settings.auto_sync};
  WithoutBarriers result{retimer.streams()};
  for (BlockStream& block : result.streams.blocks) {
    remove_barriers(block, lines, compiler.orders_vector_work(), result.needed);
  }
  return result;
}

// For example, "The PipeBarrier calls at a.asc:3 and a.asc:5 hold".
std::string barriers_that_hold(const std::vector<Site>& lines) {
  std::vector<std::string> places;
  std::ranges::transform(lines, std::back_inserter(places), place_of);
  return lines.size() == 1
             ? fmt::format("PipeBarrier at {} holds", places.front())
             : fmt::format("The PipeBarrier calls at {} hold", wording::listed(places));
}

std::string request_for_flags(const NeededOrder& needed) {
  std::vector<std::string> events;
  for (const auto& [from, to] : needed.flags) {
    if (from != to) events.push_back(fmt::format("{}_{}", event_name_of(from), event_name_of(to)));
  }
  if (events.empty())
    return "Keep a barrier only where an instruction needs an earlier one's result.";
  return fmt::format("Order only the pipes that share data, with queues or with flags ({}).",
                     wording::listed(events));
}

}  // namespace

void advise_on_barriers(Retimer& retimer) {
  const auto cost = [](const CallProfile& call) {
    return std::string_view(call.call) == "PipeBarrier" ? call.stalled(Stall::barrier) + call.busy
                                                        : 0;
  };
  std::vector<Site> lines;
  double cycles = 0;
  const std::vector<const CallProfile*> calls = retimer.ranked_calls(cost);
  for (const CallProfile* call : calls) {
    // A barrier in the same loop counts even if it waits little, since it would take over the wait.
    if (4 * call->count < calls.front()->count &&
        !retimer.matters(retimer.mean_us(cost(*call), call->cube)))
      continue;
    cycles += cost(*call);
    add_unique(lines, call->site);
  }
  if (!retimer.matters(retimer.us(cycles))) return;
  const WithoutBarriers flagged = without_barriers(retimer, lines);

  std::vector<Site> needless = lines;
  std::erase_if(needless,
                [&](Site line) { return std::ranges::count(flagged.needed.barriers, line) > 0; });
  if (!needless.empty()) {
    retimer.offer("barrier", needless.front(),
                  barriers_that_hold(needless) +
                      " back later work, but all that shares data is already in order.",
                  needless.size() == 1 ? "Remove it." : "Remove them.",
                  retimer.gain_us(without_barriers(retimer, needless).streams));
  }
  if (needless.size() == lines.size()) return;

  const std::string cause =
      barriers_that_hold(lines) + " back all later work, although only some of it shares data.";
  const std::string flags = request_for_flags(flagged.needed);
  retimer.offer("barrier", lines.front(), cause, flags, retimer.gain_us(flagged.streams));
  const bool cube = calls.front()->cube;
  const MoreBuffers more = with_more_buffers(retimer, flagged.streams, cube);
  if (more.waits.empty()) return;
  retimer.offer("barrier", lines.front(), cause,
                flags + " " + request_for_buffers(retimer, more.waits),
                gain_beyond_buffers_us(retimer, more.streams, cube));
}

}  // namespace ascsim::advice
