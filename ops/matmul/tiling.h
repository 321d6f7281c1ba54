// Chooses the tiles of a matmul, or checks the ones that the caller has chosen.
#pragma once

#include <numeric>

#include "../common/host.h"
#include "tiling/tiling_api.h"

namespace vector_ops::host {

struct MatmulProblem {
  int64_t m, n, k;
  int64_t elementBytes;
  bool transposedB;
  bool hasBias;
};

// A value that is not 0 is used or refused, never adjusted.
struct MatmulRequest {
  int64_t blocks, tileM, tileN, tileK, buffers;
};

struct MatmulPlan {
  TCubeTiling cube;
  int64_t blocks;
  int64_t buffers;
};

class MatmulPlanner {
 public:
  MatmulPlanner(const MatmulProblem& problem, const MatmulRequest& request)
      : problem_(problem),
        request_(request),
        platform_(*platform_ascendc::PlatformAscendCManager::GetInstance()) {}

  MatmulPlan Plan() const {
    CheckRequest({request_.blocks, 0, request_.buffers});
    Require(std::min({problem_.m, problem_.n, problem_.k}) > 0 &&
                std::max({problem_.m, problem_.n, problem_.k}) < kLongestAxis,
            "M, N and K must be from 1 to %lld", kLongestAxis - 1);
    const Shape tile = ChooseTile();
    CheckTile(tile);
    MatmulPlan plan{TileOneCore(tile), request_.blocks,
                    request_.buffers != 0 ? request_.buffers : 2};
    if (plan.blocks == 0) {
      plan.blocks = std::min(Tiles(tile), Cores());
    }
    if (request_.tileK != 0) {
      UseTileK(plan.cube);
    }
    return plan;
  }

 private:
  struct Shape {
    int64_t m, n;
  };
  using Memory = platform_ascendc::CoreMemType;

  static constexpr int64_t kFractal = 16;
  static constexpr int64_t kLongestAxis = 1 << 29;  // so that the bytes of a row fit a copy's field

  int64_t Cores() const { return platform_.GetCoreNumAic(); }
  int64_t Size(Memory memory) const {
    uint64_t bytes = 0;
    platform_.GetCoreMemSize(memory, bytes);
    return static_cast<int64_t>(bytes);
  }
  int64_t Tiles(Shape tile) const {
    return CeilDiv(problem_.m, tile.m) * CeilDiv(problem_.n, tile.n);
  }
  int64_t SumBytes(Shape tile) const { return tile.m * tile.n * sizeof(float); }

  // A tile loads m + n elements for each step along K. So large tiles load less in all, while small
  // ones keep more cores busy. This takes the tile with which the busiest core loads the least.
  Shape ChooseTile() const {
    const auto side = [](int64_t given, int64_t size, int64_t whole) {
      return given != 0 ? given : std::min(size, RoundUp(whole, kFractal));
    };
    Shape best{side(request_.tileM, kFractal, problem_.m),
               side(request_.tileN, kFractal, problem_.n)};
    const auto loads = [&](Shape tile) {
      const int64_t blocks = request_.blocks != 0 ? request_.blocks : Cores();
      return CeilDiv(Tiles(tile), blocks) * (tile.m + tile.n);
    };
    for (const int64_t m : {256, 128, 64, 32}) {
      for (const int64_t n : {256, 128, 64}) {
        const Shape tile{side(request_.tileM, m, problem_.m), side(request_.tileN, n, problem_.n)};
        const bool isBetter = std::pair{loads(tile), -tile.n} < std::pair{loads(best), -best.n};
        if (SumBytes(tile) <= Size(Memory::L0_C) && isBetter) {
          best = tile;
        }
      }
    }
    return best;
  }

  void CheckTile(Shape tile) const {
    Require(tile.m % kFractal == 0 && tile.n % kFractal == 0 && request_.tileK % kFractal == 0,
            "tile_m, tile_n and tile_k must be multiples of 16");
    Require(std::max(tile.m, tile.n) <= 1024, "tile_m and tile_n must be at most 1024");
    Require(SumBytes(tile) <= Size(Memory::L0_C),
            "a tile of %lld x %lld needs %lld bytes of L0C, which has %lld", tile.m, tile.n,
            SumBytes(tile), Size(Memory::L0_C));
    Require(!problem_.hasBias || SumBytes({1, tile.n}) <= Size(Memory::BT),
            "with a bias, tile_n must be at most %lld", Size(Memory::BT) / sizeof(float));
  }

  // The toolkit's tiler chooses how one tile goes through L1 and L0.
  TCubeTiling TileOneCore(Shape tile) const {
    using matmul_tiling::CubeFormat;
    using matmul_tiling::DataType;
    using matmul_tiling::TPosition;
    const DataType type = problem_.elementBytes == 4 ? DataType::DT_FLOAT : DataType::DT_FLOAT16;
    matmul_tiling::MatmulApiTiling tiler(platform_);
    tiler.SetAType(TPosition::GM, CubeFormat::ND, type);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, type, problem_.transposedB);
    tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    tiler.SetBiasType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    tiler.EnableBias(problem_.hasBias);
    tiler.SetOrgShape(problem_.m, problem_.n, problem_.k);
    tiler.SetShape(tile.m, tile.n, problem_.k);
    tiler.SetFixSplit(tile.m, tile.n);
    TCubeTiling cube;
    Require(tiler.GetTiling(cube) != -1, "a tile of %lld x %lld does not fit L0A, L0B and L1",
            tile.m, tile.n);
    return cube;
  }

  // L1 holds two copies of each factor, so that one is loaded while the other is used.
  void UseTileK(TCubeTiling& cube) const {
    const int64_t bytes = 2 * (cube.baseM + cube.baseN) * request_.tileK * problem_.elementBytes +
                          (problem_.hasBias ? RoundUp(SumBytes({1, cube.baseN}), 128) : 0);
    Require(bytes <= Size(Memory::L1),
            "with tile_k = %lld, the tiles need %lld bytes of L1, which has %lld", request_.tileK,
            bytes, Size(Memory::L1));
    cube.baseK = std::gcd<int64_t, int64_t>(request_.tileK, RoundUp(cube.baseK, kFractal));
    cube.stepKa = cube.stepKb = request_.tileK / cube.baseK;
    cube.depthA1 = cube.depthB1 = 2 * cube.stepKa;
  }

  MatmulProblem problem_;
  MatmulRequest request_;
  const platform_ascendc::PlatformAscendC& platform_;
};

}  // namespace vector_ops::host
