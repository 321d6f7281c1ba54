// The reductions of each pair, each block and each repeat.
#include "sim/calls/vector/reduce.h"

#include <fmt/core.h>

#include "sim/calls/vector/lane_job.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/reduce.h"

namespace ascsim {
namespace vector {
namespace {

using abi::IndexOrder;
using abi::Reduction;
using abi::VectorCall;

// The groups of `width` lanes that give a result. The 2201 skips those without an active lane.
Repeats result_repeats(const Repeats& source, int width, Arch arch) {
  const int groups = source.lanes / width;
  Repeats results = Repeats::first(source.count * groups, groups);
  if (arch == Arch::dav_2201 && source.consecutive()) {
    results = Repeats::first(ceil_div(source.span(), width), groups);
  } else if (arch == Arch::dav_2201) {
    ByteMask active{};
    for (int group = 0; group < groups; ++group) {
      active.set(group, source.mask.find(true, group * width) < (group + 1) * width);
    }
    results = Repeats::masked(active, source.count, groups);
  }
  return results;
}

// Turns each repeat's value into the slot that `order` asks for. An index is integer bits.
void add_indices(std::byte* slots, const std::byte* values, const PaddedLanes& lanes,
                 std::int64_t repeats, int size, IndexOrder order) {
  for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
    const std::int64_t index = lanes.first_extreme(repeat);
    if (order == IndexOrder::only_index) {
      std::memcpy(slots + 4 * repeat, &index, 4);
      continue;
    }
    std::byte* const slot = slots + 2 * size * repeat;
    const bool value_first = order == IndexOrder::value_index;
    std::memcpy(slot + (value_first ? 0 : size), values + size * repeat, size);
    std::memcpy(slot + (value_first ? size : 0), &index, size);
  }
}

Opcode reduction_opcode(VectorCall id, Reduction reduction) {
  static_assert(static_cast<int>(Opcode::min_vector) - static_cast<int>(Opcode::sum_vector) == 2 &&
                static_cast<int>(Opcode::min_block) - static_cast<int>(Opcode::sum_block) == 2);
  return static_cast<Opcode>(static_cast<int>(row_of(id).opcode) + static_cast<int>(reduction));
}

}  // namespace

PaddedLanes::PaddedLanes(const Stream& source, Opcode combine, DataType type)
    : repeats_(source.repeats()), combine_(combine), type_(type), data_(source.data()) {
  if (source.dense() && repeats_.last_lanes == repeats_.lanes) return;
  std::byte* const padded = scratch(0, repeats_.count * kVectorBytes);
  data_ = padded;
  source.load(padded, 0, repeats_.count);
  const std::int64_t lanes = repeats_.count * repeats_.lanes;
  with_unsigned(size_of(type), [&]<class T>(T) {
    T* const values = reinterpret_cast<T*>(padded);
    const auto identity = static_cast<T>(reduction_identity(combine, type));
    if (repeats_.consecutive())
      return std::fill(values + repeats_.span(), values + lanes, identity);
    for (int lane = 0; lane < repeats_.lanes; ++lane) {
      active_[lane] = repeats_.mask.test(lane) ? 1 : 0;
      for (std::int64_t i = lane; active_[lane] == 0 && i < lanes; i += repeats_.lanes) {
        values[i] = identity;
      }
    }
  });
}

std::int64_t PaddedLanes::first_extreme(std::int64_t repeat) const {
  return static_cast<std::int64_t>(
      ascsim::first_extreme(combine_, type_, data_ + repeat * kVectorBytes, repeats_.lanes,
                            repeats_.consecutive() ? nullptr : active_));
}

abi::Reduced PaddedLanes::overall_extreme(const std::byte* by_repeat) const {
  const auto repeat =
      static_cast<std::int64_t>(ascsim::first_extreme(combine_, type_, by_repeat, repeats_.count));
  abi::Reduced reduced{
      .index = static_cast<std::uint64_t>(repeat * repeats_.lanes + first_extreme(repeat))};
  std::memcpy(&reduced.value, by_repeat + repeat * size_of(type_), size_of(type_));
  return reduced;
}

void run_reduce_each(Operation& op, VectorCall id, Reduction reduction, const abi::Extent& extent,
                     const abi::LocalRef& dst, std::int64_t dst_stride, const abi::Operand& src,
                     IndexOrder order) {
  const DataType type = src.ref.type;
  const int size = size_of(dst.type);
  const Repeats repeats = resolve(op, extent, lanes_of(type));
  const int width = id == VectorCall::ReducePairElem    ? 2
                    : id == VectorCall::ReduceDataBlock ? kBlockBytes / size
                                                        : repeats.lanes;
  const Repeats results = result_repeats(repeats, width, op.arch());
  if (reduction == Reduction::sum) order = IndexOrder::only_value;
  const int slot = order == IndexOrder::only_value   ? size
                   : order == IndexOrder::only_index ? 4
                                                     : 2 * size;

  op.on(Pipe::vector);
  Stream source = Stream::of(op, "src", src, extent, repeats);
  Stream result("dst", dst, 8 * slot, results);
  result.strided(kBlockBytes,
                 result.repeat_bytes() * op.narrow<std::uint16_t>("dstRepStride", dst_stride));
  source.read(op);
  result.write(op, std::min(result.repeat_bytes(), kBlockBytes));
  check_overlap(op, result, source);
  bool written = true;
  op.flow([&](Flow& flow) {
    repeats.for_each_run(std::min<int>(width, kBlockBytes / size_of(type)),
                         [&](std::int64_t repeat, int lane, int count) {
                           const Range from = source.range(repeat, lane, count);
                           if (flow.can_skip(from)) return;
                           written = written && flow.written(from);
                           flow.compute(result.range(repeat, lane / width), {from});
                         });
  });

  const Opcode combine = combining(reduction);
  const PaddedLanes lanes(source, combine, type);
  const std::int64_t lane_count = repeats.count * repeats.lanes;
  std::byte* values = scratch(1, lane_count * size);
  const std::byte* widened = lanes.data();
  if (dst.type != type) {
    find_lanes(Opcode::cast, dst.type, type)(values, widened, nullptr, nullptr, lane_count, {});
    widened = values;
  }
  reduce_groups(combine, dst.type, values, widened, lane_count / width, width, arithmetic_mode(op));
  if (id == VectorCall::ReduceRepeat && reduction != Reduction::sum && repeats.count > 0) {
    const char* const caveat = !repeats.count_form && registers(op).counter_mode
                                   ? "is undefined after a reduction in counter mode"
                               : !source.packed()
                                   ? "is undefined after a reduction whose strides leave gaps"
                                   : nullptr;
    registers(op).extreme = {lanes.overall_extreme(values), type, written, caveat};
  }
  if (order != IndexOrder::only_value) {
    std::byte* const slots = scratch(2, repeats.count * slot);
    add_indices(slots, values, lanes, repeats.count, size, order);
    values = slots;
  }
  result.store(values, 0, results.count);
  op.issue(record_of({result, {&source, 1}}, reduction_opcode(id, reduction), dst.type, type));
}

}  // namespace vector

void abi::reduce_each(const Call& call, Reduction reduction, const Extent& extent,
                      const LocalRef& dst, std::int64_t dst_stride, const Operand& src,
                      IndexOrder order) {
  perform(call.name, call.site, [&](Operation& op) {
    const DataType type = src.ref.type;
    vector::require_types(op, call.id, dst.type, type);
    op.in_range("order", static_cast<int>(order), 0, static_cast<int>(IndexOrder::only_index));
    const bool sums = reduction == Reduction::sum;
    if (call.id == VectorCall::ReducePairElem && !sums) {
      op.stop(FindingKind::unsupported, fmt::format("{} takes only ReduceType::SUM", op.call));
    }
    if ((dst.type != type) != (sums && size_of(type) == 2 && !is_float(type))) {
      op.stop(FindingKind::unsupported,
              fmt::format("{} sums 16-bit integers into 32 bits, and otherwise keeps the type",
                          op.call));
    }
    vector::run_reduce_each(op, call.id, reduction, extent, dst, dst_stride, src, order);
  });
}

}  // namespace ascsim
