// Prices the segments of a kernel's plain C++, by scheduling their operations on the scalar unit.
#pragma once

#include <span>
#include <vector>

#include "models/config/parameters.h"
#include "sim/isa/scalar_step.h"
#include "sim/isa/site.h"

namespace ascsim::models {

// What one source line adds to the time of a segment.
struct LineCost {
  Site site;
  double cycles = 0;
  double assumed_cycles = 0;  // of `cycles`
  int operations = 0;
  bool branches = false;
};

// For one run of the segment.
std::vector<LineCost> line_costs(const Parameters& parameters, std::span<const ScalarStep> steps);

}  // namespace ascsim::models
