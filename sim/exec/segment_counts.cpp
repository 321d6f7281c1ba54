#include "sim/exec/segment_counts.h"

#include <utility>

#include "sim/exec/core.h"

namespace ascsim {

// A timeout may leave this at any instruction. So a segment joins the list before it is counted.
void SegmentCounts::count(abi::Segment& segment, std::int64_t outcome) {
  if (segment.runs == 0) {
    *end_ = &segment;
    end_ = &segment.next;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    segment.first_outcome = segment.outcome = outcome;
  }
  ++segment.runs;
  segment.changes += std::exchange(segment.outcome, outcome) != outcome ? 1 : 0;
}

std::span<const ScalarWork> SegmentCounts::pop() {
  std::size_t count = 0;
  while (first_ != nullptr && count < popped_.size()) {
    abi::Segment& segment = *first_;
    first_ = std::exchange(segment.next, nullptr);
    popped_[count++] = {
        .steps = segment.steps,
        .runs = std::exchange(segment.runs, 0),
        .changes = std::exchange(segment.changes, 0),
        .step_count = static_cast<std::uint32_t>(segment.step_count),
        .first_outcome = static_cast<std::uint16_t>(segment.first_outcome),
        .last_outcome = static_cast<std::uint16_t>(std::exchange(segment.outcome, 0))};
  }
  if (first_ == nullptr) end_ = &first_;
  return {popped_.data(), count};
}

void abi::ascsim_count(Segment* segment, std::int64_t outcome) {
  if (Core::current() != nullptr) SegmentCounts::count(*segment, outcome);
}

}  // namespace ascsim
