// How one value in GM came about.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/isa/data_type.h"
#include "sim/isa/site.h"

namespace ascsim {

struct ValueHistory {
  // The bytes of one operand that matter to the value.
  struct Operand {
    std::string role;    // the parameter's name
    std::string buffer;  // as findings name it; empty for a scalar
    DataType type = DataType::u8;
    std::vector<std::int64_t> offsets;  // of each byte in the buffer, ascending
    std::string bytes;
  };

  struct Step {
    Site site;
    std::string call;
    int block = 0;
    Operand result;
    std::vector<Operand> sources;
  };

  std::vector<Step> steps;  // in the order they ran; none if the kernel did not write the value
  bool complete = true;     // false if the earliest steps were too many to keep
};

}  // namespace ascsim
