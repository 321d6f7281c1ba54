// The simulated addresses that a core sees. Every memory has a window of its own, so an address
// alone tells which memory it is in, and code that compares addresses works for all of them.
#pragma once

#include <cstdint>

#include "sim/isa/pipe.h"

namespace ascsim {

inline constexpr std::int64_t kLocalWindowBytes = std::int64_t{1} << 24;
// Vector registers have addresses only so that a watched value can be followed through them.
inline constexpr std::int64_t kFirstRegisterAddress = std::int64_t{1} << 31;
inline constexpr std::int64_t kFirstGmAddress = std::int64_t{1} << 32;

static_assert(kSpaceCount * kLocalWindowBytes <= kFirstRegisterAddress);

constexpr std::int64_t first_address_of(Space space) {
  return space == Space::gm ? kFirstGmAddress : index_of(space) * kLocalWindowBytes;
}

static_assert(first_address_of(Space::ub) == 0, "an offset in UB is also its address");

constexpr bool is_gm(std::int64_t address) { return address >= kFirstGmAddress; }

// The address must lie in a memory's window.
constexpr Space space_of(std::int64_t address) {
  return is_gm(address) ? Space::gm : static_cast<Space>(address / kLocalWindowBytes);
}

}  // namespace ascsim
