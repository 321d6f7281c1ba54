// ReduceSum, ReduceMax and ReduceMin, which are short sequences on the device, and the registers
// that reductions leave their result in.
#include <fmt/core.h>

#include <utility>

#include "sim/calls/vector/reduce.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/reduce.h"

namespace ascsim {
namespace vector {
namespace {

// Far more than UB holds. With a repeat stride of 0, nothing else would bound the work.
constexpr std::int64_t kMostRepeats = 1 << 18;

enum class SumOrder : std::uint8_t {
  sequence,      // a tree within each repeat, then the repeats one after another
  tree,          // a tree throughout
  lane_by_lane,  // the repeats are added first, then a tree
};

SumOrder sum_order(const Operation& op, const abi::Extent& extent, const Repeats& repeats,
                   DataType type) {
  const bool count_form = extent.form == abi::Extent::Form::count;
  if (op.arch() == Arch::dav_2201) return count_form ? SumOrder::sequence : SumOrder::tree;
  const std::int64_t bytes = repeats.span() * size_of(type);
  const bool counted = count_form || registers(op).counter_mode;
  return size_of(type) == 8 || (counted && bytes >= kVectorBytes && bytes <= 4 * kVectorBytes)
             ? SumOrder::lane_by_lane
             : SumOrder::tree;
}

std::uint64_t sum_of(const PaddedLanes& padded, const Repeats& repeats, DataType type,
                     SumOrder order, const LaneMode& mode) {
  const int size = size_of(type);
  const LaneFunction add = find_lanes(Opcode::add, type, type);
  std::byte* const sums = scratch(1, repeats.count * size + kVectorBytes);
  std::int64_t count = repeats.count;
  if (order == SumOrder::lane_by_lane) {
    std::memcpy(sums, padded.data(), kVectorBytes);
    for (std::int64_t repeat = 1; repeat < count; ++repeat) {
      add(sums, sums, padded.data() + repeat * kVectorBytes, nullptr, repeats.lanes, mode);
    }
    count = repeats.lanes;
  } else {
    reduce_groups(Opcode::add, type, sums, padded.data(), count, repeats.lanes, mode);
  }
  if (order == SumOrder::sequence) {
    for (std::int64_t i = 1; i < count; ++i) add(sums, sums, sums + i * size, nullptr, 1, mode);
    count = 1;
  }
  for (; count > 1; count = ceil_div(count, repeats.lanes)) {
    std::memset(sums + count * size, 0, kVectorBytes);
    reduce_groups(Opcode::add, type, sums, sums, ceil_div(count, repeats.lanes), repeats.lanes,
                  mode);
  }
  std::uint64_t sum = 0;
  std::memcpy(&sum, sums, size);
  return sum;
}

// A long reduction has several levels, and each level reduces the `slot` lanes that the previous
// level left for each repeat. This issues all levels except the last, and returns the record of the
// last.
VectorOp issue_levels(Operation& op, VectorOp level, int lanes, int slot,
                      const abi::LocalRef& between) {
  const VectorOperand partials{.address = static_cast<std::uint32_t>(between.address),
                               .blocks = kBlocksPerVector};
  while (level.repeats > 1) {
    level.result = {partials.address, 1, 0, 1};
    op.issue(level);
    op.issue(Barrier{});
    level.repeats = ceil_div(level.repeats * slot, lanes);
    level.sources[0] = partials;
  }
  return level;
}

// To find the index, the 2201 keeps every level's values and indices, each level in whole blocks.
std::int64_t indexed_scratch_bytes(const Repeats& repeats, int size) {
  std::int64_t bytes = 0;
  for (std::int64_t count = repeats.count; count > 1; count = ceil_div(2 * count, repeats.lanes)) {
    bytes += round_up(2 * count * size, kBlockBytes);
  }
  return bytes + (bytes > 0 ? kBlockBytes : 0);
}

abi::Reduced read_register(const char* call, DataType type, Site site, bool extreme) {
  return perform(call, site, [&](Operation& op) {
    if (extreme) op.require(Arch::dav_2201);
    const ReducedRegister& held = extreme ? registers(op).extreme : registers(op).sum;
    if (held.type != type) {
      op.stop(
          FindingKind::invalid_argument,
          fmt::format("{} asks for {}, but no {} of that type came just before it", call,
                      name_of(type), extreme ? "maximum or minimum" : "ReduceSum with a count"));
    }
    if (!held.written) {
      op.report(FindingKind::uninitialized, [&] {
        return fmt::format("{} reads the result of a reduction over never-written data", call);
      });
    }
    if (held.caveat != nullptr) op.warn(FindingKind::invalid_argument, held.caveat);
    await_vector(op);
    op.issue_scalar();
    return held.reduced;
  });
}

}  // namespace
}  // namespace vector

void abi::reduce_all(const Call& call, const Extent& extent, const LocalRef& dst,
                     const Operand& src, const LocalRef& scratch_tensor, bool with_index) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = src.ref.type;
    require_type(op, call.id, type);
    require_form(op, extent, type);
    const int size = size_of(type);
    const bool sums = call.id == VectorCall::ReduceSum;
    const Repeats repeats = resolve(op, extent, lanes_of(type), 32);
    op.in_range("repeatTime", repeats.count, 0, kMostRepeats);
    const SumOrder order = sum_order(op, extent, repeats, type);
    const int partial_lanes = sums ? 1 : 2;  // a maximum comes with its index
    const bool has_levels = !sums || order == SumOrder::tree;
    const bool uses_scratch = has_levels && op.arch() == Arch::dav_2201;

