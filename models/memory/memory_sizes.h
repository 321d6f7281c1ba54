// The units in which the memory system moves and tracks data.
#pragma once

#include <cstdint>

namespace ascsim::models {

inline constexpr std::int64_t kSectorBytes = 128;  // the least that GM reads or writes
inline constexpr std::int64_t kLineBytes = 512;    // one request of a copy; L2 allocates these
inline constexpr std::int64_t kSegmentBytes =
    8192;  // no TLM transaction crosses a multiple of this

}  // namespace ascsim::models
