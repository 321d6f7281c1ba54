// The tags of the scalar unit's write-back data cache.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/isa/arch.h"

namespace ascsim::models {

// Four ways, least recently used; the real organisation is not published.
class DataCacheTags {
 public:
  struct Line {
    std::int64_t number = -1;  // address / kScalarCacheLineBytes, or -1
    bool dirty = false;
  };

  explicit DataCacheTags(std::int64_t bytes) : sets_(bytes / kScalarCacheLineBytes / kWays) {}

  // The line with this number, or null. It becomes the most recently used.
  Line* find(std::int64_t number) {
    const std::span<Line> set = set_of(number);
    const auto found = std::ranges::find(set, number, &Line::number);
    if (found == set.end()) return nullptr;
    std::rotate(set.begin(), found, found + 1);
    return &set.front();
  }

  // Returns the line that made room.
  Line insert(Line line) {
    const std::span<Line> set = set_of(line.number);
    const Line victim = set.back();
    std::shift_right(set.begin(), set.end(), 1);
    set.front() = line;
    return victim;
  }

  std::span<Line> lines() { return lines_; }

 private:
  static constexpr std::int64_t kWays = 4;

  std::span<Line> set_of(std::int64_t number) {
    lines_.resize(sets_ * kWays);  // most kernels never come here
    return std::span(lines_).subspan(number % sets_ * kWays, kWays);
  }

  std::int64_t sets_;
  std::vector<Line> lines_;
};

}  // namespace ascsim::models
