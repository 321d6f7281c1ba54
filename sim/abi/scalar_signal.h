// A flag between cores that the scalar pipe sets. CrossCoreSetFlag does not offer that on A2 and
// A3, but the vendor's compiler emits it for Triton kernels.
#pragma once

#include <cstdint>

#include "sim/isa/site.h"

namespace ascsim::abi {

void set_cross_core_flag_on_scalar_pipe(int mode, std::int64_t id, Site site = Site::here());

}  // namespace ascsim::abi
