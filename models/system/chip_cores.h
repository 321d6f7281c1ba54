// The cores of a chip: their kinds, and the clusters in which they lie.
#pragma once

#include <vector>

#include "models/simulator.h"

namespace ascsim::models {

// A core of the chip. The cores that run the blocks of one group must lie in one cluster.
struct CoreSpec {
  const CoreKind* kind = nullptr;
  int cluster = 0;
};

// The vector cores come first. A cluster is two of them and one cube core.
class ChipCores {
 public:
  explicit ChipCores(const Chip& chip)
      : vector_(vector_core(chip.ub_bytes())), cube_(cube_core_of(chip)) {
    for (int core = 0; core < chip.core_count(); ++core) specs_.push_back({&vector_, core / 2});
    for (int core = 0; core < chip.cube_core_count(); ++core) specs_.push_back({&cube_, core});
  }
  ChipCores(const ChipCores&) = delete;
  ChipCores& operator=(const ChipCores&) = delete;

  const CoreKind& vector_kind() const { return vector_; }
  const std::vector<CoreSpec>& specs() const { return specs_; }

 private:
  CoreKind vector_;
  CoreKind cube_;
  std::vector<CoreSpec> specs_;
};

}  // namespace ascsim::models
