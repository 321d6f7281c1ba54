// What Fixpipe does to the sums on their way out of L0C.
#pragma once

#include "sim/isa/lanes.h"
#include "sim/isa/scale_word.h"

namespace ascsim {

struct SumConversion {
  DataType source = DataType::f32;  // or int32_t
  DataType result = DataType::f32;
  bool relu = false;
  bool shifts = false;  // it obeys ScaleWord::shift()
  LaneMode mode{};
};

// For `rows` rows of 16 sums. `scales` is null, or has a word for each of the 16 columns.
void convert_sums(std::byte* to, const std::byte* sums, std::int64_t rows, const ScaleWord* scales,
                  const SumConversion& conversion);

}  // namespace ascsim
