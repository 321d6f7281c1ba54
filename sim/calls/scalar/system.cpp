#include "sim/abi/system.h"

#include <fmt/core.h>

#include <set>

#include "sim/calls/library_state.h"

namespace ascsim::abi {
namespace {

using Field = ControlRegister::Field;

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

bool in_kernel() { return Core::current() != nullptr; }

std::uint64_t tiling_key(Site site) {
  return perform("TILING_KEY_IS", site, [](Operation& op) {
    LaunchState& launch = op.core.launch();
    if (!launch.asked_tiling_key) launch.asked_tiling_key = op.site;
    return launch.options.tiling_key;
  });
}

std::int64_t ub_bytes(Site site) {
  return perform("GetRuntimeUBSize", site, [](Operation& op) {
    if (op.arch() != Arch::dav_3510) op.warn(FindingKind::unsupported, "exists only on the 950");
    return op.core.ub().size();
  });
}

std::int64_t system_cycle(Site site) {
  return perform("GetSystemCycle", site, [](Operation& op) {
    op.issue_scalar();
    op.core.scheduler().before_shared_access(op.core);
    const Chip& chip = op.core.launch().chip;
    return static_cast<std::int64_t>(static_cast<double>(op.core.scheduler().cycle_of(op.core)) *
                                     chip.system_counter_mhz() / chip.clock_mhz());
  });
}

void simple_call(const char* call, bool needs_3510, Site site) {
  perform(call, site, [&](Operation& op) {
    if (needs_3510) op.require(Arch::dav_3510);
    op.issue_scalar();
  });
}

void scalar_cycles(std::int64_t cycles, Site site) {
  perform("ASCSIM_SCALAR_CYCLES", site, [&](Operation& op) {
    op.issue(ScalarCycles{static_cast<std::uint32_t>(op.in_range("n", cycles, 0, UINT32_MAX))});
  });
}

void not_modelled(const char* what, Site site) {
  perform(what, site, [&](Operation& op) {
    op.stop(FindingKind::not_modelled, fmt::format("ascsim does not model {}", what));
  });
  __builtin_unreachable();
}

void initialise_modes(Site site) {
  perform("InitSocState", site, [](Operation& op) {
    op.core.library.modes.initialise(op.core.state);
    op.issue_scalar();
  });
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

const void* intern(const void* data, std::int64_t bytes) {
  return perform("SetShapeInfo", Site{}, [&](Operation& /*op*/) {
    static auto& kept = *new std::set<std::string>;
    return kept.emplace(static_cast<const char*>(data), bytes).first->data();
  });
}

}  // namespace ascsim::abi
