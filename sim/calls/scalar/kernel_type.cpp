#include "sim/abi/kernel_type.h"

#include "sim/exec/operation.h"

namespace ascsim::abi {

void declare_kernel_type(KernelType type, Site site) {
  if (Core::current() == nullptr) return;
  LaunchState& launch = Core::current()->launch();
  const int cube_cores = launch.serves_cube ? type.cube_cores : 0;
  if (cube_cores < type.cube_cores) launch.report.approximate_calls.emplace("cube cores (not run)");
  if (type.source <= launch.type.source) return;
  if (type.vector_cores == launch.layout.vector_cores && cube_cores == launch.layout.cube_cores) {
    launch.type = type;
    return;
  }
  perform("the kernel's type", site, [&](Operation& op) {
    op.in_range("the number of cube cores", type.cube_cores, 0, 1);
    op.in_range("the number of vector cores", type.vector_cores, 1 - type.cube_cores, 2);
    if (type.vector_cores + cube_cores == 0) {
      op.stop(FindingKind::not_modelled,
              "cube cores run only kernels that clang has built; install clang 14 or later");
    }
    op.in_range("the chip's core.count", launch.chip.core_count(), type.vector_cores, INT32_MAX);
    if (!launch.wrote_gm) launch.restart_as = type;
    op.stop(FindingKind::not_modelled,
            "ascsim learns which cores a block has only here, and the kernel has already written "
            "to GM; declare its type first");
  });
}

}  // namespace ascsim::abi

int ascsim_enter_kernel(int cube_cores, int vector_cores) noexcept {
  using namespace ascsim;
  Core* const core = Core::current();
  if (core == nullptr) return 0;
  core->launch().serves_cube = true;
  if (cube_cores > 0) {
    abi::declare_kernel_type({abi::KernelType::Source::inferred, true, cube_cores, vector_cores},
                             Site{});
  }
  return is_cube_block(core->block()) ? 1 : 0;
}
