// The timeline and the printed output of a program that may launch without end, in bounded memory.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/report/profile.h"

namespace ascsim {

class RunningDetails {
 public:
  // Takes the timeline out of the next launch's report, and copies its output.
  void take_from(Report& report) {
    if (printed_.size() <= kMostPrintedBytes) {
      printed_.append(report.printed, 0, kMostPrintedBytes + 1 - printed_.size());
      if (printed_.size() > kMostPrintedBytes) printed_ += "\n(the rest was not kept)\n";
    }
    if (!report.profile) return;
    append_tracks(tracks_, report.profile->tracks, elapsed_cycles_);
    elapsed_cycles_ += report.task_us() * report.clock_mhz;
    report.profile = with_tracks(*report.profile, {});
  }

  // `total` is that of the same launches.
  Report added_to(Report total) const {
    total.printed = printed_;
    if (total.profile) total.profile = with_tracks(*total.profile, tracks_);
    return total;
  }

 private:
  static constexpr std::size_t kMostPrintedBytes = 1 << 16;

  static std::shared_ptr<const Profile> with_tracks(Profile profile, std::vector<Track> tracks) {
    profile.tracks = std::move(tracks);
    return std::make_shared<const Profile>(std::move(profile));
  }

  std::string printed_;
  std::vector<Track> tracks_;
  double elapsed_cycles_ = 0;
};

}  // namespace ascsim
