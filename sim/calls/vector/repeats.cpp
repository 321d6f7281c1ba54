#include "sim/calls/vector/repeats.h"

#include <fmt/core.h>

#include "sim/calls/vector/registers.h"

namespace ascsim::vector {
namespace {

// Far more than UB holds. With a repeat stride of 0, nothing else would bound the work.
constexpr std::uint64_t kMaxCounter = 1 << 24;

Repeats counted(const Operation& op, std::int64_t elements, int lanes) {
  return Repeats::first(op.in_range("count", elements, 0, INT32_MAX), lanes);
}

ByteMask mask_argument(const Operation& op, const abi::Extent& extent, int lanes, bool counter) {
  if (extent.bits != nullptr)
    return {{extent.bits[0], lanes > 64 && !counter ? extent.bits[1] : 0}};
  op.in_range("mask", extent.lanes, 0, INT64_MAX);
  return counter ? ByteMask{{static_cast<std::uint64_t>(extent.lanes)}}
                 : ByteMask::first(extent.lanes);
}

}  // namespace

std::int64_t narrow_repeats(const Operation& op, std::int64_t repeats, int bits) {
  return op.narrow<std::uint32_t>("repeatTime", repeats, "split the work among several calls",
                                  bits);
}

Repeats resolve(Operation& op, const abi::Extent& extent, int lanes, int repeat_bits) {
  VectorRegisters& held = registers(op);
  const bool count_form = extent.form == abi::Extent::Form::count;
  if (count_form && (extent.sets_mask || op.arch() == Arch::dav_3510)) {
    if (extent.sets_mask) restore_mask(op);
    Repeats repeats = counted(op, extent.lanes, lanes);
    repeats.count_form = true;
    return repeats;
  }
  modes(op).rely_on(op, Mode::counter);
  if (extent.sets_mask) {
    held.mask = mask_argument(op, extent, lanes, held.counter_mode);
    modes(op).overwrite(Mode::mask);
  }
  modes(op).rely_on(op, Mode::mask);
  if (!held.counter_mode) {
    return Repeats::masked(held.mask, narrow_repeats(op, extent.repeats, repeat_bits), lanes);
  }
  if (held.mask.words[0] > kMaxCounter) {
    op.stop(FindingKind::invalid_argument,
            fmt::format("{} runs in counter mode, where the mask {:#x} is a count of elements; set "
                        "a count, or call SetMaskNorm first",
                        op.call, held.mask.words[0]));
  }
  return counted(op, static_cast<std::int64_t>(held.mask.words[0]), lanes);
}

}  // namespace ascsim::vector
