// The 3510's direct paths reach into a local memory of another core of the same group.
#pragma once

#include "sim/exec/call_context.h"

namespace ascsim {

// While it lives, every operand of this core that lies in `space` is in the partner's memory. It
// must outlive the call's flow(), and no operand in GM may be used meanwhile. For example:
//
//   op.on(Pipe::fixpipe);
//   const PartnerMemory ub(op, Space::ub, sub_block);
//   std::byte* out = op.write("dst", dst, footprint);
class PartnerMemory {
 public:
  // A cube core chooses its vector core by `sub_block`. Stops the launch if there is no such core.
  PartnerMemory(const CallContext& op, Space space, int sub_block = 0);
  PartnerMemory(const PartnerMemory&) = delete;
  PartnerMemory& operator=(const PartnerMemory&) = delete;
  ~PartnerMemory();

 private:
  Core& core_;
  Core& partner_;
  Space space_;
};

}  // namespace ascsim
