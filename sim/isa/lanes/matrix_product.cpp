// Every type is multiplied as floats. A float holds each of them exactly, and also each sum of up
// to 1,024 products of int8_t.
#include "sim/isa/matrix_product.h"

#include <array>
#include <limits>
#include <vector>

#include "sim/isa/convert.h"
#include "sim/isa/float16.h"
#include "sim/isa/lanes/matrix_kernel.h"
#include "sim/isa/lanes/staging.h"

namespace ascsim {
namespace {

constexpr std::int64_t kExactProducts = 1024;

// Floats that start on a cache line, and that are kept from one product to the next.
class ProductScratch {
 public:
  float* floats(std::int64_t count) {
    if (std::ssize(lines_) * kFractalRows < count) lines_.resize(ceil_div(count, kFractalRows));
    return reinterpret_cast<float*>(lines_.data());
  }

 private:
  struct alignas(64) Line {
    float lanes[kFractalRows];
  };
  std::vector<Line> lines_;
};

float rounded_to_hf32(float value, Hf32Rounding rounding) {
  const int dropped = 23 - rounding.fraction_bits;
  const std::uint32_t bits = bits_of(value);
  const std::uint32_t tie = rounding.ties_to_even ? bits >> dropped & 1 : 0;
  const std::uint32_t kept = (bits + (1U << (dropped - 1)) - 1 + tie) >> dropped << dropped;
  return value != value ? value : float_from_bits(kept);
}

template <DataType kType>
void widen_fp8(float* to, const std::byte* from, std::int64_t count) {
  static const std::array<float, 256> values = [] {
    std::array<float, 256> table{};
    for (std::size_t code = 0; code < table.size(); ++code) {
      table[code] = float_from_bits(convert(code, kType, DataType::f32, {}));
    }
    return table;
  }();
  for (std::int64_t i = 0; i < count; ++i) to[i] = values[load_as<std::uint8_t>(from, i)];
}

// `count` is even.
void widen_factor(float* to, const std::byte* from, std::int64_t count, DataType type,
                  Hf32Rounding hf32, HostSimd level) {
  if (type == DataType::f8_e4m3) return widen_fp8<DataType::f8_e4m3>(to, from, count);
  if (type == DataType::f8_e5m2) return widen_fp8<DataType::f8_e5m2>(to, from, count);
  if (type == DataType::i4) {
    for (std::int64_t i = 0; i < count / 2; ++i) {
      const auto pair = load_as<std::int8_t>(from, i);
      to[2 * i] = static_cast<float>(static_cast<std::int8_t>(pair << 4) >> 4);
      to[2 * i + 1] = static_cast<float>(pair >> 4);
    }
  } else if (type != DataType::f32) {
    lanes::widener(type, level)(to, from, nullptr, nullptr, count, {});
  } else if (hf32.fraction_bits == 0) {
    std::memcpy(to, from, count * sizeof(float));
  } else {
    for (std::int64_t i = 0; i < count; ++i) to[i] = rounded_to_hf32(load_as<float>(from, i), hf32);
  }
}

lanes::FloatProduct as_floats(std::byte* sums, const MatrixProduct& product, HostSimd level) {
  static thread_local ProductScratch left_scratch;
  static thread_local ProductScratch right_scratch;
  const Factor& left = product.left;
  const Factor& right = product.right;
  const std::int64_t columns = fractal_columns(bit_width_of(left.type));
  const std::int64_t blocks = ceil_div(product.k, columns);
  const auto elements_in = [&](std::int64_t bytes) { return bytes / kBlockBytes * columns; };

  const std::int64_t last_row =
      product.left_is_vector ? 0 : product.row_fractals * kFractalRows - 1;
  const std::int64_t left_count = elements_in(left.grid.offset_of(last_row, blocks - 1)) + columns;
  float* const wide_left = left_scratch.floats(left_count);
  widen_factor(wide_left, left.data, left_count, left.type, product.hf32, level);

  const std::int64_t fractal_size = kFractalRows * columns;
  const std::int64_t panel_size = blocks * fractal_size;
  float* const panels = right_scratch.floats(product.column_fractals * panel_size);
  alignas(64) float fractal[kFractalRows * fractal_columns(4)];
  for (std::int64_t block = 0; block < blocks; ++block) {
    for (std::int64_t panel = 0; panel < product.column_fractals; ++panel) {
      widen_factor(fractal, right.data + right.grid.offset_of(panel * kFractalRows, block),
                   fractal_size, right.type, product.hf32, level);
      transpose(reinterpret_cast<std::byte*>(panels + panel * panel_size + block * fractal_size),
                kSumRowBytes, reinterpret_cast<const std::byte*>(fractal), columns * kSumBytes,
                kFractalRows, columns, 32);
    }
  }
  return {.sums = sums,
          .rows = product.row_fractals * kFractalRows,
          .column_fractals = product.column_fractals,
          .k = product.k,
          .left = wide_left,
          .left_columns = columns,
          .left_pitch = product.left_is_vector ? 0 : columns,
          .left_down = elements_in(left.grid.down),
          .left_right = elements_in(left.grid.right),
          .right = panels,
          .panel_size = panel_size};
}

void add_saturating(std::byte* sums, const std::int32_t* terms, std::int64_t count) {
  using Limits = std::numeric_limits<std::int32_t>;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t sum = std::int64_t{load_as<std::int32_t>(sums, i)} + terms[i];
    store_as(
        sums, i,
        static_cast<std::int32_t>(std::clamp<std::int64_t>(sum, Limits::min(), Limits::max())));
  }
}

void add_integer_product(lanes::FloatProduct product, HostSimd level) {
  static thread_local ProductScratch scratch;
  static thread_local std::vector<std::int32_t> totals;
  const std::int64_t count = product.rows * product.column_fractals * kFractalRows;
  float* const part = scratch.floats(count);
  totals.assign(count, 0);
  std::byte* const sums = std::exchange(product.sums, reinterpret_cast<std::byte*>(part));
  for (std::int64_t rest = product.k; rest > 0; rest -= kExactProducts) {
    std::fill_n(part, count, 0.0F);
    product.k = std::min(rest, kExactProducts);
    lanes::float_product_at(level)(product);
    std::int32_t* const total = totals.data();
    for (std::int64_t i = 0; i < count; ++i) total[i] += static_cast<std::int32_t>(part[i]);
    if (rest <= kExactProducts) break;
    product.left += kExactProducts / product.left_columns * product.left_right;
    product.right += kExactProducts * kFractalRows;
  }
  lanes::Compiled<add_saturating>::at(level)(sums, totals.data(), count);
}

}  // namespace

void add_product(std::byte* sums, const MatrixProduct& product, HostSimd level) {
  const lanes::FloatProduct floats = as_floats(sums, product, level);
  if (is_signed_integer(product.left.type)) return add_integer_product(floats, level);
  lanes::float_product_at(level)(floats);
  if (!product.saturates) return;
  constexpr float kLargest = std::numeric_limits<float>::max();
  for (std::int64_t i = 0; i < floats.rows * floats.column_fractals * kFractalRows; ++i) {
    const auto sum = load_as<float>(sums, i);
    store_as(sums, i, sum != sum ? 0.0F : std::clamp(sum, -kLargest, kLargest));
  }
}

}  // namespace ascsim
