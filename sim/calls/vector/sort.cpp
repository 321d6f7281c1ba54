#include "sim/calls/vector/sort.h"

#include <fmt/core.h>

#include <bit>

#include "sim/abi/bare_vector.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/stream.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/sort.h"

namespace ascsim {
namespace vector {
namespace {

constexpr int kIndexAt = 4;  // in a record
constexpr const char* kListRoles[] = {"src1", "src2", "src3", "src4"};

VectorOperand record_operand(const abi::LocalRef& ref, std::uint8_t blocks) {
  return {static_cast<std::uint32_t>(ref.address), 1, blocks, blocks};
}

// How many picks come before one of the first `lists` lists has run out.
std::size_t until_exhausted(const abi::Merge& merge, std::span<const MergePick> picks) {
  const int lists = std::popcount(static_cast<unsigned>(merge.valid_bits));
  if (std::find(merge.lengths, merge.lengths + lists, 0) != merge.lengths + lists) return 0;
  const auto is_last = [&](MergePick pick) {
    return pick.position + 1 == merge.lengths[pick.list];
  };
  return std::ranges::find_if(picks, is_last) - picks.begin() + 1;
}

// Once an uninitialised score is at the head of a list, all later results count as uninitialised,
// because their order depends on it.
void flow_merge(Flow& flow, const abi::Merge& merge, std::int64_t shift, std::int64_t to,
                std::span<const MergePick> picks) {
  const int size = size_of(merge.lists[0].type);
  const Range all = bytes_from(to, std::ssize(picks) * kRecordBytes);
  const auto record_at = [&](int list, std::int64_t position) {
    return merge.lists[list].address + shift + position * kRecordBytes;
  };
  const auto spoils_rest = [&](int list, std::int64_t position) {
    const Range score = bytes_from(record_at(list, position), size);
    if (position >= merge.lengths[list] || flow.written(score)) return false;
    flow.compute({to, all.end}, {score});
    return true;
  };
  for (int list = 0; list < kMergeLists; ++list) {
    if (spoils_rest(list, 0)) return;
  }
  for (const MergePick pick : picks) {
    flow.copy(to, record_at(pick.list, pick.position), kRecordBytes);
    to += kRecordBytes;
    if (spoils_rest(pick.list, pick.position + 1)) return;
  }
}

bool can_repeat(const abi::Merge& merge) {
  bool can = merge.valid_bits == 0b1111 && !merge.suspends;
  for (int list = 1; list < kMergeLists; ++list) {
    can = can && merge.lengths[list] == merge.lengths[0] &&
          merge.lists[list].address ==
              merge.lists[0].address + list * merge.lengths[0] * kRecordBytes;
  }
  return can;
}

// Each operand of Sort32 is aligned to the size of its own part of a repeat.
void expect_whole_groups(const Operation& op, const char* role, const abi::LocalRef& ref,
                         std::int64_t element_bytes) {
  const std::int64_t alignment = kSortGroup * element_bytes;
  if (ref.address % alignment == 0 || ref.address % kBlockBytes != 0) return;
  const auto message = [&] {
    return fmt::format("{}: {} starts at byte {} of UB, and must be aligned to {} bytes", op.call,
                       role, ref.address, alignment);
  };
  op.report(FindingKind::misaligned, message, {}, Severity::warning);
}

}  // namespace

void run_sort32(Operation& op, const abi::LocalRef& dst, const abi::LocalRef& scores,
                const abi::LocalRef& indices, std::int64_t groups) {
  const int size = size_of(scores.type);
  const std::int64_t count = groups * kSortGroup;
  op.on(Pipe::vector);
  const std::byte* const score_data = op.read("src0", scores, {.bytes = count * size});
  const std::byte* const index_data = op.read("src1", indices, {.bytes = count * 4});
  std::byte* const out = op.write("dst", dst, {.bytes = count * kRecordBytes});
  const Range records = bytes_from(dst.address, count * kRecordBytes);
  check_apart(op, "dst", records, "src0", bytes_from(scores.address, count * size));
  check_apart(op, "dst", records, "src1", bytes_from(indices.address, count * 4));

  auto* const places = reinterpret_cast<std::uint32_t*>(scratch(0, count * 4));
  rank_groups(scores.type, score_data, groups, places);
  const auto offset_of = [&](std::int64_t i) {
    return ((i & -kSortGroup) + places[i]) * kRecordBytes;
  };
  op.flow([&](Flow& flow) {
    for (std::int64_t first = 0; first < count; first += kSortGroup) {
      flow.compute(bytes_from(dst.address + first * kRecordBytes, kSortGroup * kRecordBytes),
                   {bytes_from(scores.address + first * size, kSortGroup * size)});
    }
    for (std::int64_t i = 0; i < count; ++i) {
      flow.copy(dst.address + offset_of(i) + kIndexAt, indices.address + 4 * i, 4);
    }
  });
  for (std::int64_t i = 0; i < count; ++i) {
    const std::uint32_t record[] = {size == 2 ? load_as<std::uint16_t>(score_data + 2 * i)
                                              : load_as<std::uint32_t>(score_data + 4 * i),
                                    load_as<std::uint32_t>(index_data + 4 * i)};
    std::memcpy(out + offset_of(i), record, kRecordBytes);
  }
  op.issue(VectorOp{Opcode::sort32,
                    scores.type,
                    scores.type,
                    false,
                    static_cast<std::uint32_t>(groups),
                    static_cast<std::uint32_t>(count),
                    0,
                    record_operand(dst, 8),
                    {record_operand(scores, size), record_operand(indices, 4)}});
}

void run_merge(Operation& op, const abi::LocalRef& dst, const abi::Merge& merge) {
  std::int64_t length = 0;
  for (const std::int64_t list_length : merge.lengths) length += list_length;
  const std::int64_t stride = length * kRecordBytes;

  op.on(Pipe::vector);
  std::array<RecordList, kMergeLists> lists;
  Range hulls[kMergeLists];
  for (int list = 0; list < kMergeLists; ++list) {
    if (merge.lengths[list] == 0) continue;
    Footprint footprint{.bytes = merge.lengths[list] * kRecordBytes,
                        .outer = {merge.repeats, stride}};
    lists[list] = {op.read(kListRoles[list], merge.lists[list], footprint, kRecordBytes),
                   static_cast<std::size_t>(merge.lengths[list])};
    footprint.address = merge.lists[list].address;
    hulls[list] = footprint.hull();
  }
  auto* const picks =
      reinterpret_cast<MergePick*>(scratch(0, merge.repeats * length * sizeof(MergePick)));
  const auto lists_of = [&](std::int64_t repeat) {
    std::array<RecordList, kMergeLists> shifted = lists;
    for (RecordList& list : shifted) list.records += list.length > 0 ? repeat * stride : 0;
    return shifted;
  };
  for (std::int64_t repeat = 0; repeat < merge.repeats; ++repeat) {
    merge_lists(dst.type, lists_of(repeat),
                {picks + repeat * length, static_cast<std::size_t>(length)});
  }
  if (merge.suspends && merge.repeats > 0) {
    length = static_cast<std::int64_t>(
        until_exhausted(merge, {picks, static_cast<std::size_t>(length)}));
    abi::MergeCounts& counts = registers(op).merge_counts.emplace();
    for (std::int64_t i = 0; i < length; ++i) ++counts.taken[picks[i].list];
  }

  const std::int64_t total = merge.repeats * length;
  std::byte* out = op.write("dst", dst, {.bytes = total * kRecordBytes});
  for (int list = 0; list < kMergeLists; ++list) {
    check_apart(op, "dst", bytes_from(dst.address, total * kRecordBytes), kListRoles[list],
                hulls[list]);
  }
  const auto picks_of = [&](std::int64_t repeat) {
    return std::span<const MergePick>(picks + repeat * length, length);
  };
  op.flow([&](Flow& flow) {
    for (std::int64_t repeat = 0; repeat < merge.repeats; ++repeat) {
      flow_merge(flow, merge, repeat * stride, dst.address + repeat * stride, picks_of(repeat));
    }
  });
  for (std::int64_t repeat = 0; repeat < merge.repeats; ++repeat) {
    const std::array<RecordList, kMergeLists> sources = lists_of(repeat);
    for (const MergePick pick : picks_of(repeat)) {
      std::memmove(out, sources[pick.list].records + pick.position * kRecordBytes, kRecordBytes);
      out += kRecordBytes;
    }
  }
  op.issue(VectorOp{Opcode::merge_sort,
                    dst.type,
                    dst.type,
                    false,
                    static_cast<std::uint32_t>(merge.repeats),
                    static_cast<std::uint32_t>(total),
                    0,
                    record_operand(dst, 1),
                    {record_operand(merge.lists[0], 1)}});
}

}  // namespace vector

void abi::sort32(const Call& call, const LocalRef& dst, const LocalRef& scores,
                 const LocalRef& indices, std::int64_t repeats) {
  perform(call.name, call.site, [&](Operation& op) {
    vector::require_type(op, call.id, scores.type);
    vector::expect_whole_groups(op, "dst", dst, kRecordBytes);
    vector::expect_whole_groups(op, "src0", scores, size_of(scores.type));
    vector::expect_whole_groups(op, "src1", indices, size_of(DataType::u32));
    vector::run_sort32(op, dst, scores, indices, vector::narrow_repeats(op, repeats));
  });
}

void abi::sort32_at_blocks(const Call& call, const LocalRef& dst, const LocalRef& scores,
                           const LocalRef& indices, std::int64_t repeats) {
  perform(call.name, call.site, [&](Operation& op) {
    vector::require_type(op, call.id, scores.type);
    vector::run_sort32(op, dst, scores, indices, vector::narrow_repeats(op, repeats));
  });
}

void abi::merge_sort(const Call& call, const LocalRef& dst, const Merge& given) {
  perform(call.name, call.site, [&](Operation& op) {
    vector::require_type(op, call.id, dst.type);
    Merge merge = given;
    if (merge.valid_bits != 0b11 && merge.valid_bits != 0b111 && merge.valid_bits != 0b1111) {
      op.stop(FindingKind::invalid_argument,
              fmt::format("{}: validBit is {}, and must be 3, 7 or 15", op.call, merge.valid_bits));
    }
    for (int list = 0; list < kMergeLists; ++list) {
      if ((merge.valid_bits >> list & 1) == 0) merge.lengths[list] = 0;
      op.in_range("the length of a list", merge.lengths[list], 0, kMaxMergeLength);
    }
    merge.repeats = vector::narrow_repeats(op, merge.repeats);
    if (merge.repeats > 1 && !vector::can_repeat(merge)) {
      merge.repeats = 1;
      op.warn(FindingKind::invalid_argument,
              "merges once: repeatTimes takes effect only with four adjacent lists of one "
              "length, and without ifExhaustedSuspension");
    }
    vector::run_merge(op, dst, merge);
  });
}

abi::MergeCounts abi::last_merge_counts(const char* call, Site site) {
  return perform(call, site, [](Operation& op) {
    vector::await_vector(op);
    op.issue_scalar();
    const std::optional<MergeCounts>& counts = vector::registers(op).merge_counts;
    if (!counts)
      op.warn(FindingKind::invalid_argument,
              "needs a MrgSort with ifExhaustedSuspension before it");
    return counts.value_or(MergeCounts{});
  });
}

}  // namespace ascsim
