// The lines that one core's scalar data cache may hold. Other cores and the MTEs do not see them.
#pragma once

#include <utility>
#include <vector>

#include "sim/check/clock.h"
#include "sim/isa/footprint.h"

namespace ascsim::check {

constexpr Range cache_lines_of(Range range) {
  return {range.begin & -kScalarCacheLineBytes, round_up(range.end, kScalarCacheLineBytes)};
}

class CachedLines {
 public:
  // A line shows GM as it was when the line was fetched.
  struct FetchedLine {
    std::int64_t address = -1;
    std::uint64_t generation = 0;
    Time time = 0;
    Clock clock;
  };

  // Returns the line that holds an address. If the line was absent, it is fetched at `when`.
  FetchedLine& fetch(std::int64_t address, const AccessTime& when) {
    FetchedLine& line = slot_of(address);
    address &= -kScalarCacheLineBytes;
    if (line.address != address || line.generation != generation_) {
      line = {address, generation_, when.time, *when.clock};
    }
    return line;
  }

  void mark_dirty(Range bytes) { dirty_ = dirty_ | cache_lines_of(bytes); }

  // Each of these drops lines, and returns a range that holds the dirty ones among them.
  Range drop_line(std::int64_t address) {
    const Range bytes = cache_lines_of({address, address + 1});
    if (FetchedLine& line = slot_of(address); line.address == bytes.begin) line.address = -1;
    return bytes & dirty_;
  }
  Range drop_all() {
    ++generation_;
    return std::exchange(dirty_, {});
  }

 private:
  // 32 KiB, direct-mapped. Which line the device evicts is not documented.
  static constexpr std::size_t kLines = 512;

  FetchedLine& slot_of(std::int64_t address) {
    const std::size_t slot = address / kScalarCacheLineBytes % kLines;
    if (slot >= lines_.size()) lines_.resize(slot + 1);
    return lines_[slot];
  }

  std::vector<FetchedLine> lines_;
  std::uint64_t generation_ = 0;
  Range dirty_{};
};

}  // namespace ascsim::check
