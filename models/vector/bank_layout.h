// How UB addresses map to banks, and how long accesses that collide there take.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>

#include "models/config/parameters.h"
#include "sim/isa/instruction.h"

namespace ascsim::models {

// Addresses and strides are in 32-byte blocks.
class BankLayout {
 public:
  static constexpr int kMaxGroups = 16;
  static constexpr int kMaxBanks = 64;

  explicit BankLayout(const Parameters& parameters);

  // On the 2201, the total cycles of an instruction's repeats, if each takes at least `interval`.
  double repeat_cycles(const VectorOp& op, double interval);

  // On the 3510, a bit for each bank that a contiguous vector touches.
  std::uint64_t banks_of_vector(std::uint32_t block) const;
  // On the 3510, the cycles for which an access with a block stride occupies UB.
  int strided_cycles(std::uint32_t block, std::uint32_t stride, bool write) const;
  // Two blocks that agree in these bits are in the same bank.
  std::uint32_t phase_mask() const { return phase_mask_; }

 private:
  // The cycles of each of the first `groups_` repeats. Later repeats follow the same pattern.
  using Pattern = std::array<std::uint8_t, kMaxGroups>;
  using Operands = std::array<VectorOperand, 3>;  // the result, then the sources

  std::uint32_t span_of(std::uint32_t block) const { return block / span_blocks_ % spans_; }
  std::uint32_t bank_of(std::uint32_t block) const {
    return span_of(block) * groups_ + block % groups_;
  }
  const Pattern& pattern_of(const Operands& operands);
  Pattern compute_pattern(const Operands& operands) const;

  std::uint32_t groups_;
  std::uint32_t spans_;
  std::uint32_t span_blocks_;
  std::uint32_t phase_mask_;
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, Pattern> patterns_;
};

}  // namespace ascsim::models
