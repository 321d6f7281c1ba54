// The part of a vector clock that is about the work of other blocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/isa/pipe.h"

namespace ascsim::check {

// Counts the work of one pipe of one core. It starts at 1, and continues through all the blocks
// that the core runs.
using Time = std::uint64_t;
using PipeTimes = PerPipe<Time>;

// Raises each time to that of `floor`. Returns whether any has changed.
inline bool raise(PipeTimes& times, const PipeTimes& floor) {
  bool raised = false;
  for (const Pipe pipe : kAllPipes) {
    raised |= floor[pipe] > times[pipe];
    times[pipe] = std::max(times[pipe], floor[pipe]);
  }
  return raised;
}

// The times of each core. The table is large, and it changes only when cores synchronise. So copies
// share one table until one of them changes.
class CoreTimes {
 public:
  bool empty() const { return table_ == nullptr; }
  PipeTimes of(int core) const {
    return table_ && core < std::ssize(table_->cores) ? table_->cores[core] : PipeTimes{};
  }

  // These raise each time to the given time, and return whether any time changed.
  bool join(const CoreTimes& other) {
    return other.table_ && other.table_ != table_ && join_table(other.table_);
  }
  bool join(int core, const PipeTimes& times);

 private:
  // A family is a sequence of tables, each made by raising some times of the previous one. Two
  // tables of one family can be compared by their generation alone. So the cost of a barrier for
  // one core does not depend on the number of cores.
  struct Table {
    std::vector<PipeTimes> cores;
    std::uint64_t family = 0;
    std::uint64_t generation = 0;
    bool is_youngest = true;  // of its family
  };

  bool join_table(const std::shared_ptr<Table>& other);
  // Returns an unshared table for at least `cores` cores. The caller must raise at least one time.
  std::vector<PipeTimes>& next_generation(std::size_t cores);

  std::shared_ptr<Table> table_;
};

}  // namespace ascsim::check
