#include "sim/calls/cube/fixpipe_rules.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "sim/calls/cube/sum_layout.h"
#include "sim/calls/cube/types.h"

namespace ascsim::cube {
namespace {

using abi::cube::SumBlock;
using AscendC::CO2Layout;
using Scales = QuantisationRow::Scales;

constexpr std::int64_t kScaleBytes = sizeof(ScaleWord);

bool converts(QuantMode_t mode, DataType result, DataType source) {
  if (mode == NoQuant) return result == source;
  const QuantisationRow& row = kQuantisations[mode];
  return row.source == source && row.result == (result == DataType::u8 ? DataType::i8 : result);
}

void check_quantisation(const Operation& op, QuantMode_t mode, DataType result, DataType source) {
  op.in_range("quantPre", mode, NoQuant, last_quantisation(Arch::dav_3510));
  require_type(op, source, TypeSet(DataType::f32, DataType::i32));
  if (mode > last_quantisation(op.arch())) op.require(Arch::dav_3510, kQuantisations[mode].name);
  if (kQuantisations[mode].result == DataType::other) {
    op.stop(FindingKind::not_modelled, "ascsim does not model quantisation to hifloat8_t");
  }
  if (converts(mode, result, source)) return;
  std::vector<const char*> fitting;
  for (int other = NoQuant; other <= last_quantisation(op.arch()); ++other) {
    if (converts(QuantMode_t(other), result, source)) fitting.push_back(kQuantisations[other].name);
  }
  const std::string conversion = fmt::format("{} to {}", name_of(source), name_of(result));
  if (fitting.empty()) {
    op.stop(FindingKind::unsupported,
            fmt::format("{} cannot convert {} on {}", op.call, conversion, name_of(op.arch())));
  }
  refuse_argument(op,
                  fmt::format("quantPre is {}, and does not follow from the types; {} needs {}",
                              kQuantisations[mode].name, conversion, fmt::join(fitting, " or ")));
}

void check_destination(const Operation& op, const SumBlock& block, Space to, DataType result) {
  if (to == Space::ub) op.require(Arch::dav_3510, "the path from L0C to UB");
  if (to != Space::gm && block.to_ub != (to == Space::ub)) {
    refuse_argument(op, fmt::format("dst is in {}, so the FixpipeConfig's isToUB must be {}",
                                    name_of(to), to == Space::ub));
  }
  if (to == Space::l1 && op.arch() == Arch::dav_2201 && size_of(result) == kSumBytes) {
    refuse_types(op, fmt::format("{} into L1", name_of(result)), "types of 8 and 16 bits there");
  }
  if (block.splits_channels && (to != Space::gm || result != DataType::f32 ||
                                block.layout != CO2Layout::NZ || block.unit_flag != 0)) {
    refuse_argument(op, "a channel split needs float results in GM, CFG_NZ, and no unit flag");
  }
  if (block.layout == CO2Layout::COLUMN_MAJOR) {
    op.require(Arch::dav_3510, "CFG_COLUMN_MAJOR");
    op.in_range("srcNzC0Stride", block.source_row_stride, 1, block.unit_flag != 0 ? 1 : UINT16_MAX);
  }
  if (op.in_range("dualDstCtl", block.dual_destination, 0, 2) == 0) return;
  if (block.layout == CO2Layout::COLUMN_MAJOR) refuse_argument(op, "dualDstCtl excludes NZ2DN");
  const char* const when = "to be split between the vector cores";
  if (block.dual_destination == 1) require_multiple(op, "mSize", block.m, 2, when);
  if (block.dual_destination == 2) require_multiple(op, "nSize", block.n, 2 * kFractalRows, when);
  if (block.quantisation != NoQuant || block.relu) {
    op.warn(FindingKind::unsupported, "with dualDstCtl is documented without quantPre and ReLU");
  }
}

void check_strides(const Operation& op, SumBlock block, Space to, DataType result) {
  if (block.dual_destination != 0) (block.dual_destination == 1 ? block.m : block.n) /= 2;
  const SumLayout layout(block, size_of(result));
  if (to != Space::gm && layout.bytes_of(0) % kBlockBytes != 0) {
    op.warn(FindingKind::misaligned, "into L1 or UB needs rows of whole 32-byte blocks");
  }
  if (layout.bursts() == 1 || layout.stride() >= layout.bytes_of(0)) return;
  const bool is_fractal = block.layout == CO2Layout::NZ;
  op.report(FindingKind::operand_overlap, [&] {
    return fmt::format(
        "{} writes {} of {} bytes that start only {} bytes apart; here dstStride counts {}",
        op.call, is_fractal ? "columns of fractals" : "rows", layout.bytes_of(0), layout.stride(),
        is_fractal && block.stride_counts_blocks ? "32-byte blocks" : "elements");
  });
}

// Fixpipe sets the registers that DataCopy reads.
void exchange_with_registers(const Operation& op, SumBlock& block) {
  CubeState& state = *op.core.state.cube;
  const bool has_one_scale = kQuantisations[block.quantisation].scales == Scales::one;
  if (block.layout == CO2Layout::NZ) block.matrices = {};
  if (!block.uses_registers) {
    if (block.layout != CO2Layout::NZ) state.matrices = block.matrices;
    if (has_one_scale) state.scale = block.scale;
    return;
  }
  if (block.layout != CO2Layout::NZ && state.matrices) {
    block.matrices = *state.matrices;
  } else if (block.layout != CO2Layout::NZ) {
    op.warn(FindingKind::inherited_state,
            "with nz2ndEn depends on a register that a device keeps from the kernel before; call "
            "SetFixpipeNz2ndFlag first");
  }
  if (!has_one_scale) return;
  if (!state.scale) refuse_argument(op, "this quantPre needs SetFixpipePreQuantFlag first");
  block.scale = *state.scale;
}

const std::byte* read_scales(Operation& op, const abi::LocalRef& scales, std::int64_t count) {
  const std::byte* const words = op.read("the scales", scales, {0, count * kScaleBytes});
  op.require_written(bytes_from(address_of(scales), count * kScaleBytes));
  return words;
}

void check_scale(const Operation& op, ScaleWord word, DataType result) {
  if (word.scale() != 0 && !std::isnormal(word.scale())) {
    op.warn(FindingKind::invalid_argument,
            "is given a scale that is infinite, NaN or subnormal; a scale is the bits of a float, "
            "in the low half of a uint64_t");
  }
  if (type_sets::kInt8.contains(result) && word.is_signed() != (result == DataType::i8)) {
    op.warn(FindingKind::invalid_argument,
            "needs bit 46 of a scale to be 1 for int8_t, and 0 for uint8_t");
  }
}

}  // namespace

SumBlock checked_block(Operation& op, SumBlock block, Space to, DataType result, DataType source) {
  check_quantisation(op, block.quantisation, result, source);
  if (to == Space::l1 && op.arch() == Arch::dav_2201) block.layout = CO2Layout::NZ;
  if (to != Space::ub) block.dual_destination = 0;
  if (block.layout != CO2Layout::NZ && block.uses_registers) block.splits_channels = false;
  exchange_with_registers(op, block);
  const bool has_few_rows = op.arch() == Arch::dav_2201 && block.layout != CO2Layout::NZ;
  op.in_range("nSize", block.n, 0, 4095);
  op.in_range("mSize", block.m, 0, has_few_rows ? 8192 : UINT16_MAX);
  if (block.m * block.n * block.matrices.count == 0) return block;

  check_destination(op, block, to, result);
  const std::int64_t width = block.splits_channels ? kFractalRows / 2 : kFractalRows;
  if (block.layout == CO2Layout::NZ && block.n % width != 0) {
    op.warn(FindingKind::invalid_argument, "into NZ needs an nSize of whole fractals");
    block.n = round_up(block.n, width);
  }
  check_strides(op, block, to, result);
  return block;
}

SumConversion conversion_of(const Operation& op, const SumBlock& block, DataType result,
                            DataType source) {
  const ControlRegister& control = op.core.control();
  return {.source = source,
          .result = result,
          .relu = block.relu,
          .shifts = op.arch() == Arch::dav_2201,
          .mode = {.saturate_float16 = control.saturates_float16(),
                   .fp8_keeps_nan = control.get(ControlRegister::kFp8KeepsNan) != 0}};
}

std::vector<ScaleWord> fetch_scales(Operation& op, const SumBlock& block, DataType result) {
  const QuantisationRow& row = kQuantisations[block.quantisation];
  if (row.scales == Scales::none) return {};
  std::vector<ScaleWord> words(round_up(block.n, kFractalRows), {block.scale});
  if (row.scales == Scales::one) {
    check_scale(op, words.front(), result);
    return words;
  }
  const std::int64_t bytes = block.n * kScaleBytes;
  if (block.uses_registers) {
    const std::optional<abi::LocalRef>& scales = op.core.state.cube->scales;
    if (!scales) refuse_argument(op, fmt::format("{} needs SetFixPipeConfig first", row.name));
    std::memcpy(words.data(), read_scales(op, *scales, block.n), bytes);
  } else {
    if (block.scales == nullptr) {
      refuse_argument(op, fmt::format("{} needs the form that takes a tensor of scales", row.name));
    }
    require_space(op, "cbufWorkspace", *block.scales, {Space::l1});
    std::memcpy(words.data(), read_scales(op, *block.scales, block.n), bytes);
    op.approximate("Fixpipe (with a tensor of scales)");
    op.issue(LocalTransfer{Space::l1, Space::scale, {}, static_cast<std::uint32_t>(bytes)});
    op.issue(Barrier{});
  }
  if (op.core.launch().options.values) check_scale(op, words.front(), result);
  return words;
}

}  // namespace ascsim::cube
