// vcmp and vcmps, which give a bit for each element.
#pragma once

#include "sim/abi/bare_vector.h"
#include "sim/ascendc/triton/engine/elements.h"
#include "sim/ascendc/triton/engine/lanewise.h"

namespace ascsim::triton {

using ascsim::Comparison;

// For aligned operands. It writes the bits of whole repeats.
ASCSIM_ROUTINE void compare_by_vector(Comparison comparison, const Tile& dst, const Tile& a,
                                      const Tile& b, Site site) {
  // Integers can only be tested for equality.
  const bool inverts = comparison == Comparison::ne && !is_float(a.type);
  const abi::Call call = b.is_tensor() ? ASCSIM_CALL(Compare) : ASCSIM_CALL(Compares);
  const int64_t most = kMostRepeats * a.repeat() / dst.block() * dst.block();
  const int64_t count = dst.columns.size;
  for (int64_t done = 0; done < count; done += most) {
    abi::compare_leading(call, smaller(most, count - done), in_ub(dst.address(done), DataType::u8),
                         operand_of(a.moved(done)), operand_of(b.moved(done)),
                         inverts ? Comparison::eq : comparison);
  }
  if (!inverts) return;
  barrier(site);
  Lanewise{ASCSIM_CALL(Not), dst.as_words(), dst.as_words()}.in_one_instruction();
}

ASCSIM_ROUTINE void compare_tiles(Comparison comparison, const Tile& dst, const Tile& a,
                                  const Tile& b, Site site) {
  const int64_t count = dst.columns.size;
  int64_t by_vector = count;
  for (const Tile* tile : {&dst, &a, &b}) {
    if (tile->head() != 0 || (tile->columns.stride != 1 && count > 1)) by_vector = 0;
  }
  // The last repeat must not reach past the end of UB.
  for (const Tile* src : {&a, &b}) {
    if (src->is_tensor() && src->address(round_up(count, a.repeat())) > AscendC::TOTAL_UB_SIZE) {
      by_vector = by_vector / a.repeat() * a.repeat();
    }
  }
  if (by_vector > 0) {
    compare_by_vector(comparison, dst.flat(by_vector), a.flat(by_vector), b.flat(by_vector), site);
  }
  if (by_vector == count) return;
  set_each(dst.from_column(by_vector), site, [&](Position at) {
    at.column += by_vector;
    const HeldElement left = get(a, at, site);
    return abi::compare_elements(comparison, a.type, left, get(b, at, site), site);
  });
}

template <Comparison comparison, class T, class Right>
ASCSIM_ROUTINE void compare(const Ub& a, const Right& b, const Ub& dst, ASCSIM_SITE) {
  await_earlier_rows(dst, a, site);
  if constexpr (std::is_same_v<Right, Ub>) await_earlier_rows(dst, b, site);
  compare_tiles(comparison, tile<bool>(dst), tile<T>(a), tile<T>(b), site);
}

}  // namespace ascsim::triton
