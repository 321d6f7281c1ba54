// Inside a vector function, each instruction waits for the result of the one before it.
#include <fmt/core.h>

#include "sim/advice/interleave.h"
#include "sim/advice/rules.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

LaunchStreams with_interleaving(LaunchStreams streams, Site site, Interleaving how,
                                bool& splits_accumulator) {
  ChangedCopies<RegisterOp> changed(streams);
  streams.for_each<VectorFunction>([&](const Instruction& record, VectorFunction& function) {
    if (record.site != site) return;
    function.ops = changed.of(function.ops, [&](std::span<const RegisterOp> ops) {
      InterleavedOps result = interleaved(ops, how);
      splits_accumulator |= result.splits_accumulator;
      return std::move(result.ops);
    });
  });
  return streams;
}

void advise_on_chain_in(Retimer& retimer, const FunctionProfile& function) {
  const FunctionBreakdown& sum = function.sum;
  const FunctionLine& worst =
      *std::ranges::max_element(sum.lines, {}, &FunctionLine::dependence_cycles);
  const std::string cause = fmt::format(
      "The vector function at {} loses {:.0f}% of its cycles, because its instructions "
      "wait for one another's results. {} at {} waits longest.",
      place_of(function.site),
      wording::percent(sum.total(&FunctionLine::dependence_cycles), sum.cycles), worst.call,
      place_of(worst.site));
  retimer.begin_subject();
  for (const Interleaving how : {Interleaving{2, false}, {4, false}, {2, true}, {4, true}}) {
    bool splits_accumulator = false;
    const double gain_us = retimer.gain_us(
        with_interleaving(retimer.streams(), function.site, how, splits_accumulator));
    retimer.offer("chain", worst.site, cause,
                  fmt::format("Interleave {0} iterations of its {1}loop: write each step for {0} "
                              "vectors, in registers of their own, before the next step.{2}",
                              how.ways, how.outer ? "outer " : "",
                              splits_accumulator ? " Give each its own accumulator, and combine "
                                                   "them after the loop."
                                                 : ""),
                  gain_us);
  }
}

}  // namespace

void advise_on_chains(Retimer& retimer) {
  for (const FunctionProfile& function : retimer.profile().functions) {
    if (function.sum.cycles <= 0) continue;
    const double stalled = function.critical *
                           function.sum.total(&FunctionLine::dependence_cycles) /
                           function.sum.cycles;
    if (retimer.matters(retimer.us(stalled))) advise_on_chain_in(retimer, function);
  }
}

}  // namespace ascsim::advice
