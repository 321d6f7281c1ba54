// Chooses the base blocks and the use of L1 for one core's share of a product. The vendor does not
// document how its own tiler chooses, so a device's tiling may differ from this one.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "sim/ascendc/matmul/sizes.h"

namespace ascsim::matmul_api {

struct Extents {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
};

// In bytes.
struct CubeRoom {
  std::int64_t l1 = 0;
  std::int64_t l0a = 0;
  std::int64_t l0b = 0;
  std::int64_t l0c = 0;
  std::int64_t bias_table = 0;
  std::int64_t ub = 0;
};

struct CoreProblem {
  Extents share;
  Extents fixed_base;  // 0 where the tiler is free
  OperandForm a, b;
  std::int64_t bias_bytes = 0;       // of an element; 0 for no bias
  std::int64_t ub_result_bytes = 0;  // of an element; 0 unless C goes to UB
  bool scales_by_column = false;
  std::optional<bool> n_first;
  CubeRoom room;
};

struct CoreTiling {
  Extents base;
  Caching a, b;
  bool doubles_l0a = false;
  bool doubles_l0b = false;
  bool doubles_l0c = false;
  bool n_first = false;
};

class CoreTiler {
 public:
  explicit CoreTiler(const CoreProblem& problem) : problem_(problem), room_(problem.room) {}

  // Nothing if no base block fits.
  std::optional<CoreTiling> choose() const {
    std::optional<CoreTiling> best;
    double least = std::numeric_limits<double>::infinity();
    for (const std::int64_t m : sizes(problem_.fixed_base.m, problem_.share.m, problem_.a)) {
      for (const std::int64_t n : sizes(problem_.fixed_base.n, problem_.share.n, problem_.b)) {
        const double cost = loaded_elements(m, n);
        if (cost >= least) continue;
        if (const std::optional<CoreTiling> tiling = complete(m, n)) {
          best = tiling;
          least = cost;
        }
      }
    }
    return best;
  }

 private:
  // The multiples of 16 up to 256 are all tried. Beyond that, only powers of two are.
  static std::vector<std::int64_t> sizes(std::int64_t fixed, std::int64_t share, OperandForm form) {
    if (fixed > 0) return {fixed};
    const std::int64_t unit = form.outer_unit();
    std::vector<std::int64_t> sizes;
    for (std::int64_t size = unit; size <= 1024; size += size < 256 ? unit : size) {
      sizes.push_back(std::min(size, round_up(share, unit)));
      if (size >= share) break;
    }
    return sizes;
  }

  // What a core loads for each step along K, if every block costs as much as a whole one. A row
  // that is not a multiple of 256 bytes is copied less well, so such a size must gain something.
  double loaded_elements(std::int64_t m, std::int64_t n) const {
    const auto weighed = [](std::int64_t size, std::int64_t share) {
      return static_cast<double>(size) * (size % 128 == 0 || size >= share ? 1 : 1.25);
    };
    const Extents& share = problem_.share;
    return static_cast<double>(ceil_div(share.m, m) * ceil_div(share.n, n)) *
           (1.001 * weighed(m, share.m) + weighed(n, share.n));  // A tie goes to the longer rows.
  }

  std::optional<CoreTiling> complete(std::int64_t m, std::int64_t n) const {
    const std::int64_t sums = sum_bytes(problem_.a, problem_.b, m, n);
    if (sums > room_.l0c || m * n * problem_.ub_result_bytes > room_.ub) return std::nullopt;
    if (problem_.bias_bytes > 0 && n * kSumBytes > room_.bias_table) return std::nullopt;
    const std::int64_t l1 = room_.l1 - row_bytes(n, problem_.bias_bytes) -
                            row_bytes(n, problem_.scales_by_column ? sizeof(std::uint64_t) : 0);
    const std::int64_t k = base_depth(m, n, l1);
    const std::int64_t a_bytes = problem_.a.block_bytes(m, k);
    const std::int64_t b_bytes = problem_.b.block_bytes(n, k);
    if (a_bytes > room_.l0a || b_bytes > room_.l0b || a_bytes + b_bytes > l1) return std::nullopt;

    CoreTiling tiling;
    tiling.base = {m, n, k};
    tiling.doubles_l0a = 2 * a_bytes <= room_.l0a;
    tiling.doubles_l0b = 2 * b_bytes <= room_.l0b;
    tiling.doubles_l0c = 2 * sums <= room_.l0c;
    divide_l1(tiling, l1, a_bytes, b_bytes);
    return tiling;
  }

  // The largest power of two that leaves room for double buffers.
  std::int64_t base_depth(std::int64_t m, std::int64_t n, std::int64_t l1) const {
    if (problem_.fixed_base.k > 0) return problem_.fixed_base.k;
    const std::int64_t unit = std::max(problem_.a.depth_unit(), problem_.b.depth_unit());
    std::int64_t k = unit;
    while (k < problem_.share.k) {
      const std::int64_t a_bytes = 2 * problem_.a.block_bytes(m, 2 * k);
      const std::int64_t b_bytes = 2 * problem_.b.block_bytes(n, 2 * k);
      if (a_bytes > room_.l0a || b_bytes > room_.l0b || a_bytes + b_bytes > l1) break;
      k *= 2;
    }
    return std::min(k, round_up(problem_.share.k, unit));
  }

  // Each operand gets half of L1. The one that holds all of K is the one that the order reuses.
  void divide_l1(CoreTiling& tiling, std::int64_t l1, std::int64_t a_bytes,
                 std::int64_t b_bytes) const {
    const Extents& share = problem_.share;
    const Extents blocks{ceil_div(share.m, tiling.base.m), ceil_div(share.n, tiling.base.n),
                         ceil_div(share.k, tiling.base.k)};
    const std::int64_t a_room = std::clamp(l1 / 2, a_bytes, l1 - b_bytes) / a_bytes;
    tiling.a = caching_within(a_room, blocks.n > 1, blocks.k);
    tiling.b = caching_within((l1 - tiling.a.blocks * a_bytes) / b_bytes, blocks.m > 1, blocks.k);
    const bool holds_a = tiling.a.depth_step == blocks.k && blocks.n > 1;
    const bool holds_b = tiling.b.depth_step == blocks.k && blocks.m > 1;
    tiling.n_first = problem_.n_first.value_or(holds_a && !holds_b);
    // An operand that is not reused is better off with two buffers.
    if (!tiling.n_first && tiling.a.blocks == tiling.a.depth_step) {
      if (blocks.m > 1) tiling.a = caching_within(tiling.a.blocks, /*is_reused=*/false, blocks.k);
    } else if (tiling.n_first && tiling.b.blocks == tiling.b.depth_step && blocks.n > 1) {
      tiling.b = caching_within(tiling.b.blocks, /*is_reused=*/false, blocks.k);
    }
  }

  const CoreProblem& problem_;
  const CubeRoom& room_;
};

}  // namespace ascsim::matmul_api
