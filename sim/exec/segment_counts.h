// Collects the segments of plain C++ that the running kernel has been through since its last API
// call. A core gives way to another only inside such a call, so one list serves them all.
#pragma once

#include "sim/abi/instrumentation.h"

namespace ascsim {

class ExecutionStream;

class SegmentCounts {
 public:
  static void count(abi::Segment& segment, std::int64_t outcome);
  static bool empty() { return first_ == nullptr; }
  // Issues a record for each segment, unless `stream` is null, and starts again.
  static void drain(ExecutionStream* stream);

 private:
  static inline abi::Segment* first_ = nullptr;
  static inline abi::Segment** end_ = &first_;
};

}  // namespace ascsim
