// Turns the names that a user gives into a FindingPolicy.
#pragma once

#include <string>
#include <vector>

#include "sim/check/findings.h"

namespace ascsim {

using KindNames = std::vector<std::string>;

// These throw std::invalid_argument for an unknown name.
void ignore_kinds(FindingPolicy& policy, const KindNames& names);
// "all" stands for every kind that is off by default.
void enable_kinds(FindingPolicy& policy, const KindNames& names);
// "all" stands for every kind, and enables none. A kind that is named is enabled too.
void make_kinds_fatal(FindingPolicy& policy, const KindNames& names);

}  // namespace ascsim
