// What the cube core and the vector cores of a block agree on: its tiles, and how they hand one
// over.
#pragma once

#include "../common/kernel.h"
#include "lib/matmul_intf.h"

namespace vector_ops {

enum class Activation : uint32_t { kNone, kRelu, kGelu, kSilu };

struct MatmulTiling {
  TCubeTiling cube;  // its base block is one tile
  uint32_t buffers;  // tiles of floats that each block has in the workspace
  Activation activation;
};

// The cube core sets the first flag when it has filled a buffer. Both vector cores set the second
// when they have read one.
constexpr uint8_t kCubeAndVectors = 2;  // the mode of these flags
constexpr uint16_t kFilled = 0;
constexpr uint16_t kEmptied = 1;

struct ResultTile {
  int64_t row;
  int64_t column;
  uint32_t rows;
  uint32_t columns;
  int64_t buffer;  // where it lies in the workspace
};

// The blocks take the tiles in turn. So at any time they work on neighbouring tiles, which share
// their rows of `a` and their columns of `b` in L2.
class TilesOfBlock {
 public:
  __aicore__ inline TilesOfBlock(const MatmulTiling& tiling, int64_t block)
      : cube_(tiling.cube),
        buffers_(tiling.buffers),
        block_(block),
        across_(DivideUp<int64_t>(cube_.N, cube_.baseN)) {}

  __aicore__ inline int64_t Count() const {
    const int64_t all = DivideUp<int64_t>(cube_.M, cube_.baseM) * across_;
    return DivideUp<int64_t>(all - block_, AscendC::GetBlockNum());
  }

  __aicore__ inline ResultTile operator[](int64_t turn) const {
    const int64_t index = turn * AscendC::GetBlockNum() + block_;
    const int64_t row = index / across_ * cube_.baseM;
    const int64_t column = index % across_ * cube_.baseN;
    return {row, column, static_cast<uint32_t>(Smaller<int64_t>(cube_.baseM, cube_.M - row)),
            static_cast<uint32_t>(Smaller<int64_t>(cube_.baseN, cube_.N - column)),
            (block_ * buffers_ + turn % buffers_) * cube_.baseM * cube_.baseN};
  }

 private:
  const TCubeTiling& cube_;
  int64_t buffers_;
  int64_t block_;
  int64_t across_;
};

}  // namespace vector_ops
