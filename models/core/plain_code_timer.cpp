#include "models/core/plain_code_timer.h"

#include <utility>

namespace ascsim::models {
namespace {

constexpr double kOperationsPerFetch = 32;  // of 4 bytes each, in a line of 128
// Loops whose lengths depend on data make ever new stretches, so only this many lines are kept.
constexpr std::size_t kMostKeptLines = 1 << 13;

}  // namespace

std::size_t PlainCodeTimer::StretchHash::operator()(const Stretch& stretch) const {
  return reinterpret_cast<std::uintptr_t>(stretch.code) + (stretch.first_runs << 24) +
         (stretch.first_changes << 44) + stretch.turns * 0x9E3779B97F4A7C15 + stretch.fetches;
}

const PlainCode& PlainCodeTimer::time(std::span<const ScalarWork> works, BranchHistory& history,
                                      bool cold) {
  const ScalarWork& first = works.front();
  const void* const code = works.size() > 1 ? static_cast<const void*>(&first) : first.steps;
  std::vector<std::uint32_t>& numbers = segments_of_code_[code];
  if (numbers.empty()) number_segments(works, numbers);
  if (history.size() < segments_.size()) history.resize(segments_.size(), -1);

  // The predictor expects each branch to go the way that it went last.
  static_assert(ScalarWorkList::kMostWorks <= 64);
  std::uint64_t differs = 0;
  std::uint64_t is_new = 0;
  for (std::size_t at = 0; at < works.size(); ++at) {
    const std::int32_t last = std::exchange(history[numbers[at]], works[at].last_outcome);
    differs |= std::uint64_t{last != works[at].first_outcome} << at;
    is_new |= std::uint64_t{last < 0} << at;
  }
  const Stretch stretch{code, first.runs, first.changes, differs & ~is_new, cold ? is_new : 0};
  const auto found = prices_.find(stretch);
  return found != prices_.end() ? *found->second : price(stretch, works);
}

[[gnu::noinline]] void PlainCodeTimer::number_segments(std::span<const ScalarWork> works,
                                                       std::vector<std::uint32_t>& numbers) {
  for (const ScalarWork& work : works) {
    const auto [entry, is_new] = segment_numbers_.try_emplace(work.steps, segments_.size());
    if (is_new) segments_.push_back(line_costs(parameters_, {work.steps, work.step_count}));
    numbers.push_back(entry->second);
  }
}

[[gnu::noinline]] const PlainCode& PlainCodeTimer::price(const Stretch& stretch,
                                                         std::span<const ScalarWork> works) {
  const std::vector<std::uint32_t>& numbers = segments_of_code_.at(stretch.code);
  latest_.lines.clear();
  for (std::uint32_t at = 0; at < works.size(); ++at) {
    const auto runs = static_cast<double>(works[at].runs);
    const auto mispredictions = static_cast<double>(works[at].changes + (stretch.turns >> at & 1));
    for (const LineCost& line : segments_[numbers[at]]) {
      double cycles = runs * line.cycles;
      double assumed = runs * line.assumed_cycles;
      const auto add = [&](double count, Number each) {
        cycles += count * each;
        assumed += each.assumed ? count * each : 0;
      };
      if (line.branches) add(mispredictions, parameters_.scalar_mispredict_cycles);
      if ((stretch.fetches >> at & 1) != 0) {
        add(line.operations / kOperationsPerFetch, parameters_.scalar_fetch_cycles);
      }
      if (cycles > 0) latest_.lines.push_back({line.site, cycles, assumed / cycles, at});
    }
  }
  if (kept_lines_ >= kMostKeptLines) return latest_;
  kept_lines_ += latest_.lines.size() + 1;
  const PlainCode& kept = numbered_.emplace_back(PlainCode{latest_.lines, numbered_.size()});
  prices_.emplace(stretch, &kept);
  return kept;
}

}  // namespace ascsim::models
