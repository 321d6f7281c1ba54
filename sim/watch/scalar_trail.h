// Connects a scalar that a kernel stores, or gives to a call, with the scalars that it has read.
//
// The plain C++ in between is not seen. A scalar is taken to be a copy of the latest read that gave
// the same bits. Failing that, it is taken to come from all the reads since the last such use.
#pragma once

#include <deque>

#include "sim/watch/step.h"

namespace ascsim::watch {

class ScalarTrail {
 public:
  // Makes `step`, which has one source operand, give that operand's value to the kernel.
  void add_read(const StepRef& step, std::string value);
  // Adds to the sources of `step`, whose results all depend on a scalar. `value` is empty if it is
  // unknown. Pointer reads are mostly of sizes and offsets, so they count only for a store.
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
  Computed computed_;       // at that use, since a kernel often uses one scalar many times
  std::int64_t next_offset_ = 0;
};

}  // namespace ascsim::watch
