#include "sim/abi/system.h"

#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim::abi {

bool in_kernel() { return Core::current() != nullptr; }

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

}  // namespace ascsim::abi
