// The rules for operands that several high-level calls share.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "sim/abi/buffers.h"
#include "sim/exec/operation.h"

namespace ascsim::vector {

// The kernel's sharedTmpBuffer if it gave one, or else the free part of UB.
inline abi::LocalRef scratch_space(Operation& op, const abi::LocalRef* given, std::int64_t least) {
  const abi::LocalRef scratch =
      given != nullptr ? *given : abi::unused_memory(abi::Position::VECCALC, op.site);
  if (scratch.bytes < least) {
    op.stop(given != nullptr ? FindingKind::out_of_bounds : FindingKind::ub_overflow,
            fmt::format("{} needs {} bytes of scratch space, and {} has {}", op.call, least,
                        given != nullptr ? "sharedTmpBuffer" : "the free part of UB",
                        std::max<std::int64_t>(scratch.bytes, 0)));
  }
  return scratch;
}

inline void warn_of_work_in_place(Operation& op) {
  op.warn(FindingKind::operand_overlap,
          "works in place here, but the vendor does not promise that; use a separate destination");
}

}  // namespace ascsim::vector
