// The exact bytes that one operand of an instruction touches.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/isa/arch.h"
#include "sim/isa/byte_mask.h"

namespace ascsim {

// Bytes [begin, end).
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  constexpr std::int64_t size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  constexpr Range operator&(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  // The smallest range that holds both; an empty one adds nothing.
  constexpr Range operator|(Range other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
  constexpr bool overlaps(Range other) const { return !(*this & other).empty(); }
  constexpr bool operator==(const Range&) const = default;
};

constexpr Range bytes_from(std::int64_t address, std::int64_t bytes) {
  return {address, address + bytes};
}

constexpr Range shifted(Range range, std::int64_t by) { return {range.begin + by, range.end + by}; }

// `count` steps, `stride` bytes from start to start. The stride may be zero or negative.
struct Steps {
  std::int64_t count = 1;
  std::int64_t stride = 0;

  constexpr bool operator==(const Steps&) const = default;
};

// Pieces of `bytes` bytes at address + i * inner.stride + j * outer.stride.
// A copy's pieces are its bursts. A vector operand's are its blocks, and `outer` its repeats.
struct Footprint {
  std::int64_t address = 0;
  std::int64_t bytes = 0;
  Steps inner{};
  Steps outer{};
  // Bit i * bytes + k selects byte k of piece i, in every outer step.
  // It may be partial only where inner.count * bytes <= 256.
  ByteMask mask = ByteMask::full();

  constexpr bool operator==(const Footprint&) const = default;

  constexpr bool empty() const {
    return bytes <= 0 || inner.count <= 0 || outer.count <= 0 || mask.none();
  }

  // The smallest range that holds every touched byte; empty at `address` if there is none.
  [[gnu::always_inline]] constexpr Range hull() const {
    if (!mask.all()) return masked_hull();
    if (bytes <= 0 || inner.count <= 0 || outer.count <= 0) return {address, address};
    return widen(widen({address, address + bytes}, inner), outer);
  }

  // Whether every byte of the hull is touched. May be false for an odd shape that does so.
  constexpr bool dense() const {
    const std::int64_t step_bytes = inner.count * bytes;
    if (inner.count > 1 && inner.stride != bytes) return false;
    if (mask.all()) return outer.count == 1 || outer.stride == step_bytes;
    return outer.count == 1 && mask.find(false, mask.find(true, 0)) == mask.end();
  }

  // Takes in `next` and returns true, if that is its next outer step or, without a stride, itself.
  constexpr bool extend(const Footprint& next) {
    if (next.outer.count != 1 || next.bytes != bytes || next.inner != inner || next.mask != mask) {
      return false;
    }
    const std::int64_t distance = next.address - address;
    if (outer.count == 1) outer.stride = distance;
    if (distance != outer.count * outer.stride) return false;
    if (distance != 0) ++outer.count;
    return true;
  }

  // Calls visit(Range) for the touched bytes, in no promised order; ranges may repeat.
  template <class Visit>
  constexpr void for_each_range(Visit&& visit) const {
    if (empty()) return;
    if (dense()) return void(visit(hull()));
    for (std::int64_t j = 0; j < outer.count; ++j) {
      const std::int64_t base = address + j * outer.stride;
      if (!mask.all()) {
        for_each_masked_range(base, visit);
      } else if (inner.stride == bytes) {
        visit(Range{base, base + inner.count * bytes});
      } else {
        for (std::int64_t i = 0; i < inner.count; ++i) {
          visit(Range{base + i * inner.stride, base + i * inner.stride + bytes});
        }
      }
    }
  }

 private:
  [[gnu::always_inline]] static constexpr Range widen(Range range, Steps steps) {
    const std::int64_t reach = (steps.count - 1) * steps.stride;
    return {range.begin + std::min<std::int64_t>(reach, 0),
            range.end + std::max<std::int64_t>(reach, 0)};
  }

  [[gnu::noinline]] constexpr Range masked_hull() const {
    if (empty()) return {address, address};
    if (inner.stride == bytes) {
      const std::int64_t limit = std::min(inner.count * bytes, kVectorBytes);
      const ByteMask active = mask & ByteMask::first(limit);
      if (active.none()) return {address, address};
      return widen({address + active.find(true, 0), address + active.end()}, outer);
    }
    Range step;
    for_each_masked_range(address, [&](Range range) { step = step | range; });
    return step.empty() ? Range{address, address} : widen(step, outer);
  }

  template <class Visit>
  constexpr void for_each_masked_range(std::int64_t base, Visit&& visit) const {
    const int limit = static_cast<int>(std::min(inner.count * bytes, kVectorBytes));
    const int piece_bytes = inner.stride == bytes ? limit : static_cast<int>(bytes);
    for (int begin = mask.find(true, 0); begin < limit;) {
      const int piece = begin / piece_bytes;
      const int end = std::min(mask.find(false, begin), (piece + 1) * piece_bytes);
      const std::int64_t origin = base + piece * (inner.stride - piece_bytes);
      visit(Range{origin + begin, origin + end});
      begin = mask.find(true, end);
    }
  }
};

}  // namespace ascsim
