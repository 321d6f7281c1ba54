// Decides which part of L0C each block gets, and remembers the blocks that Iterate leaves there.
#pragma once

#include "sim/ascendc/matmul/cube/workbench.h"
#include "sim/ascendc/matmul/rules.h"

namespace ascsim::matmul_api {

class SumPlaces {
 public:
  SumPlaces(Workbench& bench, const Request& request) : bench_(bench), request_(request) {}

  Sums place(const Block& block) const {
    Sums sums;
    sums.block = block;
    sums.rows = computed(request_.a.form, block.rows);
    sums.columns = computed(request_.b.form, block.columns);
    // With one row, Mmad would read A as a plain vector.
    sums.rows = std::max<int64_t>(sums.rows, 2);
    if (request_.user_sums.region != abi::LocalRef::kNoMemory) {
      sums.at = request_.user_sums;
      return sums;
    }
    // The unit flag needs one Fixpipe that covers all that the last Mmad wrote.
    sums.has_unit_flag = request_.uses_unit_flag && request_.also_to.gm.base == nullptr &&
                         sums.rows <= round_up(block.rows, kFractalRows) &&
                         sums.columns <= round_up(block.columns, kFractalRows);
    Halves& l0c = bench_.l0c;
    const int64_t bytes =
        sum_bytes(request_.a.form, request_.b.form, request_.a.base, request_.b.base);
    sums.at = l0c.take(request_.doubles_l0c && 2 * bytes <= l0c.memory.bytes);
    sums.first_half = l0c.first;
    sums.last_half = l0c.last;
    for (Sums& kept : bench_.kept) {
      if (kept.last_half >= l0c.first && kept.first_half <= l0c.last) drop(kept);
    }
    if (!sums.has_unit_flag) {
      bench_.l0c_freed.await(l0c.free_at(), request_.site);
    } else if (!bench_.flags_guard_l0c) {
      bench_.l0c_freed.await_all(request_.site);
      bench_.flags_guard_l0c = true;
    }
    return sums;
  }

  void keep(const Sums& sums) const {
    for (Sums& kept : bench_.kept) {
      if (kept.owner == request_.owner) drop(kept);
    }
    bench_.kept[sums.first_half] = sums;
    bench_.kept[sums.first_half].owner = request_.owner;
  }

  Sums& kept() const {
    Sums& sums = bench_.kept[bench_.kept[0].owner == request_.owner ? 0 : 1];
    require(sums.owner == request_.owner, request_.call, request_.site,
            "finds no block of this object in L0C: Iterate has not computed one, or it has been "
            "taken or overwritten since");
    return sums;
  }

 private:
  // A load that transposes small elements leaves whole squares, and Mmad must be told of them.
  static int64_t computed(OperandForm form, int64_t outer) {
    return form.outer_unit() > kFractalRows ? round_up(outer, form.outer_unit()) : outer;
  }

  void drop(Sums& kept) const {
    if (kept.owner == 0) return;
    require(!kept.has_unit_flag, request_.call, request_.site,
            "computes a block before GetTensorC has taken the last one, which hangs a device while "
            "the unit flag is on");
    AscendC::PipeBarrier<PIPE_M>(request_.site);
    kept.owner = 0;
  }

  Workbench& bench_;
  const Request& request_;
};

}  // namespace ascsim::matmul_api
