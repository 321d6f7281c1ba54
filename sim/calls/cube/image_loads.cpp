// LoadData's 3D form with a filter of one pixel, which makes it a load of a plain matrix.
#include "sim/calls/cube/fractal_move.h"
#include "sim/calls/cube/types.h"

namespace ascsim::abi::cube {
namespace {

using namespace ascsim::cube;

[[noreturn]] void refuse_convolution(const Operation& op, const char* feature) {
  op.stop(FindingKind::not_modelled,
          std::string("ascsim does not model convolution (LoadData ") + feature + ")");
}

const FeatureMap& feature_map_for(const Operation& op, const ImageWindow& window) {
  const auto& held = op.core.state.cube->feature_maps[window.uses_right_map ? 1 : 0];
  if (held) return *held;
  refuse_argument(op, window.uses_right_map
                          ? "fMatrixCtrl is true, so first call SetFmatrix with FMATRIX_RIGHT"
                          : "nothing has set l1H and l1W; first call SetFmatrix with FMATRIX_LEFT");
}

void check_window(const Operation& op, const ImageWindow& window, const FeatureMap& map,
                  const LocalRef& to) {
  if (window.filter_pixels != 1) refuse_convolution(op, "with a filter larger than 1 x 1");
  if (window.is_strided) refuse_convolution(op, "with a stride other than 1");
  if (map.pads[0] + map.pads[1] + map.pads[2] != 0) {
    refuse_convolution(op, "with padding on the left, on the right or at the top");
  }
  const int bits = bit_width_of(to.type);
  if (window.channels % fractal_columns(bits) != 0) {
    refuse_convolution(op, "with a channelSize that is not whole blocks");
  }
  require_multiple(op, "kStartPt", window.first_column, fractal_columns(bits), "for this type");
  if (window.first_column + window.columns > window.channels) {
    op.warn(FindingKind::invalid_argument, "is given a kStartPt and a kExtension past channelSize");
  }
  const int least_bits = op.arch() == Arch::dav_2201 ? 16 : 8;
  if ((window.transposes || to.space == Space::l0b) && bits < least_bits) {
    refuse_types(op, std::string(name_of(to.type)) + " to transpose in its 3D form",
                 std::to_string(least_bits) + " to 32 bits there");
  }
}

// Where a matrix of this size, as it lies in L1, goes.
FractalGrid result_grid(const Operation& op, const LocalRef& to, bool transposes, std::int64_t rows,
                        std::int64_t blocks) {
  const std::int64_t width = fractal_columns(bit_width_of(to.type));
  if (op.arch() == Arch::dav_3510) {
    const std::int64_t stride = op.core.state.cube->image_repeats.destination_stride;
    if (stride == 0) refuse_argument(op, "on the 950, first set dstStride with SetLoadDataRepeat");
    return {0, kFractalBytes, stride * kFractalBytes};
  }
  if (to.space == Space::l0b) {
    return {0, kFractalBytes, ceil_div(blocks * width, kFractalRows) * kFractalBytes};
  }
  // Transposed floats are thus padded to 16 columns, which is what kDirectionAlign is for.
  return {0, (transposes ? round_up(rows, kFractalRows) / width : blocks) * kFractalBytes};
}

}  // namespace

void load_image(const char* call, const LocalRef& to, const LocalRef& from,
                const ImageWindow& window, const FeatureMap* given_map,
                const std::uint64_t* padding, Site site) {
  perform(call, site, [&](Operation& op) {
    op.on(Pipe::mte1);
    require_space(op, "dst", to, {Space::l0a, Space::l0b});
    require_space(op, "src", from, {Space::l1});
    require_loadable(op, to.type);
    CubeState& state = *op.core.state.cube;
    if (given_map != nullptr) state.feature_maps[0] = *given_map;
    if (padding != nullptr) state.image_padding = *padding;
    const FeatureMap& map = feature_map_for(op, window);
    const ImageRepeats& repeats = state.image_repeats;
    const std::int64_t pixels =
        op.in_range("l1H", map.height, 0, INT16_MAX) * op.in_range("l1W", map.width, 0, INT16_MAX);
    if (pixels == 0 || window.channels * window.rows * window.columns == 0 ||
        window.filter_pixels * repeats.count == 0) {
      return op.issue_scalar();
    }
    check_window(op, window, map, to);

    const int bits = bit_width_of(to.type);
    const bool transposes = window.transposes || to.space == Space::l0b;
    const std::int64_t width = fractal_columns(bits);
    const std::int64_t blocks = ceil_div(window.columns, width);
    const std::int64_t padded_rows = round_up(window.rows, kFractalRows);
    // The repeats make up one matrix.
    const std::int64_t down = repeats.along_columns ? 0 : 1;
    const std::int64_t right = 1 - down;
    const FractalGrid grid =
        result_grid(op, to, transposes, window.rows + down * (repeats.count - 1) * padded_rows,
                    blocks + right * (repeats.count - 1) * blocks);
    std::int64_t bytes = 0;
    for (std::int64_t i = 0; i < repeats.count; ++i) {
      const std::int64_t row = window.first_row + down * i * repeats.stride * kFractalRows;
      const std::int64_t block = window.first_column / width + right * i * repeats.stride;
      const std::int64_t rows = std::clamp<std::int64_t>(pixels - row, 0, window.rows);
      const std::int64_t result_row = down * i * padded_rows;
      const std::int64_t result_block = right * i * blocks;
      const std::int64_t start = transposes
                                     ? grid.offset_of(result_block * width, result_row / width)
                                     : grid.offset_of(result_row, result_block);
      bytes += move_fractals(op, to, from,
                             {.from = {rows == 0 ? 0 : (block * pixels + row) * kBlockBytes,
                                       kFractalBytes, pixels * kBlockBytes},
                              .to = {start, grid.down, grid.right},
                              .rows = rows,
                              .blocks = blocks,
                              .element_bits = bits,
                              .transposes = transposes,
                              .padding_rows = window.rows - rows,
                              .padding = state.image_padding});
    }
    op.issue(LocalTransfer{Space::l1, to.space, LocalTransfer::Form::image_to_column,
                           static_cast<std::uint32_t>(bytes)});
  });
}

void set_feature_map(const FeatureMap& map, bool right, Site site) {
  set_register("SetFmatrix", site, [&](const Operation& /*op*/, CubeState& state) {
    state.feature_maps[right ? 1 : 0] = map;
  });
}

void set_image_padding(std::uint64_t element, Site site) {
  set_register("SetLoadDataPaddingValue", site,
               [&](const Operation& /*op*/, CubeState& state) { state.image_padding = element; });
}

void set_image_repeats(const char* call, const ImageRepeats& repeats, Site site) {
  set_register(call, site,
               [&](const Operation& /*op*/, CubeState& state) { state.image_repeats = repeats; });
}

void set_image_boundary(std::int64_t bytes, Site site) {
  set_register("SetLoadDataBoundary", site, [&](const Operation& op, CubeState& /*state*/) {
    op.require(Arch::dav_2201);
    if (bytes != 0) refuse_convolution(op, "that wraps around at a boundary");
  });
}

}  // namespace ascsim::abi::cube
