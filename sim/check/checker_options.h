// What the checker needs to know of a launch.
#pragma once

#include <functional>
#include <string>

#include "sim/isa/footprint.h"

namespace ascsim {

struct CheckerOptions {
  int cores = 1;
  // A scalar access to local memory is complete before any later instruction starts.
  bool scalar_accesses_ordered = true;
  // Each vector instruction is complete before the next one starts.
  bool vector_in_order = true;
  // Names bytes for a message: "bytes 0..63 of argument 'x'".
  std::function<std::string(int core, Range bytes)> describe{};
  // Whether the write that is being checked may be excused, since it leaves these bytes unchanged.
  std::function<bool(int core, Range bytes)> keeps_values{};
};

}  // namespace ascsim
