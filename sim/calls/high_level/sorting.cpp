// Sort, Concat and Extract.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "sim/calls/high_level/sequence.h"
#include "sim/calls/vector/gather_mask.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/sort.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/convert.h"
#include "sim/isa/sort.h"

namespace ascsim {
namespace vector {
namespace {

int merge_passes(std::int64_t count) {
  int passes = 0;
  for (std::int64_t run = kSortGroup; run < count; run *= kMergeLists) ++passes;
  return passes;
}

// Merges each four runs of `run` records into one.
void merge_pass(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from,
                std::int64_t count, std::int64_t run) {
  const auto merge = [&](std::int64_t first, std::int64_t repeats) {
    abi::Merge lists{};
    lists.repeats = repeats;
    for (int list = 0; list < kMergeLists; ++list) {
      lists.lists[list] = from.advanced((first + list * run) * kRecordBytes);
      lists.lengths[list] = std::clamp<std::int64_t>(count - first - list * run, 0, run);
    }
    run_merge(op, to.advanced(first * kRecordBytes), lists);
  };
  const std::int64_t rest = count % (kMergeLists * run);
  if (rest < count) merge(0, count / (kMergeLists * run));
  if (rest > 0) merge(count - rest, 1);
}

// Orders as the element does, with NaN above all and zeros of either sign equal.
std::uint64_t ascending_key(const std::byte* element, DataType type) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  std::uint64_t bits = 0;
  std::memcpy(&bits, element, size_of(type));
  if (TypeSet(DataType::u8, DataType::u16, DataType::u32, DataType::u64).contains(type))
    return bits;
  if (!is_float(type)) return convert(bits, type, DataType::i64, {}) ^ kSign;
  bits = convert(bits, type, DataType::f64, {});
  return bits >= kSign ? kSign - (bits - kSign) : kSign + bits;
}

void check_value_sort(const Operation& op, const abi::ValueSort& sort) {
  using enum DataType;
  op.require(Arch::dav_3510, "Sort with a SortConfig");
  op.in_range("calCount", sort.count, 0, INT32_MAX);
  const TypeSet values = sort.merges ? TypeSet(f16, f32) : row_of(abi::VectorCall::Max).on_3510;
  const TypeSet indices = sort.merges ? TypeSet(u32) : TypeSet(i32, u32, i64, u64);
  const DataType index_type = sort.dst_indices != nullptr ? sort.dst_indices->type : u32;
  if (!values.contains(sort.src.type) || !indices.contains(index_type)) {
    op.stop(FindingKind::unsupported,
            fmt::format("this algorithm of Sort does not take {} with indices of {}",
                        name_of(sort.src.type), name_of(index_type)));
  }
  if (sort.merges && sort.count % kSortGroup != 0) {
    op.stop(FindingKind::invalid_argument, "Sort with MERGE_SORT takes a multiple of 32 elements");
  }
  if (sort.merges) {
    expect_room(op, "dst", sort.dst, sort.count * size_of(sort.src.type),
                sort.count * kRecordBytes);
  }
}

// dst[i] = src[order[i]], or order[i] itself without a source. Both have been declared.
void permute(Operation& op, const abi::LocalRef& dst, const abi::LocalRef* src,
             const std::vector<std::int64_t>& order) {
  std::byte* const ub = op.core.ub().data();
  const int size = size_of(dst.type);
  std::byte* to = ub + dst.address;
  for (const std::int64_t& from : order) {
    const void* element =
        src != nullptr ? static_cast<const void*>(ub + src->address + from * size) : &from;
    std::memmove(std::exchange(to, to + size), element, size);
  }
}

}  // namespace
}  // namespace vector

void abi::sort_records(const Call& call, const LocalRef& dst, const LocalRef& scores,
                       const LocalRef& indices, const LocalRef& scratch, std::int64_t groups,
                       bool fully) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    Sequence sequence(op, call.id, scores.type);
    const std::int64_t count = narrow_repeats(op, groups) * kSortGroup;
    int passes = fully ? merge_passes(count) : 0;
    // The runs go back and forth between the two, and end in dst.
    const LocalRef buffers[] = {dst, scratch};
    sequence.step();
    run_sort32(op, buffers[passes % 2], scores, indices, count / kSortGroup);
    for (std::int64_t run = kSortGroup; passes > 0; run *= kMergeLists, --passes) {
      sequence.step();
      merge_pass(op, buffers[1 - passes % 2], buffers[passes % 2], count, run);
    }
  });
}

