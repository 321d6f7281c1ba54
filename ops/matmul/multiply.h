// The cube core's part: it multiplies each of its block's tiles into the workspace.
#pragma once

#include "tiles.h"

namespace vector_ops {

// With the unit flag, a tile leaves L0C while its last Mmad is still running.
constexpr MatmulConfig kTileConfig =
    GetMDLConfig(/*intrinsicsLimit=*/true, false, 0, false, false, false, /*enUnitFlag=*/true);

template <typename T, bool kTransposedB>
__aicore__ inline void MultiplyTiles(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR workspace,
                                     const MatmulTiling& tiling, AscendC::TPipe& pipe) {
  using AscendC::MatmulType;
  using AscendC::TPosition;
  using Left = MatmulType<TPosition::GM, CubeFormat::ND, T>;
  using Right = MatmulType<TPosition::GM, CubeFormat::ND, T, kTransposedB>;
  using Sums = MatmulType<TPosition::GM, CubeFormat::ND, float>;

  const TCubeTiling& cube = tiling.cube;
  AscendC::MatmulImpl<Left, Right, Sums, Sums, kTileConfig> matmul;
  matmul.SetSubBlockIdx(0);
  matmul.Init(&cube, &pipe);
  matmul.SetOrgShape(cube.M, cube.N, cube.Ka, cube.Kb, /*the row of a buffer=*/cube.baseN);

  const TilesOfBlock tiles(tiling, AscendC::GetBlockIdx());
  const int64_t count = tiles.Count();
  for (int64_t turn = 0; turn < count; ++turn) {
    const ResultTile tile = tiles[turn];
    matmul.SetSingleShape(tile.rows, tile.columns, cube.Ka);
    matmul.SetTensorA(GlobalAt<T>(a)[tile.row * cube.Ka]);
    matmul.SetTensorB(GlobalAt<T>(b)[tile.column * (kTransposedB ? cube.Kb : 1)], kTransposedB);
    if (cube.isBias) {
      matmul.SetBias(GlobalAt<float>(bias)[tile.column]);
    }
    if (turn >= tiling.buffers) {
      AscendC::CrossCoreWaitFlag<kCubeAndVectors>(kEmptied);
    }
    matmul.IterateAll(GlobalAt<float>(workspace)[tile.buffer]);
    AscendC::CrossCoreSetFlag<kCubeAndVectors, PIPE_FIX>(kFilled);
  }
  matmul.End();
}

}  // namespace vector_ops
