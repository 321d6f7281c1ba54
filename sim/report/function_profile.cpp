#include "sim/report/function_profile.h"

#include <algorithm>
#include <string_view>

#include "sim/report/profile.h"

namespace ascsim {
namespace {

FunctionProfile& function_at(std::vector<FunctionProfile>& functions, Site site) {
  const auto found = std::ranges::find(functions, site, &FunctionProfile::site);
  return found != functions.end() ? *found : functions.emplace_back(FunctionProfile{site});
}

// The function's own entry keeps its launch and its stalls.
void share_among_lines(CallProfile& whole, const FunctionBreakdown& sum,
                       std::vector<CallProfile>& parts) {
  const CallProfile before = whole;
  const double conflicts = sum.total(&FunctionLine::conflict_cycles);
  for (const FunctionLine& line : sum.lines) {
    CallProfile& part = parts.emplace_back(CallProfile{line.site, line.call, before.pipe});
    part.count = line.instructions;
    part.assumed = before.assumed_share() * static_cast<double>(line.instructions);
    part.busy = before.busy * line.cycles / sum.cycles;
    part.critical = before.critical * line.cycles / sum.cycles;
    part.conflict = conflicts > 0 ? before.conflict * line.conflict_cycles / conflicts : 0;
  }
  const double own_share = 1 - sum.total(&FunctionLine::cycles) / sum.cycles;
  whole.busy *= own_share;
  whole.critical *= own_share;
  if (conflicts > 0) whole.conflict = 0;
}

}  // namespace

void FunctionProfile::add(const FunctionBreakdown& more, std::int64_t times) {
  const auto factor = static_cast<double>(times);
  sum.cycles += factor * more.cycles;
  add_to(sum.port_cycles, more.port_cycles, factor);
  add_to(sum.least_cycles, more.least_cycles, factor);
  for (const FunctionLine& line : more.lines) {
    auto own = std::ranges::find_if(sum.lines, [&](const FunctionLine& known) {
      return known.site == line.site && std::string_view(known.call) == line.call;
    });
    if (own == sum.lines.end()) own = sum.lines.insert(own, {line.site, line.call});
    own->instructions += times * line.instructions;
    own->cycles += factor * line.cycles;
    own->dependence_cycles += factor * line.dependence_cycles;
    own->conflict_cycles += factor * line.conflict_cycles;
    own->spills += times * line.spills;
  }
  if (more.chain_cycles <= sum.chain_cycles) return;
  sum.chain_cycles = more.chain_cycles;
  sum.chain = more.chain;
}

void merge_into(std::vector<FunctionProfile>& functions, const FunctionProfile& more) {
  FunctionProfile& function = function_at(functions, more.site);
  function.runs += more.runs;
  function.critical += more.critical;
  function.add(more.sum, 1);
}

void FunctionTally::add(Site site, const std::shared_ptr<const FunctionBreakdown>& breakdown) {
  constexpr std::size_t kMostBreakdowns = 1024;
  if (runs_.size() == kMostBreakdowns) sum_up();
  const auto [entry, is_new] = numbers_.try_emplace(breakdown, runs_.size());
  if (is_new) runs_.emplace_back(breakdown.get(), Runs{site});
  ++runs_[entry->second].second.count;
}

void FunctionTally::sum_up() {
  for (const auto& [breakdown, runs] : runs_) {
    FunctionProfile& function = function_at(functions_, runs.site);
    function.runs += runs.count;
    function.add(*breakdown, runs.count);
  }
  runs_.clear();
  numbers_.clear();
}

std::vector<FunctionProfile> FunctionTally::finish(std::vector<CallProfile>& calls) {
  sum_up();
  std::vector<CallProfile> parts;
  for (CallProfile& call : calls) {
    if (call.pipe != Pipe::vector || std::string_view(call.call) != kVectorFunctionCall) continue;
    const auto function = std::ranges::find(functions_, call.site, &FunctionProfile::site);
    if (function == functions_.end() || function->sum.cycles <= 0) continue;
    function->critical = call.critical;
    share_among_lines(call, function->sum, parts);
  }
  calls.insert(calls.end(), parts.begin(), parts.end());
  return std::move(functions_);
}

}  // namespace ascsim
