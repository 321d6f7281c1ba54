// Collects the segments of plain C++ that the running kernel has been through, until they get their
// records. That happens before a core gives way to another, so one list serves all cores.
#pragma once

#include "sim/abi/instrumentation.h"
#include "sim/isa/instruction.h"

namespace ascsim {

class SegmentCounts {
 public:
  static void count(abi::Segment& segment, std::int64_t outcome);
  static bool empty() { return first_ == nullptr; }
  // Removes the segment that ran first, and returns what it has done.
  static ScalarWork pop();

 private:
  static inline abi::Segment* first_ = nullptr;
  static inline abi::Segment** end_ = &first_;
};

}  // namespace ascsim
