#include "sim/report/advice.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "sim/report/profile.h"

namespace ascsim {
namespace {

constexpr std::size_t kMostAdvisedLaunches = 6;
// Launches of one kernel are alike if their times differ by less than about this factor.
constexpr double kFactorOfLikeLaunches = 1.25;

struct LikeLaunches {
  const LaunchProfile* last = nullptr;  // which finds L2 as most of the others do
  double cycles = 0;
};

}  // namespace

std::vector<AdvisedLaunch> launches_to_advise(const Report& report) {
  if (!report.profile) return {};
  std::map<std::tuple<std::string_view, int, long>, LikeLaunches> kinds;
  for (const LaunchProfile& launch : report.profile->launches) {
    if (!launch.adviser || launch.task <= 0) continue;
    const long size = std::lround(std::log(launch.task) / std::log(kFactorOfLikeLaunches));
    LikeLaunches& like = kinds[{launch.kernel, launch.blocks, size}];
    like = {&launch, like.cycles + launch.task};
  }
  std::vector<LikeLaunches> ranked;
  ranked.reserve(kinds.size());
  for (const auto& [kind, like] : kinds) ranked.push_back(like);
  std::ranges::stable_sort(ranked, std::greater{}, &LikeLaunches::cycles);
  std::vector<AdvisedLaunch> chosen;
  for (const LikeLaunches& like : ranked) {
    const bool minor = like.cycles < kLeastShareOfAdvice * report.task_us() * report.clock_mhz;
    if (minor || chosen.size() == kMostAdvisedLaunches) break;
    chosen.push_back({like.last->adviser, like.cycles / like.last->task});
  }
  return chosen;
}

std::vector<Advice> advise(std::span<const AdvisedLaunch> launches, double task_us) {
  std::vector<Advice> all;
  for (const AdvisedLaunch& launch : launches) {
    for (Advice& piece : launch.adviser->advise()) {
      piece.gain_us *= launch.weight;
      const auto same = std::ranges::find_if(all, [&](const Advice& other) {
        return other.kind == piece.kind && other.line == piece.line && other.file == piece.file;
      });
      if (same == all.end()) {
        all.push_back(std::move(piece));
      } else {
        same->gain_us += piece.gain_us;
      }
    }
  }
  std::erase_if(all,
                [&](const Advice& one) { return one.gain_us < kLeastShareOfAdvice * task_us; });
  std::ranges::stable_sort(all, std::greater{}, &Advice::gain_us);
  return all;
}

std::vector<Advice> advise(const Report& report) {
  return report.profile ? advise(launches_to_advise(report), report.task_us())
                        : std::vector<Advice>();
}

}  // namespace ascsim
