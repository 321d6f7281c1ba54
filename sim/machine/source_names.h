// Keeps the names of kernels' buffers, which sim/abi/buffer_names.h brings.
#pragma once

#include <string>

#include "sim/isa/site.h"

namespace ascsim {

// Each is empty if the line makes several, or has another shape.

// `queue`, for `pipe.InitBuffer(queue, ...)`.
std::string buffer_set_up_at(Site site);
// `x`, for `auto x = ...` or `LocalTensor<T> x(...)`.
std::string variable_made_at(Site site);

}  // namespace ascsim
