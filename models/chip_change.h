// A value in which a chip differs from the one that it is named after.
#pragma once

#include <optional>
#include <string>

namespace ascsim {

struct ChipChange {
  std::string key;
  double value = 0;
  std::optional<double> original;  // that of the built-in chip, where there is one
};

}  // namespace ascsim
