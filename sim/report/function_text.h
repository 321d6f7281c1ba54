// The inside of vector functions, for an explanation and for a trace.
#pragma once

#include <string>

#include "sim/report/analysis.h"

namespace ascsim {

// It is empty if no function is a noticeable part of the time. It needs a profile.
std::string functions_section(const Analysis& analysis);

// One run of a function as further members of a JSON object, each after a comma.
std::string trace_arguments(const FunctionBreakdown& breakdown);

}  // namespace ascsim
