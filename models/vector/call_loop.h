// The vector function behind memory-based calls on the 3510: a loop that loads, computes and
// stores.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/isa/instruction.h"

namespace ascsim::models {

// The device compiler fuses the loops of neighbouring lane-wise calls with one count. A value that
// an earlier call stored then comes from its register. Every store stays.
class CallLoop {
 public:
  static constexpr int kFromUb = -1;

  struct Call {
    VectorOp op;
    Site site{};
    std::array<VectorOperand, 3> operands{};  // the sources, then the result
    std::array<int, 3> producers{};           // the call that last wrote each, or kFromUb
  };

  bool admits(const VectorOp& op, Site site) const;
  void add(const VectorOp& op, Site site);
  void clear() { calls_.clear(); }

  std::span<const Call> calls() const { return calls_; }
  std::vector<RegisterOp> write(std::uint32_t iterations) const;

 private:
  std::vector<Call> calls_;
};

}  // namespace ascsim::models
