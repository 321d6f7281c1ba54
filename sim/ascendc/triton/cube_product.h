// tl.dot on two tiles in L1. It cuts k into slices that fit half of L0A and L0B, and loads each
// slice while the cube multiplies the one before.
#pragma once

#include "sim/ascendc/triton/cube_operands.h"

namespace ascsim::triton {

// The compiler's flags, which the routine sets or waits for as early or late as it can. -1 is none.
struct ProductFlags {
  int64_t loaded[2];    // from MTE2, for the left and the right tile
  int64_t consumed[2];  // to MTE2
  int64_t iteration;    // of the caller's loop, so that the halves also alternate between calls
  int64_t halves[2];    // from the cube, where the caller's loop keeps these flags set
};

template <class T, class Sum, bool left_transposed, bool right_transposed, bool hf32>
class TileProduct {
 public:
  TileProduct(const Fractals& left, const Fractals& right, const Fractals& sums,
              const ProductFlags& flags, Site site)
      : left_(left), right_(right), sums_(sums), flags_(flags), site_(site) {}

  // `load_bias()` puts the sums' first values into BT, and returns whether there are any.
  template <class LoadBias>
  void run(bool starts, int64_t m, int64_t k, int64_t n, LoadBias load_bias) const {
    if (m == 0 || k == 0 || n == 0) {
      for (const int side : {0, 1}) with_tile(side, true, true, [] {});
      return;
    }
    const bool alternates = depth_that_fits(ASC_L0A_SIZE / 2) > 0;
    const int64_t depth = depth_that_fits(ASC_L0A_SIZE / (alternates ? 2 : 1));
    if (depth == 0) abi::not_modelled("a tl.dot whose tiles are too large for L0A or L0B", site_);
    const int64_t slices = ceil_div(k, depth);
    const int64_t earlier_slices = flags_.iteration < 0 ? 0 : flags_.iteration * slices;
    own_halves([&](int id) { set_flag(PIPE_M, PIPE_MTE1, id, site_); });
    for (int64_t at = 0; at < slices; ++at) {
      const int half_used = alternates ? static_cast<int>((earlier_slices + at) % 2) : 0;
      const auto halves_used = [&](auto signal) {
        for (int one = half_used; one <= (alternates ? half_used : 1); ++one) {
          signal(PIPE_M, PIPE_MTE1, flags_.halves[one] < 0 ? one : flags_.halves[one], site_);
        }
      };
      const int64_t address = half_used * static_cast<int64_t>(ASC_L0A_SIZE / 2);
      const auto a = tensor_at<T>(AscendC::TPosition::A2, Space::l0a, address);
      const auto b = tensor_at<T>(AscendC::TPosition::B2, Space::l0b, address);
      const DepthSlice slice{at * depth, min(depth, k - at * depth)};
      const bool first = at == 0;
      const bool last = at + 1 == slices;
      halves_used(wait_flag);
      with_tile(0, first, last,
                [&] { load_left<T, left_transposed>(a, left_, slice, rows_of(sums_), site_); });
      with_tile(1, first, last,
                [&] { load_right<T, right_transposed>(b, right_, slice, width(n), site_); });
      const bool from_bias = starts && first && load_bias();
      multiply(a, b, slice.count, width(n), from_bias, starts && first && !from_bias);
      halves_used(set_flag);
    }
    own_halves([&](int id) { wait_flag(PIPE_M, PIPE_MTE1, id, site_); });
  }

 private:
  static constexpr bool kAlignsDepth = sizeof(T) == 4 && left_transposed;

  static int64_t width(int64_t n) {
    return sizeof(T) == 1 && !right_transposed ? round_up(n, kFractalColumns<T>) : n;
  }

