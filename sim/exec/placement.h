// Checks where an operand lies: its bounds, its alignment and the lifetime of its buffer.
// Memory-based calls, register calls and raw pointers all use these checks.
#pragma once

#include "sim/abi/refs.h"
#include "sim/exec/call_context.h"
#include "sim/machine/gm_operand.h"

namespace ascsim {

// The quick test for the usual case: these offsets lie inside the tensor and its live buffer.
inline bool is_well_placed(CoreState& core, const abi::LocalRef& ref, Range hull) {
  BufferLayout& layout = core.layout(ref.space);
  if (ref.region < 0 || ref.region >= layout.size()) return false;
  const BufferRegion& region = layout[ref.region];
  const std::int64_t size = core.memory(ref.space).size();
  return region.generation == ref.generation && !region.released && region.bytes.contains(hull) &&
         hull.begin < size && hull.end <= std::min(ref.address + ref.bytes, size);
}

// Reports all that is wrong, and stops the launch for bytes outside the memory. The footprint's
// address is an offset in that memory. `advice` follows a fault in an operand of several bursts.
void check_placement(const CallContext& op, const char* role, const abi::LocalRef& ref,
                     const Footprint& footprint, std::int64_t alignment, AccessMode mode,
                     const char* advice = nullptr);

// Warns if a tensor that has the `used` bytes that the call touches here lacks the `needed` bytes
// that the vendor asks for.
void expect_room(const CallContext& op, const char* role, const abi::LocalRef& ref,
                 std::int64_t used, std::int64_t needed);

// Finds the GM buffer and checks the footprint, whose address counts from the reference.
GmOperand locate(const CallContext& op, const char* role, const abi::GmRef& ref,
                 Footprint footprint, AccessMode mode, std::int64_t alignment);

// These check where the bytes lie, and declare no access.
std::byte* peek(const CallContext& op, const char* role, const abi::LocalRef& ref,
                std::int64_t bytes);
inline GmOperand peek(const CallContext& op, const char* role, const abi::GmRef& ref,
                      std::int64_t bytes) {
  return locate(op, role, ref, {.bytes = bytes}, AccessMode::read, 1);
}

// The tensor that a raw UB pointer stands for. It runs to the end of the buffer there.
abi::LocalRef ref_at(const CallContext& op, const char* role, const void* pointer);

}  // namespace ascsim
