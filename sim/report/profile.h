// Where the time of a launch went, by source line. Times are in core cycles.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/events.h"
#include "sim/report/advice.h"
#include "sim/report/function_profile.h"
#include "sim/report/report.h"
#include "sim/report/timeline.h"

namespace ascsim {

// What one call in the source did on one pipe, summed over all cores of one kind.
struct CallProfile {
  Site site;
  const char* call = "";
  Pipe pipe = Pipe::scalar;
  bool issue = false;  // the scalar unit's part in the instructions of another pipe
  bool cube = false;   // it ran on cube cores
  std::int64_t count = 0;
  double busy = 0;
  double critical = 0;  // on the critical path, which is not a sum over cores
  double conflict = 0;
  std::array<double, kStallCount> stalls{};  // by Stall
  std::int64_t bytes = 0;
  std::int64_t l2_hit_bytes = 0;
  std::int64_t repeats = 0;  // of memory-based vector instructions
  // The sum, over its instructions, of the share that rests on assumed parameters.
  double assumed = 0;

  double assumed_share() const { return count > 0 ? assumed / static_cast<double>(count) : 0; }
  double hit_share() const {
    return bytes > 0 ? static_cast<double>(l2_hit_bytes) / static_cast<double>(bytes) : 0;
  }
  double stalled(Stall reason) const { return stalls[static_cast<int>(reason)]; }
  double stalled_for_pipes() const { return stalled(Stall::flag) + stalled(Stall::auto_sync); }
  void add(const CallProfile& other);
};

struct LaunchProfile {
  std::string kernel;
  int blocks = 0;
  int cores = 0;
  double start = 0;    // from the first launch's
  double task = 0;     // launch included
  double slowest = 0;  // of its cores
  double mean = 0;
  std::shared_ptr<const Adviser> adviser{};
};

struct Profile {
  std::vector<CallProfile> calls;  // in order of file and line
  // The critical path's time outside any call. With the calls' own, it adds up to the task time.
  double launch_cycles = 0;
  double core_start_cycles = 0;  // until the path's first core was started
  std::vector<FunctionProfile> functions;
  UnitCycles least_vector_cycles{};  // over all cores
  std::vector<LaunchProfile> launches;
  std::vector<Track> tracks;  // for each pipe of each core; empty if no timeline was asked for

  // Sorts the calls, and merges those that differ only in their strings' addresses.
  void merge_calls();
};

// For launches that ran one after another; null unless each has a profile.
std::shared_ptr<const Profile> total_profile(std::span<const Report> reports);

}  // namespace ascsim
