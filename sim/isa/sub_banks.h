// The sub-banks of the 3510's UB, which matter only to gathers and scatters.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace ascsim {

// The most rows that any sub-bank must serve for these UB addresses, of which there are at most
// 256. There are 32 sub-banks of 8 bytes, side by side, and each serves one row a cycle.
inline int conflict_degree(std::span<const std::int32_t> addresses) {
  constexpr int kSubBanks = 32;
  constexpr int kSubBankBytes = 8;
  int rows[kSubBanks] = {};
  std::uint32_t seen[kSubBanks][256];
  int degree = 1;
  for (const std::int32_t address : addresses) {
    const std::uint32_t word = static_cast<std::uint32_t>(address) / kSubBankBytes;
    const std::uint32_t bank = word % kSubBanks;
    std::uint32_t* const end = seen[bank] + rows[bank];
    if (std::find(seen[bank], end, word) != end) continue;
    *end = word;
    degree = std::max(degree, ++rows[bank]);
  }
  return degree;
}

}  // namespace ascsim
