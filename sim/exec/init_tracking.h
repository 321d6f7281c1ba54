// Keeps the "was written" bit of each byte up to date, and reports uninitialised data that does
// harm.
#pragma once

#include <string>
#include <vector>

#include "sim/machine/core_state.h"

namespace ascsim {

class CallContext;

struct UninitRange {
  Range bytes;
  UninitOrigin origin;
};

// The results of the instruction in progress. Their bits change only when the instruction has read
// all its sources. Each core keeps one, so that a call allocates nothing.
class PendingResults {
 public:
  void clear() {
    results_.clear();
    uninit_.clear();
  }

  // `buffer` is null for local memory.
  void add(GmBuffer* buffer, const Footprint& footprint) {
    results_.emplace_back(buffer, footprint);
  }
  // The parts of the results that come from uninitialised data. A Flow fills this list.
  std::vector<UninitRange>& uninit() { return uninit_; }
  // Marks the results as written, apart from those parts.
  void commit(const CallContext& op);

 private:
  std::vector<std::pair<GmBuffer*, Footprint>> results_;
  std::vector<UninitRange> uninit_;
};

// `message` says what harm the uninitialised data does.
void report_uninit(const CallContext& op, const std::string& message, const UninitRange& uninit);
// Reports any uninitialised data in bytes that the call has read.
void report_uninit_in(const CallContext& op, Range bytes);

}  // namespace ascsim
