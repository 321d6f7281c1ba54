// The keys that a chip may have, with their units and ranges.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/chip.h"
#include "models/config/parameters.h"

namespace ascsim::models {

using ChipValues = std::map<std::string, ChipValue>;

// Checks the key, the range and any unit already given, and returns the value with its unit.
// Throws std::invalid_argument, as resolve() does.
ChipValue checked(Arch arch, const std::string& key, ChipValue value);

// Every key of the architecture must be present. An opcode without a row takes op.default.
// A key that the first release did not have comes from `defaults`, if `values` lacks it.
Parameters resolve(Arch arch, const ChipValues& values, const ChipValues& defaults);

// " (did you mean 'x'?)", or nothing if no candidate is close.
std::string suggestion(const std::string& word, const std::vector<std::string>& candidates);

}  // namespace ascsim::models
