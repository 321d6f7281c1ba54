// The data that a watched launch keeps about each instruction, and about the writer of each byte.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/report/value_history.h"
#include "sim/watch/operands.h"

namespace ascsim::watch {

struct WatchedStep;
using StepRef = std::shared_ptr<WatchedStep>;

// Bytes that a step read, all from one writer.
struct SourceBytes {
  std::int64_t address;
  std::string bytes;
  StepRef writer;  // null for what was there before the launch

  Range range() const { return {address, address + std::ssize(bytes)}; }
};

struct WatchedStep {
  WatchedStep() = default;
  WatchedStep(const WatchedStep&) = delete;
  WatchedStep& operator=(const WatchedStep&) = delete;
  ~WatchedStep();

  const char* call = "";
  Site site{};
  int block = 0;
  std::uint64_t serial = 0;
  std::vector<NamedOperand> operands;
  std::vector<ValueHistory::Operand> scalars;
  std::vector<LaneDependence> edges;
  std::vector<SourceBytes> sources;  // ascending and disjoint
  bool forgotten = false;            // its edges and sources were dropped to save memory

  std::int64_t* memory_in_use = nullptr;  // the total that includes `weight`
  std::int64_t weight = 0;
};

// Stands for any step that was dropped to save memory.
const StepRef& forgotten_step();

// The step that last wrote each byte.
class Writers {
 public:
  void assign(Range range, const StepRef& step);

  // Calls visit(Range, const StepRef&) for the parts of `range`, in order; null where none wrote.
  template <class Visit>
  void for_each_in(Range range, Visit&& visit) const {
    for (auto span = spans_.upper_bound(range.begin); !range.empty(); ++span) {
      const std::int64_t next = span == spans_.end() ? range.end : span->second.begin;
      if (next > range.begin) visit(Range{range.begin, std::min(next, range.end)}, StepRef{});
      if (next >= range.end) return;
      visit(range & Range{next, span->first}, span->second.step);
      range.begin = span->first;
    }
  }

 private:
  struct Span {
    std::int64_t begin;
    StepRef step;
  };
  std::map<std::int64_t, Span> spans_;  // by end
};

// Follows the parts of a value back to the launch's inputs.
ValueHistory history_of(const std::vector<SourceBytes>& value);

}  // namespace ascsim::watch
