// Finds the names of a kernel's buffers in its source, since no call carries them.
#pragma once

#include <string>

#include "sim/isa/site.h"

namespace ascsim {

// Each is empty if the file cannot be read, or the line has another shape.

// `queue`, for `pipe.InitBuffer(queue, ...)`.
const std::string& buffer_set_up_at(Site site);
// `x`, for `auto x = ...` or `LocalTensor<T> x(...)`.
const std::string& variable_made_at(Site site);

}  // namespace ascsim
