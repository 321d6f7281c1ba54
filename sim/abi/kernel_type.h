// Which cores a kernel asks for in each block.
#pragma once

#include <cstdint>

#include "sim/isa/site.h"

namespace ascsim::abi {

struct KernelType {
  // A later one overrides an earlier one.
  enum class Source : std::uint8_t { none, inferred, default_macro, keyed_macro, qualifier };

  Source source = Source::none;
  bool mixed = false;  // only then does the device provide the flags between cores
  int cube_cores = 0;
  int vector_cores = 1;
};

// The launch starts again if the type has other cores than it began with.
void declare_kernel_type(KernelType type, Site site = Site::here());

}  // namespace ascsim::abi

// The start of a kernel that was built for both kinds of core. Returns 1 on a cube core, where the
// caller then runs the other build. The arguments are the type that the kernel's calls imply.
extern "C" int ascsim_enter_kernel(int cube_cores, int vector_cores) noexcept;
// Stands for that call. python/ascsim/_toolchain/ir/core_kinds.py replaces it.
extern "C" void ascsim_kernel_on_cube() noexcept;
