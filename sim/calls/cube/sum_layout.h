// Where Fixpipe puts each result of one matrix: in bursts, which are its rows, its columns, or its
// columns of fractals.
#pragma once

#include "sim/abi/cube_sums.h"
#include "sim/isa/footprint.h"
#include "sim/isa/fractal.h"

namespace ascsim::cube {

class SumLayout {
 public:
  struct Place {
    std::int64_t burst;
    std::int64_t byte;
  };

  // `size` is the bytes of a result.
  SumLayout(const abi::cube::SumBlock& block, std::int64_t size)
      : layout_(block.layout), m_(block.m), n_(block.n), size_(size) {
    const bool counts_blocks = is_fractal() && block.stride_counts_blocks;
    stride_ = block.destination_stride * (counts_blocks ? kBlockBytes : size);
    // Results of 8 bits always merge two fractals into one.
    if (is_fractal()) width_ = block.splits_channels ? 8 : size == 1 ? 32 : kFractalRows;
  }

  std::int64_t bursts() const { return is_fractal() ? ceil_div(n_, width_) : by_rows() ? m_ : n_; }
  std::int64_t stride() const { return stride_; }
  // Only the last burst can be shorter than the first.
  std::int64_t bytes_of(std::int64_t burst) const {
    return size_ * (is_fractal() ? m_ * width_of(burst) : by_rows() ? n_ : m_);
  }
  // How many results of a row lie side by side, from any multiple of this number on.
  std::int64_t run() const {
    return is_fractal() || by_rows() ? std::min(width_, kFractalRows) : 1;
  }

  Place place_of(std::int64_t row, std::int64_t column) const {
    if (!is_fractal()) return by_rows() ? Place{row, column * size_} : Place{column, row * size_};
    const std::int64_t burst = column / width_;
    return {burst, (row * width_of(burst) + column % width_) * size_};
  }

  // Calls visit(Footprint) for the bursts: once, or twice if the last one is shorter.
  template <class Visit>
  void for_each_footprint(Visit visit) const {
    const std::int64_t last = bursts() - 1;
    const bool are_equal = bytes_of(last) == bytes_of(0);
    visit(Footprint{0, bytes_of(0), {are_equal ? last + 1 : last, stride_}});
    if (!are_equal) visit(Footprint{last * stride_, bytes_of(last)});
  }

 private:
  bool is_fractal() const { return layout_ == AscendC::CO2Layout::NZ; }
  bool by_rows() const { return layout_ == AscendC::CO2Layout::ROW_MAJOR; }
  std::int64_t width_of(std::int64_t burst) const { return std::min(width_, n_ - burst * width_); }

  AscendC::CO2Layout layout_;
  std::int64_t m_;
  std::int64_t n_;
  std::int64_t size_;
  std::int64_t stride_ = 0;
  std::int64_t width_ = kFractalRows;  // of a fractal of results
};

}  // namespace ascsim::cube
