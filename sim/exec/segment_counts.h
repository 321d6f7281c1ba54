// Collects the segments of plain C++ that the running kernel has been through, until they get their
// records. That happens before a core gives way to another, so one list serves all cores.
#pragma once

#include <array>
#include <span>

#include "sim/abi/instrumentation.h"
#include "sim/isa/instruction.h"

namespace ascsim {

class SegmentCounts {
 public:
  static void count(abi::Segment& segment, std::int64_t outcome);
  static bool empty() { return first_ == nullptr; }
  // Removes some of the segments that ran first, and returns what they have done. The result lasts
  // until the next call.
  static std::span<const ScalarWork> pop();

 private:
  static inline std::array<ScalarWork, ScalarWorkList::kMostWorks> popped_{};
  static inline abi::Segment* first_ = nullptr;
  static inline abi::Segment** end_ = &first_;
};

}  // namespace ascsim
