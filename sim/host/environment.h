// The settings that a stand-alone program takes from its environment. docs/toolchain.md lists them.
#pragma once

#include <set>
#include <string>

#include "sim/runtime/device.h"

namespace ascsim {

struct Environment {
  Chip chip;
  LaunchOptions options;
  std::string json_path;   // absolute, or empty for none
  std::string trace_path;  // likewise
  std::string waves_path;
  std::set<int> trace_cores;  // empty for all
  bool explain = false;
  bool saves_profile = false;  // in the report file
};

// An empty variable counts as unset. Throws std::invalid_argument, naming the variable.
Environment read_environment(const std::string& default_chip);

}  // namespace ascsim
