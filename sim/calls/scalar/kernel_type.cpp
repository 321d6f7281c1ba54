#include "sim/abi/kernel_type.h"

#include "sim/exec/operation.h"

namespace ascsim::abi {

void declare_kernel_type(KernelType type, Site site) {
  if (Core::current() == nullptr) return;
  LaunchState& launch = Core::current()->launch();
  if (type.cube_cores > 0) launch.report.approximate_calls.emplace("cube cores (not run)");
  if (type.source <= launch.type.source) return;
  if (type.vector_cores == launch.type.vector_cores) {
    launch.type = type;
    return;
  }
  perform("the kernel's type", site, [&](Operation& op) {
    if (op.in_range("the number of vector cores", type.vector_cores, 0, 2) == 0) {
      op.stop(FindingKind::not_modelled, "ascsim does not model a kernel with only cube cores");
    }
    if (!launch.wrote_gm) launch.restart_as = type;
    op.stop(FindingKind::not_modelled,
            "ascsim learns how many vector cores a block has only here, and the kernel has "
            "already written to GM; declare its type first");
  });
}

}  // namespace ascsim::abi
