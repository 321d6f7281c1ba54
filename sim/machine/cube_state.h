// The state that only a cube core has, apart from its memories.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/abi/cube_loads.h"
#include "sim/abi/cube_sums.h"
#include "sim/isa/footprint.h"

namespace ascsim {

// The unit flags of one fractal of L0C. Its two blocks of 512 bytes are taken to change together.
struct FractalHandover {
  bool full = false;
  std::uint64_t record = 0;  // that last changed `full`, counted on its pipe as an Await counts
  Site site{};               // of the last call that waited for the flags
};

struct CubeState {
  // For LoadData's 3D form.
  std::array<std::optional<abi::cube::FeatureMap>, 2> feature_maps;  // left, right
  std::uint64_t image_padding = 0;
  abi::cube::ImageRepeats image_repeats;

  // For DataCopy from L0C.
  std::optional<abi::cube::MatrixSeries> matrices;
  std::optional<std::uint64_t> scale;
  std::optional<abi::LocalRef> scales;

  std::vector<FractalHandover> unit_flags;
  PerPipe<std::uint64_t>
      awaited_records{};  // the last of each pipe that a unit flag has waited for

  // The sums of the last Mmad, if it was so small that the next one can overtake it.
  Range unfinished_sums{};
};

}  // namespace ascsim