    op.on(Pipe::vector);
    Stream source = Stream::of(op, "src", src, extent, repeats);
    source.read(op);
    VectorOp record{row_of(call.id).opcode, type, type, repeats.count_form,
                    static_cast<std::uint32_t>(repeats.count)};
    record.sources[0] = source.record();
    if (has_levels) {
      record = issue_levels(op, record, repeats.lanes, partial_lanes,
                            uses_scratch ? scratch_tensor : src.ref);
    }

    // The results are declared with the last level, which is what a later read must wait for.
    const std::int64_t slot = with_index ? 2 * size : size;
    const Range result{dst.address, dst.address + (repeats.count > 0 ? slot : 0)};
    const Range partials{
        scratch_tensor.address,
        scratch_tensor.address + (uses_scratch ? repeats.count * partial_lanes * size : 0)};
    std::byte* const clobbered =
        uses_scratch ? op.write("sharedTmpBuffer", scratch_tensor, {.bytes = partials.size()})
                     : nullptr;
    if (uses_scratch && with_index) {
      expect_room(op, "sharedTmpBuffer", scratch_tensor, partials.size(),
                  indexed_scratch_bytes(repeats, size));
    }
    std::byte* const out = op.write("dst", dst, {.bytes = result.size()}, slot);
    ReducedRegister reduced{.type = type};
    op.flow(
        [&](Flow& flow) {
          flow.uninit(partials & Range{0, result.begin});
          flow.uninit(partials & Range{result.end, INT64_MAX});
          if (flow.can_skip(source.hull())) return;
          repeats.for_each_run(repeats.lanes, [&](std::int64_t repeat, int lane, int count) {
            const Range from = source.range(repeat, lane, count);
            reduced.written = reduced.written && flow.written(from);
            flow.compute(result, {from});
          });
        },
        uses_scratch);

    if (repeats.count > 0) {
      const Opcode combine = sums                               ? Opcode::add
                             : call.id == VectorCall::ReduceMax ? Opcode::max
                                                                : Opcode::min;
      const PaddedLanes padded(source, combine, type);
      if (sums) {
        reduced.reduced.value = sum_of(padded, repeats, type, order, arithmetic_mode(op));
        if (extent.form == Extent::Form::count) registers(op).sum = reduced;
      } else {
        std::byte* const by_repeat = scratch(1, repeats.count * size);
        reduce_groups(combine, type, by_repeat, padded.data(), repeats.count, repeats.lanes,
                      arithmetic_mode(op));
        reduced.reduced = padded.overall_extreme(by_repeat);
        if (with_index && size == 2) op.in_range("the index", reduced.reduced.index, 0, UINT16_MAX);
        if (with_index && repeats.count > 1) {
          reduced.caveat =
              "gives an index into the partial results after a reduction of several repeats; read "
              "the index from its dst";
        }
        registers(op).extreme = reduced;
      }
      if (uses_scratch) std::memset(clobbered, kUninitByte, partials.size());
      std::memcpy(out, &reduced.reduced.value, size);
      if (with_index) std::memcpy(out + size, &reduced.reduced.index, size);
    }
    record.result = {static_cast<std::uint32_t>(dst.address), 1, 0, 1};
    op.issue(record);
    if (sums && order == SumOrder::sequence) op.issue_scalar(ScalarCall::Job::store_sum);
  });
}

abi::Reduced abi::last_sum(const char* call, DataType type, Site site) {
  return vector::read_register(call, type, site, false);
}

abi::Reduced abi::last_extreme(const char* call, DataType type, Site site) {
  return vector::read_register(call, type, site, true);
}

}  // namespace ascsim
