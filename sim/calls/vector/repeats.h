// Which lanes of which repeats an instruction works on.
#pragma once

#include <algorithm>

#include "sim/abi/vector.h"
#include "sim/isa/arch.h"
#include "sim/isa/byte_mask.h"

namespace ascsim {
class Operation;
}

namespace ascsim::vector {

inline constexpr std::int64_t kMaxRepeats = 255;

constexpr int lanes_of(DataType type) { return 8 * kVectorBytes / bit_width_of(type); }

struct Repeats {
  int lanes = 0;  // of one repeat
  std::int64_t count = 0;
  int last_lanes = 0;  // the number of lanes in the last repeat
  // A bit for each active lane, which applies to every repeat. It is full if the active lanes are
  // consecutive.
  ByteMask mask = ByteMask::full();
  bool count_form = false;

  static constexpr Repeats first(std::int64_t elements, int lanes) {
    const std::int64_t count = ceil_div(elements, lanes);
    return {lanes, count, static_cast<int>(elements - (count - 1) * lanes)};
  }
  static constexpr Repeats masked(const ByteMask& mask, std::int64_t count, int lanes) {
    const ByteMask active = mask & ByteMask::first(lanes);
    const int gap = active.find(false, 0);
    if (count == 0 || active.none()) return first(0, lanes);
    if (gap == lanes || (count == 1 && gap == active.end())) return {lanes, count, gap};
    return {lanes, count, lanes, active};
  }

  constexpr bool consecutive() const { return mask.all(); }
  // Up to the end of the last repeat, masked-off lanes included.
  constexpr std::int64_t span() const { return (count - 1) * lanes + last_lanes; }
  constexpr ByteMask mask_of(std::int64_t repeat) const {
    return mask & ByteMask::first(repeat == count - 1 ? last_lanes : lanes);
  }

  // Calls visit(repeat, lane, count) for runs of active lanes, cut at multiples of `piece` lanes.
  template <class Visit>
  void for_each_run(int piece, Visit&& visit) const {
    for (std::int64_t repeat = 0; repeat < count; ++repeat) {
      const ByteMask active = mask_of(repeat);
      for (int begin = active.find(true, 0); begin < lanes;) {
        const int end = std::min(active.find(false, begin), (begin / piece + 1) * piece);
        visit(repeat, begin, end - begin);
        begin = active.find(true, end);
      }
    }
  }
};

// Applies the call's mask or count to the mask register, as the device does, and reads it.
// `repeat_bits` is the width of the call's repeat count.
Repeats resolve(Operation& op, const abi::Extent& extent, int lanes, int repeat_bits = 8);

// A repeat count that is a call's own 8-bit parameter.
std::int64_t narrow_repeats(const Operation& op, std::int64_t repeats, int bits = 8);

}  // namespace ascsim::vector
