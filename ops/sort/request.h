// What a caller asks of TopK, and the rules that it must keep.
#pragma once

#include "../common/host.h"
#include "sort.h"
#include "tiling.h"

namespace vector_ops::host {

constexpr int64_t kMaxRowLength = 1 << 20;
constexpr int64_t kMaxPackedLength = 1 << 16;

struct SortRequest {
  int64_t elementBytes;
  int64_t rows;
  int64_t n;
  int64_t k;
  bool largest;
  int64_t algorithm;  // never kSortAuto
  int64_t inner;
  int64_t block;
  TilingRequest tiling;

  int64_t Buffers() const { return tiling.buffers != 0 ? tiling.buffers : 2; }
  bool IsBlockwise() const { return algorithm == kSortBlockwise; }
  // The algorithm that sorts in UB.
  int64_t Sorter() const { return IsBlockwise() ? inner : algorithm; }
  bool UsesNetwork() const { return Sorter() != kSortMerge && Sorter() != kSortReduce; }
};

inline int64_t PowerOfTwoFrom(int64_t n) {
  int64_t power = 1;
  while (power < n) {
    power *= 2;
  }
  return power;
}

inline void CheckAlgorithm(const SortRequest& request) {
  Require(request.algorithm >= 0 && request.algorithm < kSortAuto,
          "algorithm must be a SortAlgorithm, not %lld", request.algorithm);
  Require(!request.IsBlockwise() || (request.inner >= 0 && request.inner <= kSortPacked),
          "inner must be bitonic, hybrid, merge or packed");
  Require(request.algorithm != kSortReduce || request.k <= 1,
          "algorithm reduce needs k = 1, not %lld", request.k);
  Require(request.Sorter() != kSortPacked || request.elementBytes == 2,
          "algorithm packed needs x to hold float16 or bfloat16, not float32");
  Require(request.algorithm != kSortPacked || request.n <= kMaxPackedLength,
          "algorithm packed has 16-bit indices, so n must be at most %lld, not %lld",
          kMaxPackedLength, request.n);
}

// `size` is 0, or at least `least` and of a form that the sorter can take.
inline void CheckSize(const SortRequest& request, const std::string& name, int64_t size,
                      int64_t least) {
  if (size == 0) {
    return;
  }
  if (request.UsesNetwork()) {
    Require(size >= least && size == PowerOfTwoFrom(size),
            (name + " must be a power of two from %lld for a bitonic network, not %lld").c_str(),
            least, size);
  }
  Require(size > 0 && size % least == 0, (name + " must be a multiple of %lld, not %lld").c_str(),
          least, size);
}

inline void CheckSortRequest(const SortRequest& request) {
  Require(request.rows >= 0, "rows must be at least 0, not %lld", request.rows);
  Require(request.n >= 0 && request.n <= kMaxRowLength,
          "n, the length of a row of x, must be at most %lld, not %lld", kMaxRowLength, request.n);
  Require(request.k >= 0 && request.k <= request.n, "k must be from 0 to n = %lld, not %lld",
          request.n, request.k);
  CheckAlgorithm(request);
  CheckRequest(request.tiling);
  Require(request.block == 0 || request.IsBlockwise() || request.algorithm == kSortHybrid,
          "block is only for the algorithms hybrid and blockwise");
  Require(request.block <= kMaxRowLength, "block must be at most a tile, not %lld", request.block);
  CheckSize(request, "block", request.block, sorting::kGroup);
  // A tile is whole vectors, and a network takes two at a time.
  CheckSize(request, "tile", request.tiling.tile, request.UsesNetwork() ? 128 : 64);
}

}  // namespace vector_ops::host
