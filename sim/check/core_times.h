// The part of a vector clock that is about the work of other blocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/isa/pipe.h"

namespace ascsim::check {

// Counts the work of one pipe of one core from 1, on through all the blocks that the core runs.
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

// The times of each core. They are many, and change only when cores synchronise. So copies share
// one table until one of them changes.
class CoreTimes {
 public:
  bool empty() const { return table_ == nullptr; }
  PipeTimes of(int core) const {
    return table_ && core < std::ssize(table_->cores) ? table_->cores[core] : PipeTimes{};
  }

  // These raise times, and return whether that was news.
  bool join(const CoreTimes& other) {
    return other.table_ && other.table_ != table_ && join_table(other.table_);
  }
  bool join(int core, const PipeTimes& times);

 private:
  // Each table of a family has all that the earlier generations have, and more. So two tables of
  // one family compare at once, and a barrier costs a core the same however many cores meet.
  struct Table {
    std::vector<PipeTimes> cores;
    std::uint64_t family = 0;
    std::uint64_t generation = 0;
    bool is_youngest = true;  // of its family
  };

  bool join_table(const std::shared_ptr<Table>& other);
  // Returns times for at least so many cores, which no copy shares. The caller must add news.
  std::vector<PipeTimes>& next_generation(std::size_t cores);

  std::shared_ptr<Table> table_;
};

}  // namespace ascsim::check
