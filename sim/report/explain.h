// Why a launch, or a series of launches, took its time.
#pragma once

#include <span>
#include <string>

#include "models/chip.h"
#include "sim/report/advice.h"
#include "sim/report/report.h"

namespace ascsim {

// A page for a terminal. `chip` is the one that the report is of. For its advice, it times
// the launches again.
std::string explain(const Report& report, const Chip& chip);

// The two parts of that page. A report without a profile has only the first.
std::string explain_without_advice(const Report& report, const Chip& chip);
std::string advice_section(std::span<const Advice> pieces, double task_us);

}  // namespace ascsim
