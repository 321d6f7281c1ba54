// Vector clocks: what a pipe knows to be complete, on its own core and on the others.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/isa/pipe.h"

namespace ascsim::check {

// Counts the work of one pipe of one core from 1, on through all the blocks that the core runs.
using Time = std::uint64_t;
using PipeTimes = PerPipe<Time>;

class Clock {
 public:
  // Work of the block that holds this clock.
  PipeTimes own{};

  // Work of other blocks. To know of a block is to know of those that ran before it on its core.
  PipeTimes of_core(int core) const {
    return others_ && core < std::ssize(*others_) ? (*others_)[core] : PipeTimes{};
  }

  // Takes in another clock of the same block. Returns whether that was news.
  bool join(const Clock& other) {
    const bool news = raise(own, other.own);
    return other.others_ && other.others_ != others_ ? join_others(other) || news : news;
  }

  // This clock as other blocks see it, and such a clock as a block on `core` sees it.
  Clock sent_from(int core) const;
  Clock received_on(int core) const;

 private:
  friend class ClockHistory;

  static bool raise(PipeTimes& times, const PipeTimes& floor) {
    bool raised = false;
    for (const Pipe pipe : kAllPipes) {
      raised |= floor[pipe] > times[pipe];
      times[pipe] = std::max(times[pipe], floor[pipe]);
    }
    return raised;
  }
  bool join_others(const Clock& other);

  // By core. Shared, since it changes only when cores synchronise; null until they do.
  std::shared_ptr<const std::vector<PipeTimes>> others_;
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
  void forget_all(Time time);

  // The clock at `time`. For an old time it may know more than it did, which raises no false alarm.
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

  Clock now_;
  std::vector<Change> ring_;
  std::size_t changes_ = 0;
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
