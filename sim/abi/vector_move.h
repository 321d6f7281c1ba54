// The vector calls that rearrange elements, without their C++ types.
#pragma once

#include "sim/abi/vector.h"

namespace ascsim::abi {

// Gather and Scatter: lane i of `lanes` is at byte base + offsets[i] of `table`.
void move_by_offsets(const Call& call, const Extent& extent, const Operand& lanes,
                     const LocalRef& table, const LocalRef& offsets, std::int64_t base);
void gather_blocks(const Call& call, const Operand& dst, const LocalRef& src,
                   const LocalRef& offsets, std::int64_t repeats);

struct MaskedGather {
  Operand src;
  Operand pattern;  // a tensor of bits, or a scalar that numbers a fixed pattern
  bool counter = false;
  std::int64_t lanes = 0;  // of each repeat, if `counter`
  std::int64_t repeats = 0;
};
// Returns how many elements were kept.
std::uint64_t gather_masked(const Call& call, const LocalRef& dst, const MaskedGather& gather);

// Between two pairs of tensors of `count` elements each. DeInterleave's `src1` may be null, and
// `src0` then has `count` elements in all.
void interleave(const Call& call, const LocalRef& dst0, const LocalRef& dst1, const LocalRef& src0,
                const LocalRef* src1, std::int64_t count);

// Each of `matrices` matrices of `rows` by `columns`, from src to dst.
struct TransposeShape {
  std::int64_t matrices = 1;
  std::int64_t rows = 16;
  std::int64_t columns = 16;
  enum class Channels : std::uint8_t { none, rows, columns } channels = Channels::none;
};
void transpose(const Call& call, const LocalRef& dst, const LocalRef& src, const LocalRef* scratch,
               const TransposeShape& shape);

inline constexpr int kTransposeLists = 16;

// kTransposeLists blocks, as tensors, as addresses, or as a tensor of addresses.
struct BlockList {
  const LocalRef* tensors = nullptr;
  const std::uint64_t* addresses = nullptr;
  const LocalRef* table = nullptr;
  bool high_half = false;
  std::int64_t repeat_stride = 0;
};
void transpose_blocks(const Call& call, DataType type, const BlockList& dst, const BlockList& src,
                      std::int64_t repeats);

// ---- Sorting.

void sort32(const Call& call, const LocalRef& dst, const LocalRef& scores, const LocalRef& indices,
            std::int64_t repeats);

struct Merge {
  LocalRef lists[4];
  std::int64_t lengths[4] = {};
  bool suspends = false;
  std::int64_t valid_bits = 0;
  std::int64_t repeats = 1;
};
void merge_sort(const Call& call, const LocalRef& dst, const Merge& merge);

struct MergeCounts {
  std::uint16_t taken[4] = {};
};
MergeCounts last_merge_counts(const char* call, Site site);

}  // namespace ascsim::abi
