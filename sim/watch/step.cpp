#include "sim/watch/step.h"

namespace ascsim::watch {

// A long chain of steps is destroyed in a loop, because recursion would overflow the stack.
WatchedStep::~WatchedStep() {
  if (memory_in_use != nullptr) *memory_in_use -= weight;
  while (!sources.empty()) {
    const StepRef writer = std::move(sources.back().writer);
    sources.pop_back();
    if (writer.use_count() != 1) continue;
    std::ranges::move(writer->sources, std::back_inserter(sources));
    writer->sources.clear();
  }
}

const StepRef& forgotten_step() {
  static const StepRef forgotten = [] {
    auto step = std::make_shared<WatchedStep>();
    step->forgotten = true;
    return step;
  }();
  return forgotten;
}

void Writers::assign(Range range, const StepRef& step) {
  for (auto span = spans_.upper_bound(range.begin);
       span != spans_.end() && span->second.begin < range.end;) {
    if (span->second.begin < range.begin) spans_.emplace(range.begin, span->second);
    if (span->first > range.end) {
      span->second.begin = range.end;
      break;
    }
    span = spans_.erase(span);
  }
  spans_[range.end] = {range.begin, step};
}

}  // namespace ascsim::watch
