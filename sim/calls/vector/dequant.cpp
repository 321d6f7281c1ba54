// Casts that scale: SetDeqScale and the calls that read what it sets.
#include <fmt/core.h>

#include "sim/calls/vector/elementwise.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/convert.h"
#include "sim/isa/scale_word.h"

namespace ascsim {
namespace vector {
namespace {

constexpr std::int64_t kDequantTableBytes = 8 * abi::kDequantLanes;

template <class T>
const T& require_scale(const Operation& op, const std::optional<T>& held) {
  if (held) return *held;
  op.stop(FindingKind::invalid_argument,
          fmt::format("{} scales by what SetDeqScale has set, and the form of it that this call "
                      "needs has not been called",
                      op.call));
}

std::uint64_t require_word(const Operation& op, bool as_half) {
  const std::uint64_t word = require_scale(op, registers(op).dequant_scale);
  if (registers(op).dequant_scale_is_half != as_half) {
    op.warn(FindingKind::invalid_argument,
            "reads a scale that the other form of SetDeqScale has set: int32_t takes a half, and "
            "int16_t a float, an offset and a signMode");
  }
  return word;
}

std::uint8_t quantise(std::int16_t value, std::uint64_t bits) {
  const ScaleWord word{bits};
  return word.byte_of(static_cast<std::int16_t>(convert(
      bits_of(value * word.scale()), DataType::f32, DataType::i16, {.saturate_integer = true})));
}

// Each data block of 16 source lanes gives half a data block of results.
void quantise_blocks(Operation& op, const abi::Extent& extent, const abi::Operand& dst,
                     const abi::Operand& src, const std::uint64_t* words, bool second_half) {
  constexpr std::int64_t kHalfBlock = kBlockBytes / 2;
  const Repeats repeats = resolve(op, extent, lanes_of(DataType::i16));
  Stream source = Stream::of(op, "src", src, extent, repeats);
  const Stream blocks = Stream::of(op, "dst", dst, extent, repeats, 16);
  const auto offset_of = [&](std::int64_t repeat, int lane) {
    const int within = lane % abi::kDequantLanes;
    return blocks.address(repeat, lane - within) - dst.ref.address + within +
           (second_half ? kHalfBlock : 0);
  };
  source.read(op);
  std::byte* const out = op.write("dst", dst.ref, {});
  repeats.for_each_run(abi::kDequantLanes, [&](std::int64_t repeat, int lane, int count) {
    op.write("dst", dst.ref, {.address = offset_of(repeat, lane), .bytes = count}, 1);
  });
  op.flow([&](Flow& flow) {
    repeats.for_each_run(abi::kDequantLanes, [&](std::int64_t repeat, int lane, int count) {
      flow.lanes({dst.ref.address + offset_of(repeat, lane)}, {{source.address(repeat, lane), 16}},
                 count);
    });
  });
  repeats.for_each_run(abi::kDequantLanes, [&](std::int64_t repeat, int lane, int count) {
    std::uint8_t run[abi::kDequantLanes];
    for (int i = 0; i < count; ++i) {
      run[i] = quantise(load_as<std::int16_t>(source.at(repeat, lane + i)),
                        words[(lane + i) % abi::kDequantLanes]);
    }
    std::memcpy(out + offset_of(repeat, lane), run, count);
  });
  op.issue(VectorOp{Opcode::cast,
                    DataType::i16,
                    dst.ref.type,
                    repeats.count_form,
                    static_cast<std::uint32_t>(repeats.count),
                    0,
                    0,
                    blocks.record(),
                    {source.record()}});
}

}  // namespace

Compute computing_dequant(const Operation& op, bool add_relu) {
  const float scale = half_to_float(static_cast<std::uint16_t>(require_word(op, true)));
  return [scale, add_relu, mode = cast_mode(op)](const Chunk& chunk) {
    using enum DataType;
    auto* const floats = reinterpret_cast<float*>(scratch(0, 4 * chunk.lanes));
    const void* integers = chunk.sources[0];
    if (add_relu) {
      find_lanes(Opcode::add, i32, i32)(floats, integers, chunk.sources[1], nullptr, chunk.lanes,
                                        {});
      integers = floats;
    }
    find_lanes(Opcode::cast, f32, i32)(floats, integers, nullptr, nullptr, chunk.lanes, {});
    for (std::size_t i = 0; i < chunk.lanes; ++i) {
      const float scaled = floats[i] * scale;
      floats[i] = add_relu && scaled <= 0 ? 0 : scaled;
    }
    find_lanes(Opcode::cast, f16, f32)(chunk.result, floats, nullptr, nullptr, chunk.lanes, mode);
  };
}

}  // namespace vector

std::uint64_t abi::dequant_word(float scale, std::int16_t offset, bool is_signed) {
  using namespace vector;
  return ScaleWord::of(scale, offset, is_signed).bits;
}

void abi::set_dequant_scale(std::uint64_t word, bool is_half, Site site) {
  perform("SetDeqScale", site, [&](Operation& op) {
    vector::registers(op).dequant_scale = word;
    vector::registers(op).dequant_scale_is_half = is_half;
    vector::registers(op).dequant_table.reset();
    op.issue_scalar();
  });
}

void abi::set_dequant_table(const LocalRef& table, const std::uint64_t* words, Site site) {
  perform("SetDeqScale", site, [&](Operation& op) {
    constexpr std::int64_t kBytes = vector::kDequantTableBytes;
    std::memcpy(op.write("vdeq", table, {.bytes = kBytes}), words, kBytes);
    vector::registers(op).dequant_scale.reset();
    vector::registers(op).dequant_table = table;
    for (std::int64_t at = 0; at < kBytes; at += 8) {
      op.issue(ScalarAccess{.address = table.address + at, .write = true});
    }
  });
}

void abi::cast_dequant(const Call& call, const Extent& extent, const Operand& dst,
                       const Operand& src, bool per_lane, bool second_half) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    require_types(op, call.id, dst.ref.type, src.ref.type);
    if (src.ref.type == DataType::i32) return run_elementwise(op, call.id, extent, dst, src);
    op.on(Pipe::vector);
    std::uint64_t words[kDequantLanes];
    if (per_lane) {
      const LocalRef& table = require_scale(op, registers(op).dequant_table);
      std::memcpy(words, op.read("vdeq", table, {.bytes = kDequantTableBytes}), sizeof(words));
    } else {
      std::ranges::fill(words, require_word(op, false));
    }
    const bool wants_sign = dst.ref.type == DataType::i8;
    if (std::ranges::any_of(
            words, [&](std::uint64_t word) { return ScaleWord{word}.is_signed() != wants_sign; })) {
      op.warn(FindingKind::invalid_argument,
              "needs SetDeqScale's signMode to be true for int8_t, and false for uint8_t");
    }
    quantise_blocks(op, extent, dst, src, words, second_half);
  });
}

}  // namespace ascsim
