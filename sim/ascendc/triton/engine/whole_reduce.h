// The reductions that have an instruction, which are for half and float.
#pragma once

#include "sim/abi/vector_reduce.h"
#include "sim/ascendc/triton/engine/operations.h"

namespace ascsim::triton {

inline abi::Call whole_reduce_call(Op op, Site site) {
  const char* name = op == Op::add   ? "WholeReduceSum"
                     : op == Op::max ? "WholeReduceMax"
                                     : "WholeReduceMin";
  return {abi::VectorCall::ReduceRepeat, name, site};
}

constexpr abi::Reduction reduction_of(Op op) {
  return op == Op::add   ? abi::Reduction::sum
         : op == Op::max ? abi::Reduction::max
                         : abi::Reduction::min;
}

// Each row of `src` is at most one repeat, and gives an element of `dst`, which is a row.
ASCSIM_ROUTINE void reduce_short_rows(Op op, const Tile& dst, const Tile& src, Site site,
                                      abi::IndexOrder order = abi::IndexOrder::only_value) {
  const int64_t most = dst.columns.stride == 1 ? kMostRepeats : 1;
  for (int64_t row = 0; row < src.rows.size; row += most) {
    const int64_t rows = smaller(most, src.rows.size - row);
    barrier(site);
    abi::reduce_each(whole_reduce_call(op, site), reduction_of(op),
                     repeats_of(src.columns.size, rows),
                     in_ub(dst.address(row * dst.columns.stride), src.type), 1,
                     operand_of(src.row(row), rows > 1 ? src.rows.stride : 0), order);
  }
}

// One instruction in counter mode, over the first `count` elements of `src`.
ASCSIM_ROUTINE void reduce_counted(const abi::Call& call, Op op, const Tile& dst, const Tile& src,
                                   int64_t count,
                                   abi::IndexOrder order = abi::IndexOrder::only_value) {
  abi::reduce_each(call, reduction_of(op), first_lanes(count), dst.ref(), 1,
                   operand_of(src.flat(count)), order);
}

}  // namespace ascsim::triton
