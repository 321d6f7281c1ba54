#include "sim/calls/scalar/tiling_key.h"

#include <fmt/core.h>

#include "sim/abi/system.h"
#include "sim/exec/operation.h"

namespace ascsim {

std::uint64_t abi::tiling_key(Site site) {
  return perform("TILING_KEY_IS", site, [](Operation& op) {
    LaunchState& launch = op.core.launch();
    if (!launch.asked_tiling_key) launch.asked_tiling_key = op.site;
    return launch.options.tiling_key;
  });
}

void warn_of_idle_tiling_key(LaunchState& launch) {
  if (!launch.asked_tiling_key || launch.wrote_gm || !launch.options.checks) return;
  const auto describe = [&](Finding& finding) {
    finding.message =
        fmt::format("the kernel tests its tiling key, which is {}, and writes nothing to GM",
                    launch.options.tiling_key);
    finding.notes = {{Site{}, "give the launch a key that the kernel has a branch for"}};
  };
  launch.findings.add(FindingKind::invalid_argument, -1, *launch.asked_tiling_key, Site{}, describe,
                      Severity::warning);
}

}  // namespace ascsim
