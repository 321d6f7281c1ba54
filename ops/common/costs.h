// The rough costs with which the ops' planners choose among plans, in cycles of a core.
// They follow the model's chip files, and tests/ops/test_costs.py keeps them in step.
#pragma once

namespace vector_ops::host {

struct Costs {
  double launch;        // with one block's start, its first load and its last store
  double coreStart;     // that each further core adds to a launch
  double copy;          // the least time from one copy to the next
  double streamedByte;  // that one core reads from GM
  double vectorCall;    // the fixed part of a vector instruction
  double sort32Element;
  double mergedRecord;
};

constexpr Costs kCostsOfA2{2500, 54, 21, 0.017, 22, 0.5, 0.61};
constexpr Costs kCostsOf950{2800, 24, 39, 0.016, 35, 0.5, 0.5};

}  // namespace vector_ops::host
