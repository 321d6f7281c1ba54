// The high-level vector calls, without their C++ types. A null `scratch` stands for the UB that no
// buffer has taken.
#pragma once

#include "sim/abi/vector.h"

namespace ascsim::abi {

// Sigmoid, Floor, Ceil, Round, Rint, Trunc and Frac.
void apply_function(const Call& call, const LocalRef& dst, const LocalRef& src, std::int64_t count);

// Rows of `length` elements, `pitch` elements from start to start.
struct RowShape {
  std::int64_t rows = 0;
  std::int64_t pitch = 0;
  std::int64_t length = 0;
};

void sum_rows(const Call& call, const LocalRef& dst, const LocalRef& src, const LocalRef* scratch,
              const RowShape& shape);
// `sums` and `maxima` may be null; each gets a block for each row.
void softmax(const Call& call, const LocalRef& dst, const LocalRef* sums, const LocalRef* maxima,
             const LocalRef& src, const LocalRef* scratch, const RowShape& shape);
void rms_norm(const Call& call, const LocalRef& dst, const LocalRef& src, const LocalRef& gamma,
              const LocalRef* scratch, float epsilon, const RowShape& shape);

// The scratch space with which Sum, SoftMax or RmsNorm takes all of these rows at once.
std::int64_t scratch_bytes(VectorCall call, const RowShape& shape, int element_bytes);

struct BroadcastShape {
  int rank = 0;
  const std::uint32_t* dst = nullptr;
  const std::uint32_t* src = nullptr;
  int axis = -1;  // the only one that may grow, or -1 for any, as the 3510 allows
};
void broadcast(const Call& call, const LocalRef& dst, const LocalRef& src,
               const BroadcastShape& shape);

void sort_records(const Call& call, const LocalRef& dst, const LocalRef& scores,
                  const LocalRef& indices, const LocalRef& scratch, std::int64_t groups,
                  bool fully);
void check_concat(const Call& call, const LocalRef& src, std::int64_t repeats);
void extract(const Call& call, const LocalRef& values, const LocalRef& indices,
             const LocalRef& records, std::int64_t groups);

// The 3510's Sort of plain values. Without `src_indices`, positions stand for them.
struct ValueSort {
  LocalRef dst;
  LocalRef src;
  const LocalRef* dst_indices = nullptr;
  const LocalRef* src_indices = nullptr;
  std::int64_t count = 0;
  bool merges = false;
  bool descending = false;
};
void sort_values(const Call& call, const ValueSort& sort);

}  // namespace ascsim::abi
