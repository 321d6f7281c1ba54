// Remembers which parts of UB a scalar loop can use without meeting the work of another pipe.
#pragma once

#include <array>
#include <cstdint>

#include "sim/isa/footprint.h"

namespace ascsim {

// A loop often works on one buffer while a copy of another is in flight. Then one search for a
// whole page takes the place of a search for each element.
class QuietPages {
 public:
  // To be called whenever a quiet page may have stopped being so.
  void forget() { accesses_ = 0; }

  // Whether the bytes are known to lie in a page for which is_quiet(Range) holds. Reads and writes
  // have answers of their own.
  template <class IsQuiet>
  bool contain(Range bytes, bool write, IsQuiet&& is_quiet) {
    if (accesses_ < kAccessesOfALoop) {
      if (++accesses_ == kAccessesOfALoop) pages_ = {};
      return false;
    }
    const std::uint64_t page = static_cast<std::uint64_t>(bytes.begin) / kPageBytes;
    const Range whole = bytes_from(static_cast<std::int64_t>(page) * kPageBytes, kPageBytes);
    if (page >= kPages || bytes.end > whole.end) return false;
    State& state = pages_[write ? 1 : 0][page];
    if (state == State::unknown) state = is_quiet(whole) ? State::quiet : State::in_use;
    return state == State::quiet;
  }

 private:
  enum class State : std::uint8_t { unknown, quiet, in_use };

  static constexpr int kAccessesOfALoop = 16;  // fewer do not repay the search of a page
  static constexpr std::int64_t kPageBytes = 1024;
  static constexpr std::size_t kPages = 256;

  int accesses_ = 0;  // since forget(), up to kAccessesOfALoop
  std::array<std::array<State, kPages>, 2> pages_{};
};

}  // namespace ascsim
