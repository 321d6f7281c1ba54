#include "sim/advice/retimer.h"

#include "sim/advice/replay.h"
#include "sim/report/analysis.h"
#include "sim/report/profiler.h"

namespace ascsim::advice {

Retimer::Retimer(const Recording& recording)
    : recording_(recording), streams_(streams_of(recording)) {
  profile_the_replay();
  if (!is_ready()) return;
  // A line that hit far more often than it does from an empty L2 found an earlier launch's data.
  constexpr double kShareOfExtraHits = 0.5;
  for (const LineHits& line : recording.hits) {
    const auto missed_too_much = [&](const CallProfile& call) {
      return call.site == line.site && call.bytes > 0 &&
             line.share - call.hit_share() > kShareOfExtraHits * (1 - call.hit_share());
    };
    if (std::ranges::any_of(profile_->calls, missed_too_much)) resident_.push_back(line.site);
  }
  if (!resident_.empty()) profile_the_replay();
  if (!recording.is_cut || !is_ready()) return;
  const double own_us =
      timing_.task_us - start_up_us(*profile_, timing_, recording.chip.clock_mhz());
  if (own_us > 0) scale_ = (recording.outcome.task_us - recording.outcome.fixed_us) / own_us;
}

void Retimer::profile_the_replay() {
  Profiler profiler(recording_.chip, streams_.layout, false);
  timing_ = replay(recording_, streams_, resident_, std::array<Listener*, 1>{&profiler});
  Report report;
  report.clock_mhz = recording_.chip.clock_mhz();
  report.timing = timing_;
  profile_ = timing_.finished ? profiler.finish(report) : nullptr;
}

double Retimer::mean_us(double cycles, bool cube) const {
  const BlockLayout& layout = streams_.layout;
  return us(cycles) / std::max(1, layout.slots * (cube ? layout.cube_cores : layout.vector_cores));
}

bool Retimer::matters(double time_us) const {
  return time_us >= kLeastShareOfAdvice * recording_.outcome.task_us;
}

double Retimer::gain_us(const LaunchStreams& changed) const {
  const Timing timing = replay(recording_, changed, resident_);
  return timing.finished ? (timing_.task_us - timing.task_us) * scale_ : 0;
}

double Retimer::time_alone_us(Records records) const {
  LaunchStreams alone;
  alone.blocks.push_back({0, &recording_.kind_of(0), std::move(records)});
  return replay(recording_, alone).task_us;
}

const UbBuffer* Retimer::buffer_at(std::int64_t address) const {
  const auto found = std::ranges::find_if(recording_.ub_buffers, [&](const UbBuffer& buffer) {
    return buffer.address <= address && address < buffer.address + buffer.bytes * buffer.count;
  });
  return found != recording_.ub_buffers.end() ? &*found : nullptr;
}

std::int64_t Retimer::free_ub_bytes() const {
  return std::max<std::int64_t>(0, recording_.chip.ub_bytes() - total_bytes(recording_.ub_buffers));
}

void Retimer::offer(const char* kind, Site site, std::string cause, std::string change,
                    double gain_us) {
  if (!matters(gain_us)) return;
  Advice piece{kind, site.file, site.line, std::move(cause), std::move(change), gain_us};
  const auto easier =
      std::ranges::find(advice_.begin() + settled_, advice_.end(), piece.kind, &Advice::kind);
  if (easier == advice_.end()) {
    advice_.push_back(std::move(piece));
  } else if (gain_us > kFactorForMoreEffort * easier->gain_us) {
    *easier = std::move(piece);
  }
}

bool Retimer::has_advice_at(Site site) const {
  return std::ranges::any_of(advice_, [&](const Advice& piece) {
    return piece.line == site.line && piece.file == site.file;
  });
}

}  // namespace ascsim::advice
