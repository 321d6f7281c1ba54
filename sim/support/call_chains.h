// Numbers the chains of calls that lead to a kernel's API calls, for Site::caller.
#pragma once

#include <cstdint>

#include "sim/abi/instrumentation.h"
#include "sim/check/finding.h"

namespace ascsim {

// The number of the chain `outer` followed by `links`. The empty chain is 0. The
// numbers last for the process, and only the thread that holds the launch's lock may use them.
std::uint32_t call_chain(std::uint32_t outer, const abi::CallLink* links);

// Adds notes that name the calls which led to each of a finding's places.
void name_callers(Finding& finding);

}  // namespace ascsim
