// Vector clocks. A pipe's clock says which work, on any core, is certain to be complete before the
// pipe's next work starts. The checker's comments say that the pipe "knows" that work.
#pragma once

#include <vector>

#include "sim/check/core_times.h"

namespace ascsim::check {

struct Clock {
  // Work of the block that holds this clock.
  PipeTimes own{};
  // Work of other blocks. A clock that knows a block also knows the blocks that ran before it on
  // the same core.
  CoreTimes others{};

  PipeTimes of_core(int core) const { return others.of(core); }

  // Merges another clock of this block into this clock. Returns whether this clock changed.
  bool join(const Clock& other) {
    const bool news = raise(own, other.own);
    return others.join(other.others) || news;
  }
  // The same for the clock of another block, which runs on `sender`. This block runs on `core`.
  bool receive(const Clock& sent, int sender, int core);
};

// The current clock of a pipe, and its most recent earlier values.
class ClockHistory {
 public:
  const Clock& now() const { return now_; }

  // Merges `other` into the clock, with effect from `time`. Returns whether the clock changed.
  bool learn(Time time, const Clock& other) {
    if (!now_.join(other)) return false;
    keep(time);
    return true;
  }
  // The same for Clock::receive().
  bool receive(Time time, const Clock& sent, int sender, int core);
  // Notes that another core may later see the pipe's work at `time`, which must be its latest time.
  void publish(Time time) { published_ = time; }
  void forget_all(Time time);

  // The clock at `time`. For an old time, the result may know more than the real clock did. That
  // can hide a race, but cannot cause a false one. On a pipe that calls receive(), `others` is kept
  // only for the published times.
  const Clock& at(Time time) const;

 private:
  struct Change {
    Time time = 0;
    Clock clock;
  };
  static constexpr std::size_t kKept = 256;
  static constexpr std::size_t kExact =
      16;  // the latest changes, which are exact about other cores

  void keep(Time time);
  Change& latest() { return ring_[(changes_ - 1) % kKept]; }

  Clock now_;
  std::vector<Change> ring_;
  std::size_t changes_ = 0;
  Time published_ = 0;
};

// When an access happens, and what is known to be complete by then.
struct AccessTime {
  int core = 0;
  int block = 0;
  Time time = 0;
  const Clock* clock = nullptr;
  // How much work each pipe had been given before this access. It is null unless the access had to
  // wait for a flag that is set later in the program.
  const PipeTimes* issued = nullptr;
};

}  // namespace ascsim::check
