#include "sim/calls/vector/registers.h"

#include "sim/calls/cast_modes.h"

namespace ascsim {

LaneMode vector::cast_mode(const Operation& op, abi::CastMode mode) {
  LaneMode lane_mode = arithmetic_mode(op);
  lane_mode.rounding = rounding_of(mode);
  lane_mode.saturate_integer = op.core.control().saturates_integer_casts();
  lane_mode.spares_bfloat16 = false;
  lane_mode.fp8_keeps_nan = op.core.control().get(ControlRegister::kFp8KeepsNan) != 0;
  return lane_mode;
}

void vector::await_vector(Operation& op) {
  PerPipe<std::uint64_t> counts{};
  counts[Pipe::vector] = op.core.stream.issued(Pipe::vector);
  op.core.stream.await(counts, op.call, op.site);
}

void abi::set_mask_mode(const char* call, bool counter, Site site) {
  perform(call, site, [&](Operation& op) {
    vector::registers(op).counter_mode = counter;
    vector::modes(op).set(op, Mode::counter);
    op.issue_scalar();
  });
}

void abi::set_mask(const char* call, std::uint64_t high, std::uint64_t low, Site site) {
  perform(call, site, [&](Operation& op) {
    // Only 8-bit types have more than 128 lanes, and no call can set separate mask bits for those
    // lanes.
    const std::uint64_t beyond = (high & low) == ~std::uint64_t{0} ? low : 0;
    vector::registers(op).mask = {{low, high, beyond, beyond}};
    vector::modes(op).set(op, Mode::mask);
    op.issue_scalar();
  });
}

void abi::set_mask_length(std::int64_t length, bool counter, Site site) {
  perform("SetVectorMask", site, [&](Operation& op) {
    op.in_range("len", length, 0, INT32_MAX);
    vector::registers(op).mask =
        counter ? ByteMask{{static_cast<std::uint64_t>(length)}} : ByteMask::first(length);
    vector::modes(op).set(op, Mode::mask);
    op.issue_scalar();
  });
}

}  // namespace ascsim
