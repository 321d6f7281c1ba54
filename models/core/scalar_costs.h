// Prices the segments of a kernel's plain C++, by scheduling their operations on the scalar unit.
#pragma once

#include <span>
#include <unordered_map>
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

class ScalarCosts {
 public:
  explicit ScalarCosts(const Parameters& parameters) : parameters_(parameters) {}

  // For one run of the segment. The result lasts as long as this object.
  std::span<const LineCost> of(std::span<const ScalarStep> steps);

 private:
  const Parameters& parameters_;
  std::unordered_map<const ScalarStep*, std::vector<LineCost>> known_;
};

}  // namespace ascsim::models