  int64_t depth_that_fits(int64_t bytes) const {
    constexpr int64_t kUnit = max(kFractalColumns<T>, kFractalRows);
    const int64_t longest = max(left_transposed ? columns_of(left_) : rows_of(left_),
                                right_transposed ? rows_of(right_) : columns_of(right_));
    return bytes / bytes_of<T>(round_up(longest, kUnit)) / kUnit * kUnit;
  }

  template <class Signal>
  void own_halves(Signal signal) const {
    for (const int one : {0, 1}) {
      if (flags_.halves[one] < 0) signal(one);
    }
  }

  template <class Load>
  void with_tile(int side, bool first, bool last, Load load) const {
    const int64_t loaded = flags_.loaded[side];
    const int64_t consumed = flags_.consumed[side];
    if (first && loaded >= 0) wait_flag(PIPE_MTE2, PIPE_MTE1, loaded, site_);
    load();
    if (last && consumed >= 0) set_flag(PIPE_MTE1, PIPE_MTE2, consumed, site_);
  }

  void multiply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b, int64_t k,
                int64_t n, bool from_bias, bool from_zero) const {
    if (hf32) AscendC::SetHF32Mode(true, site_);
    set_flag(PIPE_MTE1, PIPE_M, kLibraryEvent, site_);
    wait_flag(PIPE_MTE1, PIPE_M, kLibraryEvent, site_);
    AscendC::MmadParams shape(rows_of(sums_), n, k, 0, from_bias, from_zero);
    shape.kDirectionAlign = kAlignsDepth;
    AscendC::Mmad(in_l0c<Sum>(sums_), a, b, shape, site_);
    if (is_small_product(rows_of(sums_), n)) pipe_barrier(PIPE_M, site_);
    if (hf32) AscendC::SetHF32Mode(false, site_);
  }

  const Fractals& left_;
  const Fractals& right_;
  const Fractals& sums_;
  const ProductFlags& flags_;
  Site site_;
};

// `starts` says that the sums start from zero, or from the bias, and not from what L0C holds.
template <class T, class Sum, bool... modes>
ASCSIM_ROUTINE void multiply_tiles(const Fractals& left, const Fractals& right, bool starts,
                                   int64_t m, int64_t k, int64_t n, const Fractals& sums,
                                   int64_t left_loaded, int64_t right_loaded, int64_t left_consumed,
                                   int64_t right_consumed, int64_t iteration, int64_t first_half,
                                   int64_t second_half, int64_t unit_flag, ASCSIM_SITE) {
  refuse_unit_flag(unit_flag, site);
  const ProductFlags flags{{left_loaded, right_loaded},
                           {left_consumed, right_consumed},
                           iteration,
                           {first_half, second_half}};
  TileProduct<T, Sum, modes...>(left, right, sums, flags, site).run(starts, m, k, n, [] {
    return false;
  });
}

template <class Bias, class T, class Sum, bool... modes>
ASCSIM_ROUTINE void multiply_tiles_with_bias(const Fractals& left, const Fractals& right,
                                             bool starts, int64_t m, int64_t k, int64_t n,
                                             const Fractals& bias, const Fractals& sums,
                                             int64_t left_loaded, int64_t right_loaded,
                                             int64_t left_consumed, int64_t right_consumed,
                                             int64_t iteration, int64_t first_half,
                                             int64_t second_half, int64_t unit_flag, ASCSIM_SITE) {
  refuse_unit_flag(unit_flag, site);
  const ProductFlags flags{{left_loaded, right_loaded},
                           {left_consumed, right_consumed},
                           iteration,
                           {first_half, second_half}};
  TileProduct<T, Sum, modes...>(left, right, sums, flags, site).run(starts, m, k, n, [&] {
    const AscendC::DataCopyParams row(1, ceil_div(bytes_of<Bias>(columns_of(sums)), 64), 0, 0);
    AscendC::DataCopy(tensor_at<Sum>(AscendC::TPosition::C2, Space::bias, 0), in_l1<Bias>(bias),
                      row, site);
    return true;
  });
}

}  // namespace ascsim::triton
