// The calls that read and write the control register.
#include <fmt/core.h>

#include "sim/abi/system.h"
#include "sim/abi/utilities.h"
#include "sim/calls/library_state.h"

namespace ascsim::abi {
namespace {

using Field = ControlRegister::Field;

constexpr Field kAllControlBits{0, 63};

void set_field(Operation& op, Field field, std::uint64_t value) {
  op.core.control().set(field, value);
  op.core.library.modes.set(op, field);
  op.issue_scalar();
}

Field writable_field(const Operation& op, int first, int last) {
  constexpr std::uint64_t kOn3510 = Field{6, 10}.mask() | Field{45, 45}.mask() |
                                    Field{48, 48}.mask() | Field{50, 50}.mask() |
                                    Field{53, 53}.mask() | Field{59, 60}.mask();
  const std::uint64_t known =
      op.arch() == Arch::dav_3510 ? kOn3510 : ControlRegister::kFloat16Overflows.mask();
  if (first < 0 || last < first || last > 63 || (Field{first, last}.mask() & ~known) != 0) {
    op.stop(FindingKind::unsupported, fmt::format("{}: bits {}..{} of CTRL are not available on {}",
                                                  op.call, first, last, name_of(op.arch())));
  }
  return {first, last};
}

Field overflow_field(const Operation& op, bool of_casts) {
  op.require(Arch::dav_2201);
  return of_casts ? ControlRegister::kCastsWrap : ControlRegister::kFloat16Overflows;
}

}  // namespace

std::uint64_t read_control(Site site) {
  return perform("get_ctrl", site, [](Operation& op) {
    op.issue_scalar();
    return op.core.control().get(kAllControlBits);
  });
}

void write_control(std::uint64_t bits, Site site) {
  perform("set_ctrl", site, [&](Operation& op) { set_field(op, kAllControlBits, bits); });
}

void set_control(const char* call, int first, int last, std::int64_t value, Site site) {
  perform(call, site, [&](Operation& op) {
    const Field field = writable_field(op, first, last);
    set_field(op, field, op.in_range("value", value, 0, field.mask() >> first));
  });
}

void reset_control(int first, int last, Site site) {
  perform("ResetCtrlSpr", site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    op.core.control().reset(writable_field(op, first, last));
    op.core.library.modes.set(op, Field{first, last});
    op.issue_scalar();
  });
}

std::int64_t get_control(const char* call, int first, int last, Site site) {
  return perform(call, site, [&](Operation& op) {
    op.in_range("startBit", first, 0, op.in_range("endBit", last, 0, 63));
    op.issue_scalar();
    return static_cast<std::int64_t>(op.core.control().get({first, last}));
  });
}

void set_saturation(bool of_casts, bool enabled, Site site) {
  perform("SetSaturationFlag", site,
          [&](Operation& op) { set_field(op, overflow_field(op, of_casts), enabled ? 0 : 1); });
}

bool get_saturation(bool of_casts, Site site) {
  return perform("GetSaturationFlag", site, [&](Operation& op) {
    op.issue_scalar();
    return op.core.control().get(overflow_field(op, of_casts)) == 0;
  });
}

}  // namespace ascsim::abi
