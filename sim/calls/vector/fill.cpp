// CreateVecIndex, Brcb and Copy.
#include "sim/calls/vector/fill.h"

#include "sim/calls/vector/elementwise.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/float16.h"

namespace ascsim {
namespace vector {
namespace {

void count_from(std::uint64_t first, DataType type, const LaneMode& mode, const Chunk& chunk) {
  const auto lanes = static_cast<std::int32_t>(chunk.lanes);
  const auto offset = static_cast<std::int32_t>(chunk.first_lane);
  if (!is_float(type)) {
    return with_unsigned(size_of(type), [&]<class T>(T) {
      for (std::int32_t i = 0; i < lanes; ++i) {
        const auto value = static_cast<T>(first + offset + i);
        std::memcpy(static_cast<T*>(chunk.result) + i, &value, sizeof(T));
      }
    });
  }
  const bool half = type == DataType::f16;
  const float start = half ? half_to_float(first) : float_from_bits(first);
  auto* const floats = reinterpret_cast<float*>(scratch(0, 4 * lanes));
  for (std::int32_t i = 0; i < lanes; ++i) floats[i] = start + static_cast<float>(offset + i);
  find_lanes(half ? Opcode::cast : Opcode::move, type, DataType::f32)(chunk.result, floats, nullptr,
                                                                      nullptr, lanes, mode);
}

// In counter mode, the mask of Copy gives the number of elements in each repeat, which may be more
// than eight data blocks.
void copy_rows(Operation& op, const abi::Extent& extent, const abi::Operand& dst,
               const abi::Operand& src) {
  const DataType type = dst.ref.type;
  const int bits = 8 * size_of(type);
  const Repeats row = resolve(op, extent, 8 * kVectorBytes / bits);
  const std::int64_t rows = narrow_repeats(op, extent.repeats);
  const Repeats none = Repeats::first(0, row.lanes);
  op.on(Pipe::vector);
  const auto row_of = [&](const char* role, const abi::Operand& operand, std::int64_t index) {
    const std::int64_t stride = Stream::of(op, role, operand, extent, row, bits).repeat_stride();
    const std::int64_t block = kBlockBytes * static_cast<std::uint16_t>(operand.strides.block);
    return Stream(role, operand.ref.advanced(index * stride), bits, rows > 0 ? row : none)
        .strided(block, kBlocksPerVector * block);
  };
  VectorOp record;
  for (std::int64_t index = 0; index < std::max<std::int64_t>(rows, 1); ++index) {
    Stream result = row_of("dst", dst, index);
    Stream source = row_of("src", src, index);
    const LaneJob job{result, {&source, 1}};
    run(op, job, computing(find_lanes(Opcode::move, type, type), {}));
    if (index == 0) record = record_of(job, Opcode::move, type, type);
  }
  record.repeats *= rows;
  op.issue(record);
}

}  // namespace

void run_broadcast_blocks(Operation& op, const abi::Operand& dst, const abi::LocalRef& src,
                          std::int64_t blocks) {
  const int size = size_of(src.type);
  const int block_lanes = kBlockBytes / size;
  const Repeats repeats = Repeats::first(blocks * block_lanes, kVectorBytes / size);
  const Repeats elements = Repeats::first(blocks, kBlocksPerVector);
  op.on(Pipe::vector);
  Stream source("src", src, 8 * size, elements);
  Stream result = Stream::of(op, "dst", dst, {abi::Extent::Form::repeat}, repeats, 8 * size);
  source.read(op);
  result.write(op);
  result.dense() ? check_apart(op, "dst", result.hull(), "src", source.hull())
                 : expect_apart(op, result, "src", source.hull());
  const auto for_each_block = [&](auto&& visit) {
    for (std::int64_t i = 0; i < blocks; ++i) visit(i / kBlocksPerVector, i % kBlocksPerVector);
  };
  op.flow([&](Flow& flow) {
    for_each_block([&](std::int64_t repeat, int block) {
      flow.compute(result.range(repeat, block * block_lanes, block_lanes),
                   {source.range(repeat, block)});
    });
  });
  with_unsigned(size, [&]<class T>(T) {
    for_each_block([&](std::int64_t repeat, int block) {
      std::array<T, kBlockBytes / sizeof(T)> copies;
      copies.fill(load_as<T>(source.at(repeat, block)));
      std::memcpy(result.at(repeat, block * block_lanes), copies.data(), kBlockBytes);
    });
  });
  op.issue(record_of({result, {&source, 1}}, Opcode::broadcast_block, src.type, src.type));
}

}  // namespace vector

void abi::create_index(const Call& call, const Extent& extent, const Operand& dst,
                       std::uint64_t first) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = dst.ref.type;
    require_type(op, call.id, type);
    require_form(op, extent, type);
    const Repeats repeats = resolve(op, extent, lanes_of(type));
    op.on(Pipe::vector);
    Stream result = Stream::of(op, "dst", dst, extent, repeats);
    const auto compute = [&](const Chunk& chunk) {
      count_from(first, type, arithmetic_mode(op), chunk);
    };
    const LaneJob job{result, {}};
    run(op, job, std::cref(compute));
    op.issue(record_of(job, Opcode::arange, type, type));
  });
}

void abi::broadcast_blocks(const Call& call, const Operand& dst, const LocalRef& src,
                           std::int64_t repeats) {
  perform(call.name, call.site, [&](Operation& op) {
    vector::require_type(op, call.id, src.type);
    vector::run_broadcast_blocks(op, dst, src,
                                 kBlocksPerVector * vector::narrow_repeats(op, repeats));
  });
}

void abi::copy_lanes(const Call& call, const Extent& extent, const Operand& dst,
                     const Operand& src) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    require_type(op, call.id, dst.ref.type);
    if (extent.form == Extent::Form::count) {
      op.require(Arch::dav_3510, "Copy with a count");
    } else if (registers(op).counter_mode) {
      return copy_rows(op, extent, dst, src);
    }
    run_elementwise(op, call.id, extent, dst, src);
  });
}

}  // namespace ascsim
