// The device compiler's switches, and the ordering that a kernel may rely on because of them.
#pragma once

#include "sim/isa/arch.h"

namespace ascsim::lowering {

struct CompilerSettings {
  Arch arch = Arch::dav_2201;
  bool auto_sync = true;  // false for --cce-auto-sync=off
  bool vf_fusion = true;  // false for --cce-simd-vf-fusion=false

  // Memory-based calls become vector functions, apart from those that stream UB.
  constexpr bool makes_vector_functions() const { return arch == Arch::dav_3510; }
  // Each vector instruction ends before the next one starts. The 3510 runs one function at a time,
  // and on the 2201 automatic sync puts a barrier before each instruction.
  constexpr bool orders_vector_work() const { return auto_sync || makes_vector_functions(); }
  // A scalar access waits for the pipes that use its bytes, and all later work waits for it.
  constexpr bool orders_scalar_accesses() const { return auto_sync; }
};

}  // namespace ascsim::lowering
