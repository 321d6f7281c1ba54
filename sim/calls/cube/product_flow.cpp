#include "sim/calls/cube/product_flow.h"

namespace ascsim::cube {
namespace {

struct PlacedFactor {
  const Factor& factor;
  std::int64_t address;
  std::int64_t rows;

  std::int64_t offset_of(std::int64_t row, std::int64_t byte) const {
    return factor.grid.offset_of_byte(row, byte);
  }
};

// The bytes of a row, without the columns at its end that hold only zeros. Any integer times zero
// is zero, so kernels need to pad only one of the two factors.
std::int64_t bytes_before_zeros(const Flow& flow, const PlacedFactor& placed, std::int64_t bytes) {
  for (; bytes > 0; --bytes) {
    bool has_zero = false;
    for (std::int64_t row = 0; row < placed.rows; ++row) {
      const std::int64_t offset = placed.offset_of(row, bytes - 1);
      if (!flow.written(bytes_from(placed.address + offset, 1))) continue;
      if (placed.factor.data[offset] != std::byte{0}) return bytes;
      has_zero = true;
    }
    if (!has_zero) break;
  }
  return bytes;
}

// The first block of the row that holds uninitialised data, or an empty range.
Range unwritten_block(const Flow& flow, const PlacedFactor& placed, std::int64_t row,
                      std::int64_t bytes) {
  for (std::int64_t byte = 0; byte < bytes; byte += kBlockBytes) {
    const Range block = bytes_from(placed.address + placed.offset_of(row, byte),
                                   std::min(kBlockBytes, bytes - byte));
    if (!flow.written(block)) return block;
  }
  return {};
}

class ProductFlow {
 public:
  ProductFlow(Flow& flow, const MatrixProduct& product, const ProductAddresses& at)
      : flow_(flow),
        at_(at),
        left_{product.left, at.left,
              product.left_is_vector ? 1 : product.row_fractals * kFractalRows},
        right_{product.right, at.right, product.column_fractals * kFractalRows},
        padded_rows_(product.row_fractals * kFractalRows),
        row_bytes_(ceil_div(product.k * bit_width_of(product.left.type), 8)) {}

  void describe_start() {
    for (std::int64_t column = 0; column < right_.rows; column += kFractalRows) {
      const std::int64_t first = sum_at(0, column);
      if (at_.accumulates) flow_.copy(first, first, left_.rows * kSumRowBytes);
      flow_.uninit({sum_at(left_.rows, column), sum_at(padded_rows_, column)});
      if (!at_.bias) continue;
      const Range bias = bytes_from(*at_.bias + column * kSumBytes, kSumRowBytes);
      if (flow_.can_skip(bias)) continue;
      for (std::int64_t row = 0; row < left_.rows; ++row) {
        flow_.copy(sum_at(row, column), bias.begin, bias.size());
      }
    }
  }

  void describe_uninit(bool has_values) {
    std::int64_t bytes = row_bytes_;
    if (is_signed_integer(left_.factor.type)) {
      // Without values, any column but the first may be padded with zeros.
      bytes = !has_values ? 1
                          : std::min(bytes_before_zeros(flow_, left_, bytes),
                                     bytes_before_zeros(flow_, right_, bytes));
    }
    for_each_unwritten_run(left_, bytes, [&](std::int64_t first, std::int64_t end, Range source) {
      for (std::int64_t column = 0; column < right_.rows; column += kFractalRows) {
        flow_.compute({sum_at(first, column), sum_at(end, column)}, {source});
      }
    });
    for_each_unwritten_run(right_, bytes, [&](std::int64_t first, std::int64_t end, Range source) {
      for (std::int64_t row = 0; row < left_.rows; ++row) {
        flow_.compute(bytes_from(sum_at(row, first), (end - first) * kSumBytes), {source});
      }
    });
  }

  // For a watch, to the nearest block.
  void describe_dependences(const Core& core) const {
    const auto depend = [&](std::int64_t to, std::int64_t to_bytes, std::int64_t from,
                            std::int64_t count) {
      core.stream.data_flow(&ExecutionListener::on_dependence,
                            LaneDependence{to, 8 * to_bytes, from, 8 * kBlockBytes, count});
    };
    for (std::int64_t byte = 0; byte < row_bytes_; byte += kBlockBytes) {
      for (std::int64_t column = 0; column < right_.rows; column += kFractalRows) {
        for (std::int64_t row = 0; row < left_.rows; ++row) {
          depend(sum_at(row, column), kSumBytes, at_.right + right_.offset_of(column, byte),
                 kFractalRows);
          if (row % kFractalRows != 0) continue;
          depend(sum_at(row, column), kSumRowBytes, at_.left + left_.offset_of(row, byte),
                 std::min(kFractalRows, left_.rows));
        }
      }
    }
  }

 private:
  std::int64_t sum_at(std::int64_t row, std::int64_t column) const {
    return at_.sums + (column / kFractalRows * padded_rows_ + row) * kSumRowBytes +
           column % kFractalRows * kSumBytes;
  }

  // Calls visit(first row, end, a block with uninitialised data). A run stays inside one fractal.
  template <class Visit>
  void for_each_unwritten_run(const PlacedFactor& placed, std::int64_t bytes, Visit visit) const {
    for (std::int64_t row = 0; row < placed.rows;) {
      const std::int64_t first = row++;
      const Range source = unwritten_block(flow_, placed, first, bytes);
      if (source.empty()) continue;
      while (row < placed.rows && row % kFractalRows != 0 &&
             !unwritten_block(flow_, placed, row, bytes).empty()) {
        ++row;
      }
      visit(first, row, source);
    }
  }

  Flow& flow_;
  const ProductAddresses& at_;
  PlacedFactor left_;
  PlacedFactor right_;
  std::int64_t padded_rows_;
  std::int64_t row_bytes_;
};

}  // namespace

void describe_product(Flow& flow, const Core& core, const MatrixProduct& product,
                      const ProductAddresses& at) {
  ProductFlow described(flow, product, at);
  described.describe_start();
  described.describe_uninit(core.launch().options.values);
  if (core.stream.wants_data_flow()) described.describe_dependences(core);
}

}  // namespace ascsim::cube
