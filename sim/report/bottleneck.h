// What limits a launch. Report::bottleneck() is defined beside this.
#pragma once

#include <string>

#include "sim/report/report.h"

namespace ascsim {

// A name like the bottleneck's, but from mean busy times, as a device's profiler would show them.
// It is "cube" for every pipe of a cube core, also if that pipe waits for HBM.
// The model's errors were measured by this class, so it chooses the spread of a report's range.
std::string busiest_resource(const Report& report);

}  // namespace ascsim
