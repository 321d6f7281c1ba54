// What a caller asks of TopK, and the rules that it must keep.
#pragma once

#include "../common/host.h"
#include "sort.h"
#include "tiling.h"

namespace vector_ops::host {

constexpr int64_t kMaxRowLength = 1 << 20;
constexpr int64_t kMaxPackedLength = 1 << 16;
constexpr int64_t kTileUnit = 64;              // a vector of floats
constexpr int64_t kSmallestNetworkTile = 128;  // the stages take two vectors at a time

struct SortRequest {
  int64_t elementBytes;
  int64_t rows;
  int64_t n;
  int64_t k;
  bool largest;
  int64_t algorithm;
  int64_t inner;
  int64_t block;
  TilingRequest tiling;

  bool IsBlockwise() const { return algorithm == kSortBlockwise; }
  // The algorithm that sorts in UB.
  int64_t Sorter() const { return IsBlockwise() ? inner : algorithm; }
  bool UsesNetwork() const { return Sorter() != kSortMerge && Sorter() != kSortReduce; }
};

inline bool IsPowerOfTwo(int64_t n) { return n > 0 && (n & (n - 1)) == 0; }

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
    Require(size >= least && IsPowerOfTwo(size),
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
  CheckSize(request, "block", request.block, sorting::kGroup);
  CheckSize(request, "tile", request.tiling.tile,
            request.UsesNetwork() ? kSmallestNetworkTile : kTileUnit);
}

}  // namespace vector_ops::host
