// What a rule works with: a launch's records, their profile, and the gain of any change to them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/advice/recording.h"
#include "sim/advice/streams.h"
#include "sim/report/profile.h"

namespace ascsim::advice {

// A form of a change that asks more of the user must gain this many times as much.
inline constexpr double kFactorForMoreEffort = 1.2;

class Retimer {
 public:
  explicit Retimer(const Recording& recording);

  // False if the records could not be replayed to their end. Nothing else may be used then.
  bool is_ready() const { return profile_ != nullptr; }
  const Recording& recording() const { return recording_; }
  const LaunchStreams& streams() const { return streams_; }
  const Profile& profile() const { return *profile_; }
  const Timing& timing() const { return timing_; }
  double chip_value(const char* key) const { return recording_.chip.values().at(key).value; }

  // Cycles of the replay, as microseconds of the whole launch.
  double us(double cycles) const { return cycles / recording_.chip.clock_mhz() * scale_; }
  // For a sum over the cores of one kind.
  double mean_us(double cycles, bool cube) const;
  bool matters(double time_us) const;

  // The time that the launch would save with these records; 0 if they never end.
  double gain_us(const LaunchStreams& changed) const;
  // The time of a launch of one vector block with these records, to compare forms of a change.
  double time_alone_us(Records records) const;

  // The calls for which `weight` is positive, the greatest first.
  template <class Weight>
  std::vector<const CallProfile*> ranked_calls(Weight weight) const {
    std::vector<const CallProfile*> calls;
    for (const CallProfile& call : profile_->calls) {
      if (call.site.line != 0 && weight(call) > 0) calls.push_back(&call);
    }
    std::ranges::stable_sort(calls, std::greater{}, [&](auto* call) { return weight(*call); });
    return calls;
  }

  // The line of the UB budget that holds an address, or null.
  const UbBuffer* buffer_at(std::int64_t address) const;
  std::int64_t free_ub_bytes() const;

  // Takes a piece of advice if its gain matters. A rule that offers several forms of one kind
  // offers the easiest first, and a later one replaces it only if it gains clearly more.
  void offer(const char* kind, Site site, std::string cause, std::string change, double gain_us);
  // Later offers are for another place, and replace no earlier one.
  void begin_subject() { settled_ = std::ssize(advice_); }
  bool has_advice_at(Site site) const;
  std::vector<Advice> take_advice() { return std::move(advice_); }

 private:
  void profile_the_replay();

  const Recording& recording_;
  LaunchStreams streams_;
  std::vector<Site> resident_;  // the lines whose data an earlier launch had left in L2
  Timing timing_;
  std::shared_ptr<const Profile> profile_;
  double scale_ = 1;
  std::vector<Advice> advice_;
  std::ptrdiff_t settled_ = 0;
};

}  // namespace ascsim::advice
