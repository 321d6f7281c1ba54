// TopK: a full sort of each row, as the vendor documents its default algorithm.
#pragma once

#include "sim/abi/vector_high_level.h"
#include "sim/ascendc/library/engine/moves.h"

namespace AscendC {

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };

struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};
inline constexpr TopKConfig defaultTopKConfig{};

}  // namespace AscendC

namespace ascsim::library {

inline constexpr int64_t kSortedAtOnce = 32;

struct TopKJob {
  LocalRef values;
  LocalRef indices;
  LocalRef src;
  const LocalRef* src_indices;  // null makes them count the columns
  Area area;                    // with the padding
  int64_t length;
  int64_t k;
  bool largest;
  bool small;  // the results lie side by side, and each row has indices of its own
};

// Two arrays of 8-byte records, of which the second starts as the scores and the indices, and room
// to align them as Sort32 asks. The small mode holds all rows at once.
constexpr int64_t top_k_bytes(Area area, bool small) {
  const int64_t elements = (small ? area.rows : 1) * area.columns;
  return 16 * elements + kVectorBytes;
}

class TopKSequence {
 public:
  ASCSIM_PLANNING TopKSequence(CallSteps& steps, const TopKJob& job)
      : steps_(steps), job_(job), type_(job.src.type), size_(size_of(type_)) {
    const int64_t rows = job.small ? job.area.rows : 1;
    const int64_t elements = rows * job.area.columns;
    const UbView values{job.values, job.small ? job.k * size_ : whole_blocks(job.k * size_)};
    const UbView indices{job.indices, job.small ? job.k * 4 : whole_blocks(job.k * 4)};
    const UbView src{job.src, job.area.columns * size_};
    steps.reads("src", job.src, job.area.rows * src.pitch);
    steps.writes("dstValue", job.values, job.area.rows * values.pitch);
    steps.writes("dstIndex", job.indices, job.area.rows * indices.pitch);
    const LocalRef space = steps.take(top_k_bytes(job.area, job.small));
    first_ = retyped(space.advanced(-space.address & (kVectorBytes - 1)), type_);
    second_ = first_.advanced(8 * elements);
    for (int64_t row = 0; row < job.area.rows; row += rows) {
      const SortedRows batch{values.from(row).ref, indices.from(row).ref, src.from(row), rows};
      kFloats.contains(type_) ? by_records(batch) : by_values(batch);
    }
  }

 private:
  struct SortedRows {
    LocalRef values;
    LocalRef indices;
    UbView src;
    int64_t rows;
  };

  ASCSIM_PLANNING void by_records(const SortedRows& batch) {
    const int64_t columns = job_.area.columns;
    const int64_t elements = batch.rows * columns;
    const UbView order{retyped(second_, kInt), 4 * columns};
    const UbView scores{second_.advanced(4 * elements), size_ * columns};
    const Area data{batch.rows, job_.length};
    if (job_.length < columns) {
      steps_.fill(scores, size_ == 2 ? 0xfc00 : 0xff800000, {batch.rows, columns});  // -inf
    }
    negate_unless_largest(scores, batch.src, data);
    count_offsets(steps_, order.ref, columns, 1);
    steps_.convert(order.from(1), {order.ref}, {batch.rows - 1, columns});
    if (job_.src_indices != nullptr) steps_.convert(order, {*job_.src_indices, order.pitch}, data);

    steps_.begin();
    const int64_t groups = elements / kSortedAtOnce;
    for (int64_t group = 0; group < groups; group += kMostRepeats) {
      const int64_t first = group * kSortedAtOnce;
      abi::sort32(steps_.basic(VectorCall::Sort32), first_.advanced(8 * first),
                  scores.from(0, first).ref, order.from(0, first).as(DataType::u32).ref,
                  lesser(kMostRepeats, groups - group));
    }
    const UbView records{merge_runs(columns), 8 * columns};
    pack_rows(steps_, batch.values, records, {batch.rows, job_.k * 8 / size_},
              size_ == 2 ? Kept::first_of_four : Kept::even);
    pack_rows(steps_, batch.indices, records.as(kInt), {batch.rows, 2 * job_.k}, Kept::odd);
    negate_unless_largest({batch.values}, {batch.values}, {1, batch.rows * job_.k});
  }

  // Merges four runs at a time, cutting each to k records, and gives where the one run ends up.
  ASCSIM_PLANNING LocalRef merge_runs(int64_t count) {
    LocalRef from = first_;
    LocalRef to = second_;
    for (int64_t run = kSortedAtOnce; run < count; run *= 4) {
      steps_.begin();
      for (int64_t first = 0; first < count; first += 4 * run) {
        abi::Merge merge;
        for (int list = 0; list < 4 && first + list * run < count; ++list) {
          merge.lists[list] = from.advanced(8 * (first + list * run));
          merge.lengths[list] = lesser(job_.k, lesser(run, count - first - list * run));
          merge.valid_bits = 2 * merge.valid_bits + 1;
        }
        const LocalRef merged = to.advanced(8 * first);
        if (merge.valid_bits == 1) {
          steps_.convert({merged}, {merge.lists[0]}, {1, merge.lengths[0] * 8 / size_});
        } else {
          abi::merge_sort(steps_.basic(VectorCall::MrgSort), merged, merge);
        }
      }
      const LocalRef emptied = from;
      from = to;
      to = emptied;
    }
    return from;
  }

  ASCSIM_PLANNING void negate_unless_largest(const UbView& to, const UbView& from, Area area) {
    if (!job_.largest) {
      const uint64_t minus_one = size_ == 2 ? 0xbc00 : 0xbf800000;
      steps_.lanewise(VectorCall::Muls, to, from, scalar_view(type_, minus_one), area);
    } else if (to.ref.address != from.ref.address) {
      steps_.convert(to, from, area);
    }
  }

  // For the types that only the 3510's Sort takes.
  ASCSIM_PLANNING void by_values(const SortedRows& batch) {
    const UbView sorted{first_, size_ * job_.area.columns};
    const UbView order{retyped(second_, kInt), 4 * job_.area.columns};
    for (int64_t row = 0; row < batch.rows; ++row) {
      const LocalRef to = order.from(row).ref;
      const LocalRef from =
          job_.src_indices != nullptr ? job_.src_indices->advanced(row * order.pitch) : LocalRef{};
      steps_.begin();
      abi::sort_values(
          steps_.basic(VectorCall::Sort),
          {sorted.from(row).ref, batch.src.from(row).ref, &to,
           job_.src_indices != nullptr ? &from : nullptr, job_.length, false, job_.largest});
    }
    pack_rows(steps_, batch.values, sorted, {batch.rows, job_.k});
    pack_rows(steps_, batch.indices, order, {batch.rows, job_.k});
  }

  CallSteps& steps_;
  const TopKJob& job_;
  DataType type_;
  int64_t size_;
  LocalRef first_;
  LocalRef second_;
};

}  // namespace ascsim::library
