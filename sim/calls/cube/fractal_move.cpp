#include "sim/calls/cube/fractal_move.h"

#include <cstring>

namespace ascsim::cube {
namespace {

// The part of one source fractal that lands in one destination fractal.
struct FractalTile {
  std::int64_t to;
  std::int64_t from;
  std::int64_t rows;
  std::int64_t columns;
};

template <class Visit>
void for_each_tile(const FractalMove& move, Visit&& visit) {
  const int bits = move.element_bits;
  const std::int64_t width = fractal_columns(bits);
  const std::int64_t tile_rows = move.transposes ? std::min(width, kFractalRows) : kFractalRows;
  const std::int64_t tile_columns = move.transposes ? tile_rows : width;
  const auto offset_of = [&](const FractalGrid& grid, std::int64_t row, std::int64_t column) {
    return grid.offset_of_byte(row, column * bits / 8);
  };
  for (std::int64_t column = 0; column < move.blocks * width; column += tile_columns) {
    for (std::int64_t row = 0; row < move.rows; row += tile_rows) {
      FractalTile tile{
          move.transposes ? offset_of(move.to, column, row) : offset_of(move.to, row, column),
          offset_of(move.from, row, column), std::min(tile_rows, move.rows - row), tile_columns};
      for (std::int64_t repeat = 0; repeat < move.repeats; ++repeat) {
        visit(tile);
        tile.to += move.destination_step;
        tile.from += move.source_step;
      }
    }
  }
}

Footprint footprint_of(const FractalGrid& grid, std::int64_t rows, std::int64_t blocks,
                       Steps repeats) {
  Footprint footprint{grid.start, rows * kBlockBytes, {blocks, grid.right}, repeats};
  if (grid.down != kFractalBytes && rows > kFractalRows) {
    footprint.bytes = kFractalBytes;
    auto& fractals = blocks == 1 ? footprint.inner : footprint.outer;
    fractals = {rows / kFractalRows, grid.down};
  }
  return merged(footprint);
}

// Of two 4-bit elements in a byte, the first decides whether the byte counts as written.
void describe_transposition(Flow& flow, const FractalTile& tile, int bits, const Core& core) {
  const std::int64_t size = std::max(bits / 8, 1);
  const std::int64_t step = bits == 4 ? 2 : 1;
  const auto source = [&](std::int64_t row, std::int64_t column) {
    return bytes_from(tile.from + row * kBlockBytes + column * bits / 8, size);
  };
  const auto result = [&](std::int64_t row, std::int64_t column) {
    return tile.to + column * kBlockBytes + ceil_div(row * bits, 8);
  };
  const WrittenBits& l1 = core.state.memory(Space::l1).written();
  std::uint64_t written[kFractalRows];
  for (std::int64_t row = 0; row < tile.rows; ++row) {
    written[row] = l1.at(source(row, 0).begin - first_address_of(Space::l1)).words[0];
  }
  const bool is_watched = core.stream.wants_data_flow();
  for (std::int64_t column = 0; column < tile.columns; ++column) {
    const auto is_written = [&](std::int64_t row) {
      return (written[row] >> column * bits / 8 & 1) != 0;
    };
    for (std::int64_t row = 0, end = 0; row < tile.rows; row = end) {
      end = row + step;
      while (!is_watched && end < tile.rows && is_written(end) == is_written(row)) end += step;
      if (!is_watched && is_written(row)) continue;
      flow.compute({result(row, column), result(end, column)}, {source(row, column)});
    }
  }
}

}  // namespace

std::int64_t move_fractals(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from,
                           const FractalMove& move) {
  const int bits = move.element_bits;
  const std::int64_t width = fractal_columns(bits);
  const std::int64_t all_rows = move.rows + move.padding_rows;
  const std::int64_t result_rows =
      round_up(move.transposes ? move.blocks * width : all_rows, kFractalRows);
  const std::int64_t result_blocks = move.transposes ? ceil_div(all_rows, width) : move.blocks;
  const Footprint result =
      footprint_of(move.to, result_rows, result_blocks, {move.repeats, move.destination_step});

  const std::byte* const source =
      op.read("src", from,
              footprint_of(move.from, move.rows, move.blocks, {move.repeats, move.source_step}));
  std::byte* const destination = op.use("dst", to, result, AccessMode::write, kLoadedFractals);
  const std::int64_t result_bytes = move.repeats * result_rows * result_blocks * kBlockBytes;
  if (result_bytes > result.hull().size()) {
    op.warn(FindingKind::operand_overlap,
            "writes two fractals to one place; check the destination's stride and gaps");
  }
  op.flow([&](Flow& flow) {
    for_each_tile(move, [&](FractalTile tile) {
      tile.to += address_of(to);
      tile.from += address_of(from);
      const std::int64_t bytes = (tile.rows - 1) * kBlockBytes + tile.columns * bits / 8;
      if (flow.can_skip(bytes_from(tile.from, bytes))) return;
      if (move.transposes) return describe_transposition(flow, tile, bits, op.core);
      flow.copy(tile.to, tile.from, bytes);
    });
  });

  // Only Mmad reads L0A and L0B.
  if (op.core.launch().options.values) {
    if (result_rows * result_blocks != move.rows * move.blocks) {
      result.for_each_range([&](Range range) {
        fill_elements(destination + range.begin, range.size(), move.padding, size_of(to.type));
      });
    }
    for_each_tile(move, [&](const FractalTile& tile) {
      if (move.transposes) {
        transpose(destination + tile.to, kBlockBytes, source + tile.from, kBlockBytes, tile.rows,
                  tile.columns, bits);
      } else {
        std::memcpy(destination + tile.to, source + tile.from, tile.rows * kBlockBytes);
      }
    });
  }
  return result_bytes;
}

}  // namespace ascsim::cube