void abi::check_concat(const Call& call, const LocalRef& src, std::int64_t repeats) {
  perform(call.name, call.site, [&](Operation& op) {
    vector::require_type(op, call.id, src.type);
    op.in_range("repeatTime", repeats, 0, INT32_MAX);
    op.issue_scalar();
  });
}

void abi::extract(const Call& call, const LocalRef& values, const LocalRef& indices,
                  const LocalRef& records, std::int64_t groups) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    Sequence sequence(op, call.id, records.type);
    groups = narrow_repeats(op, groups);
    const auto keep = [&](const LocalRef& dst, std::uint64_t pattern) {
      sequence.step();
      run_gather_mask(op, dst,
                      {.src = tensor(retyped(records, dst.type)),
                       .pattern = {.kind = Operand::Kind::scalar, .value = pattern},
                       .repeats = groups});
    };
    keep(values, values.type == DataType::f16 ? kFirstOfFour : kEvenLanes);
    keep(indices, kOddLanes);
  });
}

// The values are computed directly, and the time is that of Sort32, MrgSort and Extract.
void abi::sort_values(const Call& call, const ValueSort& sort) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    check_value_sort(op, sort);
    Sequence sequence(op, call.id, DataType::f32);
    const auto bytes_of = [&](const LocalRef& ref) {
      return bytes_from(ref.address, sort.count * size_of(ref.type));
    };
    const auto footprint = [&](const LocalRef& ref) {
      return Footprint{.bytes = bytes_of(ref).size()};
    };
    const std::byte* const in = op.read("src", sort.src, footprint(sort.src));
    if (sort.src_indices != nullptr)
      op.read("srcIndex", *sort.src_indices, footprint(*sort.src_indices));

    std::vector<std::uint64_t> keys(sort.count);
    for (std::int64_t i = 0; i < sort.count; ++i) {
      const std::uint64_t key = ascending_key(in + i * size_of(sort.src.type), sort.src.type);
      keys[i] = sort.descending ? ~key : key;
    }
    std::vector<std::int64_t> order(sort.count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });

    const LocalRef records = retyped(sort.dst, DataType::f32);
    const std::int64_t groups = ceil_div(sort.count, kSortGroup);
    for (int pass = 0; pass <= merge_passes(sort.count); ++pass) {
      sequence.step();
      sequence.account(pass == 0 ? Opcode::sort32 : Opcode::merge_sort, records, sort.src,
                       pass == 0 ? groups : 1, sort.count);
    }
    sequence.step();
    op.write("dst", sort.dst, footprint(sort.dst));
    check_apart(op, "dst", bytes_of(sort.dst), "src", bytes_of(sort.src));
    if (sort.dst_indices != nullptr)
      op.write("dstIndex", *sort.dst_indices, footprint(*sort.dst_indices));
    op.flow([&](Flow& flow) {
      flow.compute(bytes_of(sort.dst), {bytes_of(sort.src)});
      if (sort.dst_indices == nullptr) return;
      flow.compute(bytes_of(*sort.dst_indices), {bytes_of(sort.src)});
      const int size = size_of(sort.dst_indices->type);
      for (std::int64_t i = 0; sort.src_indices != nullptr && i < sort.count; ++i) {
        flow.copy(sort.dst_indices->address + i * size, sort.src_indices->address + order[i] * size,
                  size);
      }
    });
    permute(op, sort.dst, &sort.src, order);
    if (sort.dst_indices != nullptr) permute(op, *sort.dst_indices, sort.src_indices, order);
    sequence.account(Opcode::gather_pattern, records, sort.src,
                     (sort.dst_indices != nullptr ? 2 : 1) * groups);
  });
}

}  // namespace ascsim
