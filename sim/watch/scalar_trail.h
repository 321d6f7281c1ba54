// Connects a scalar that a kernel stores, or gives to a call, with the scalars that it has read.
//
// ascsim cannot see the plain C++ between a read and a use. So a scalar is assumed to be a copy of
// the latest read that gave the same bits. If there is no such read, the scalar is assumed to
// depend on all reads since the previous use.
#pragma once

#include <deque>

#include "sim/watch/step.h"

namespace ascsim::watch {

class ScalarTrail {
 public:
  // Records that `step` is a scalar read, which gave `value` to the kernel. The step must have
  // exactly one source operand.
  void add_read(const StepRef& step, std::string value);
  // Adds the reads that a scalar came from to the sources of `step`. All results of the step depend
  // on that scalar. `value` is empty if it is unknown. Reads through pointers mostly give sizes and
  // offsets, so they are considered only for a store.
  void connect(WatchedStep& step, const std::string& value, bool is_store);

 private:
  struct Read {
    SourceBytes value;  // at an address of its own
    DataType type;
  };
  struct Computed {
    std::string value;
    std::vector<Read> from;
  };

  static void depend_on(WatchedStep& step, const char* role, const std::vector<Read>& reads);

  std::deque<Read> reads_;  // the latest last
  std::size_t unused_ = 0;  // how many of them came after the last use
  Computed computed_;       // from the last use; a kernel often uses one scalar many times
  std::int64_t next_offset_ = 0;
};

}  // namespace ascsim::watch
