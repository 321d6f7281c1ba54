// LoadData in its 2D forms, LoadDataWithTranspose and Fill.
#include <fmt/core.h>

#include "sim/abi/cube_loads.h"
#include "sim/calls/copy/transfer.h"
#include "sim/calls/cube/fractal_move.h"
#include "sim/calls/cube/types.h"

namespace ascsim::abi::cube {
namespace {

using namespace ascsim::cube;

void begin_load(Operation& op, const LocalRef& to, const LocalRef& from) {
  op.on(Pipe::mte1);
  require_space(op, "dst", to, {Space::l0a, Space::l0b});
  require_space(op, "src", from, {Space::l1});
  require_loadable(op, to.type);
}

void finish_load(Operation& op, const LocalRef& to, const LocalRef& from, const FractalMove& move) {
  if (move.repeats * move.rows * move.blocks == 0) return op.issue_scalar();
  const auto bytes = static_cast<std::uint32_t>(move_fractals(op, to, from, move));
  using Form = LocalTransfer::Form;
  op.issue(
      LocalTransfer{Space::l1, to.space, move.transposes ? Form::transposing : Form::plain, bytes});
}

// `unit` is the bytes that the start and the source stride count.
FractalMove move_of(const Operation& op, const FractalSeries& series, std::int64_t unit) {
  return {.from = {series.start * unit},
          .to = {},
          .transposes = series.transposes,
          .repeats = op.narrow<std::uint8_t>("repeatTimes", series.repeats, "split the load"),
          .source_step = (series.descends ? -unit : unit) * series.source_stride,
          .destination_step = (1 + series.destination_gap) * kFractalBytes};
}

void check_block(const Operation& op, const FractalBlock& block) {
  op.require(Arch::dav_3510, "LoadData with LoadData2DParamsV2");
  op.in_range("mStep", block.rows, 0, UINT8_MAX);
  op.in_range("kStep", block.columns, 0, UINT8_MAX);
}

std::int64_t first_byte_of(const FractalBlock& block) {
  return (block.first_column * std::abs(block.source_stride) + block.first_row) * kFractalBytes;
}

void warn_of_transposition(const Operation& op, bool transposes) {
  if (transposes) op.warn(FindingKind::unsupported, "cannot transpose on the way from GM");
}

}  // namespace

void load(const LocalRef& to, const LocalRef& from, const FractalSeries& given, Site site) {
  perform("LoadData", site, [&](Operation& op) {
    begin_load(op, to, from);
    FractalSeries series = given;
    if (std::exchange(series.descends, false)) {
      op.warn(FindingKind::unsupported, "obeys addrMode only on the way from GM to L1");
    }
    if (op.arch() == Arch::dav_3510 && std::exchange(series.destination_gap, 0) != 0 &&
        series.repeats > 1) {
      op.warn(FindingKind::unsupported, "ignores dstGap on the 950; use LoadData2DParamsV2");
    }
    if (series.transposes && bit_width_of(to.type) != 16) {
      op.report(FindingKind::unsupported, [&] {
        return fmt::format(
            "LoadData: ifTranspose works on 16-bit elements only, and would mix up the bytes of "
            "{}; use {}",
            name_of(to.type),
            op.arch() == Arch::dav_2201 ? "LoadDataWithTranspose" : "LoadData2DParamsV2");
      });
    }
    finish_load(op, to, from, move_of(op, series, kFractalBytes));
  });
}

void load(const LocalRef& to, const GmRef& from, const FractalSeries& series, Site site) {
  perform("LoadData", site, [&](Operation& op) {
    require_space(op, "dst", to, {Space::l1, Space::l0a, Space::l0b});
    if (to.space != Space::l1) op.require(Arch::dav_2201, "LoadData from GM to L0A or L0B");
    warn_of_transposition(op, series.transposes);
    const FractalMove move = move_of(op, series, kFractalBytes);
    if (move.repeats == 0) return op.issue_scalar();
    transfer_in(op, to, from.advanced(move.from.start),
                {.count = move.repeats,
                 .bytes = kFractalBytes,
                 .gm_stride = move.source_step,
                 .local_stride = move.destination_step,
                 .local_alignment = to.space == Space::l1 ? kBlockBytes : kFractalBytes});
  });
}

void load_squares(const LocalRef& to, const LocalRef& from, const FractalSeries& series,
                  const SquareGaps& gaps, Site site) {
  perform("LoadDataWithTranspose", site, [&](Operation& op) {
    begin_load(op, to, from);
    const int bits = bit_width_of(to.type);
    if (gaps.second_version) op.require(Arch::dav_3510, "LoadData2dTransposeParamsV2");
    if (op.arch() == Arch::dav_3510 || bits == 4) require_space(op, "dst", to, {Space::l0b});
    if (gaps.second_version && bits == 32) {
      op.stop(FindingKind::not_modelled,
              "ascsim does not model LoadData2dTransposeParamsV2 for 32-bit elements; use "
              "LoadData2DParamsV2");
    }
    const std::int64_t side = std::max(fractal_columns(bits), kFractalRows);
    FractalMove move =
        move_of(op, series, gaps.second_version ? kFractalBytes : side * side * bits / 8);
    move.rows = side;
    move.blocks = side / fractal_columns(bits);
    move.element_bits = bits;
    move.from.down = move.from.right = (1 + gaps.source) * kFractalBytes;
    move.to.down = move.to.right = (1 + gaps.destination) * kFractalBytes;
    finish_load(op, to, from, move);
  });
}

void load(const LocalRef& to, const LocalRef& from, const FractalBlock& block, Site site) {
  perform("LoadData", site, [&](Operation& op) {
    begin_load(op, to, from);
    check_block(op, block);
    const int bits = bit_width_of(to.type);
    if (block.transposes) {
      const char* const when = "to transpose this type";
      require_multiple(op, "mStep", block.rows, ceil_div(16, bits), when);
      require_multiple(op, "kStep", block.columns, ceil_div(bits, 16), when);
    }
    finish_load(op, to, from,
                {.from = {first_byte_of(block), kFractalBytes, block.source_stride * kFractalBytes},
                 .to = {0, kFractalBytes, block.destination_stride * kFractalBytes},
                 .rows = block.rows * kFractalRows,
                 .blocks = block.columns,
                 .element_bits = bits,
                 .transposes = block.transposes});
  });
}

void load(const LocalRef& to, const GmRef& from, const FractalBlock& block, Site site) {
  perform("LoadData", site, [&](Operation& op) {
    check_block(op, block);
    require_space(op, "dst", to, {Space::l1});
    warn_of_transposition(op, block.transposes);
    if (block.rows * block.columns == 0) return op.issue_scalar();
    transfer_in(op, to, from.advanced(first_byte_of(block)),
                {block.columns, block.rows * kFractalBytes, block.source_stride * kFractalBytes,
                 block.destination_stride * kFractalBytes});
  });
}

void fill(const char* call, const LocalRef& to, const Bursts& bursts, std::uint64_t element,
          Site site) {
  perform(call, site, [&](Operation& op) {
    require_space(op, "dst", to, {Space::l1, Space::l0a, Space::l0b});
    const bool in_l1 = to.space == Space::l1;
    op.on(in_l1 ? Pipe::mte2 : Pipe::mte1);
    if (!in_l1) op.require(Arch::dav_2201, "filling L0A or L0B");
    require_type(op, to.type, type_sets::kWords);
    const std::int64_t unit = in_l1 ? kBlockBytes : kFractalBytes;
    const std::int64_t count = op.in_range("repeatTimes", bursts.count, 0, INT16_MAX);
    const std::int64_t bytes = op.in_range("blockNum", bursts.length, 0, INT16_MAX) * unit;
    const std::int64_t gap = op.in_range("dstGap", bursts.destination_gap, 0, INT16_MAX) * unit;
    if (count * bytes == 0) return op.issue_scalar();
    const Footprint filled = merged({0, bytes, {count, bytes + gap}});
    std::byte* const destination = op.use("dst", to, filled, AccessMode::write,
                                          in_l1 ? LocalAccessOptions{} : kLoadedFractals);
    filled.for_each_range([&](Range range) {
      fill_elements(destination + range.begin, range.size(), element, size_of(to.type));
    });
    op.issue(LocalTransfer{to.space, to.space, LocalTransfer::Form::fill,
                           static_cast<std::uint32_t>(count * bytes),
                           static_cast<std::uint32_t>(count)});
  });
}

}  // namespace ascsim::abi::cube
