// Times a launch's plain C++: its operations, its mispredicted branches, and the misses of the
// instruction cache.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "models/core/scalar_costs.h"
#include "models/events.h"

namespace ascsim::models {

// By the number of a segment, the way that its branch last went on one core, or -1 if it has not
// run there.
using BranchHistory = std::vector<std::int32_t>;

// A kernel's loops run the same few stretches again and again, so each is priced only once.
class PlainCodeTimer {
 public:
  explicit PlainCodeTimer(const Parameters& parameters) : parameters_(parameters) {}

  // `works` is plain_code_in() a record. `cold` is whether the core's instruction cache started
  // empty. A result without a number lasts only until the next call.
  const PlainCode& time(std::span<const ScalarWork> works, BranchHistory& history, bool cold);

 private:
  // All that the time of a record depends on. The masks have a bit for each of its segments.
  struct Stretch {
    const void* code = nullptr;  // the address of a list, or the steps of a single segment
    std::int64_t first_runs = 0;
    std::int64_t first_changes = 0;
    std::uint64_t turns = 0;    // its branch goes another way than the last time on this core
    std::uint64_t fetches = 0;  // its code is not in the instruction cache yet

    bool operator==(const Stretch&) const = default;
  };
  struct StretchHash {
    std::size_t operator()(const Stretch& stretch) const;
  };

  void number_segments(std::span<const ScalarWork> works, std::vector<std::uint32_t>& numbers);
  const PlainCode& price(const Stretch& stretch, std::span<const ScalarWork> works);

  const Parameters& parameters_;
  std::vector<std::vector<LineCost>> segments_;
  boost::unordered_flat_map<const ScalarStep*, std::uint32_t> segment_numbers_;
  boost::unordered_flat_map<const void*, std::vector<std::uint32_t>> segments_of_code_;
  boost::unordered_flat_map<Stretch, const PlainCode*, StretchHash> prices_;
  std::deque<PlainCode> numbered_;
  std::size_t kept_lines_ = 0;
  PlainCode latest_;
};

}  // namespace ascsim::models
