// How far to trust a launch's time.
#pragma once

#include "models/chip.h"
#include "sim/report/report.h"

namespace ascsim {

// Where a device's task time is expected to fall, four times in five. The report must be timed.
// docs/accuracy.md gives the method.
TimeRange expected_range(const Report& report, const Chip& chip);

}  // namespace ascsim
