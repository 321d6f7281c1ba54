// The stage between a core's records and the chip model. It decides how the device compiler would
// translate each memory-based vector call, so that the chip model need not know the compiler.
#pragma once

#include <span>
#include <vector>

#include "sim/lowering/call_fusion.h"
#include "sim/lowering/compiler_settings.h"

namespace ascsim::lowering {

// The code for one VectorOp.
struct VectorCode {
  // The calls of this call's loop, up to and including this call. It is empty if the call is a
  // single instruction that streams its operands from UB.
  CallLoop loop{};
  bool runs_alone = false;  // the next instruction starts only when this one is complete
};

class VectorLowering {
 public:
  explicit VectorLowering(CompilerSettings settings) : settings_(settings) {}

  void begin_block() { open_calls_ = 0; }
  // Takes a block's next records, and returns the code of each VectorOp among them, in order. The
  // result is valid until the next call.
  std::span<const VectorCode> lower(std::span<const Instruction> records);

 private:
  void add_to_loop(const VectorOp& op, Site site);

  CompilerSettings settings_;
  std::vector<VectorCode> codes_;
  std::vector<FusedCall> calls_;  // the loops of `codes_` point into it
  std::size_t open_calls_ = 0;    // how many of the last calls form a loop that another may join
};

}  // namespace ascsim::lowering
