// Why a launch, or a series of launches, took its time.
#pragma once

#include <string>

#include "models/chip.h"
#include "sim/report/report.h"

namespace ascsim {

// A page for a terminal. `chip` is the one that the report is of.
std::string explain(const Report& report, const Chip& chip);

}  // namespace ascsim
