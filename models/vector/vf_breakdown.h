// Says where the cycles of a vector function go, from the schedule of its ops.
#pragma once

#include "models/config/parameters.h"
#include "models/vector/bank_layout.h"
#include "models/vector_work.h"

namespace ascsim::models {

FunctionBreakdown break_down(const VectorFunction& function, const Parameters& parameters,
                             const BankLayout& banks);

}  // namespace ascsim::models
