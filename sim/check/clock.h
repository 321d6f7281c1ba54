// Vector clocks: what a pipe knows to be complete, on its own core and on the others.
#pragma once

#include <vector>

#include "sim/check/core_times.h"

namespace ascsim::check {

struct Clock {
  // Work of the block that holds this clock.
  PipeTimes own{};
  // Work of other blocks. To know of a block is to know of those that ran before it on its core.
  CoreTimes others{};

  PipeTimes of_core(int core) const { return others.of(core); }

  // These return whether the clock has learnt anything. The first takes in a clock of this block.
  bool join(const Clock& other) {
    const bool news = raise(own, other.own);
    return others.join(other.others) || news;
  }
  // Takes in the clock of another block, which runs on `sender`. This block runs on `core`.
  bool receive(const Clock& sent, int sender, int core);
};

// A pipe's clock now and over its last changes.
class ClockHistory {
 public:
  const Clock& now() const { return now_; }

  // From `time` on, the pipe also knows what `other` does. Returns whether that was news.
  bool learn(Time time, const Clock& other) {
    if (!now_.join(other)) return false;
    keep(time);
    return true;
  }
  // The same for Clock::receive().
  bool receive(Time time, const Clock& sent, int sender, int core);
  // Another core may come to see what the pipe does at `time`, which is its latest.
  void publish(Time time) { published_ = time; }
  void forget_all(Time time);

  // The clock at `time`. For an old time it may know more than it did, which raises no false alarm.
  // On a pipe that calls receive(), `others` is kept only for the times that it has published.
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
  // Only for an access that had to wait for a flag set further on in the program: how much work
  // each pipe had been given before it.
  const PipeTimes* issued = nullptr;
};

}  // namespace ascsim::check
