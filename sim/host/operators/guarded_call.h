// Calls a user's host function so that its failure is an exception, with what it printed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "sim/ascendc/graph/types.h"

namespace ascsim::operators {

// What host code gets as the address of data that it may not read. Nothing is ever mapped there.
inline constexpr std::uintptr_t kDeviceOnlyAddress = 0x8000;

// Throws std::invalid_argument if the function returns a failure, throws or crashes. The message
// starts with `name`, and ends with what the function wrote to standard output and standard error.
// After a success, that text goes to the streams as usual.
void call_guarded(const std::string& name, const std::function<ge::graphStatus()>& function);

}  // namespace ascsim::operators
