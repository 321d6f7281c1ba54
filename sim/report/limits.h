// Floors under a report's time. They hold for every tiling and every order of the same work.
#pragma once

#include <string>
#include <vector>

#include "sim/report/analysis.h"

namespace ascsim {

struct Limit {
  double us = 0;
  const char* resource = "";
  std::string work;  // that it must do
  bool moves_data = true;
};

// The time that each resource needs when all of the chip's cores share the work; the most first.
std::vector<Limit> limits_of(const Analysis& a);

}  // namespace ascsim
