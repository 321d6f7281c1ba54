// vpow, for int32_t: square and multiply, until every exponent is used up.
#pragma once

#include "sim/ascendc/triton/cast.h"
#include "sim/ascendc/triton/compare.h"
#include "sim/ascendc/triton/reduce_last_axis.h"
#include "sim/ascendc/triton/select.h"

namespace ascsim::triton {

// With a negative exponent, the result is the integer part of the reciprocal.
ASCSIM_ROUTINE HeldElement power_of(HeldElement base, HeldElement exponent, Site site) {
  const auto times = [&](HeldElement a, HeldElement b) {
    return combine(Op::mul, DataType::i32, a, b, site);
  };
  const int64_t signed_exponent = static_cast<int32_t>(exponent.bits);
  HeldElement result = HeldElement{1}.also_from(base).also_from(exponent);
  for (int64_t left = signed_exponent < 0 ? -signed_exponent : signed_exponent; left > 0;
       left /= 2) {
    if (left % 2 != 0) result = times(result, base);
    if (left > 1) base = times(base, base);
  }
  const auto value = static_cast<int32_t>(result.bits);
  if (signed_exponent < 0 && value != 1 && value != -1) result.bits = 0;
  return result;
}

// As in the vendor's library, this uses up both of its sources.
ASCSIM_ROUTINE void power(const Ub& bases, const Ub& exponents, const Ub& dst, const Ub& scratch,
                          ASCSIM_SITE) {
  const Tile base = tile<int32_t>(bases);
  const Tile exponent = tile<int32_t>(exponents);
  const Tile result = tile<int32_t>(dst);
  const int64_t count = result.columns.size;
  if (count == 0) return;
  if (!base.is_aligned() || !exponent.is_aligned() || !result.is_aligned()) {
    return set_each(result, site, [&](Position at) {
      const HeldElement of = get(base, at, site);
      return power_of(of, get(exponent, at, site), site);
    });
  }
  Tile unused = tile<int32_t>(scratch);
  const auto take = [&](DataType type, int64_t size) {
    const Tile taken = unused.as(type).flat(size);
    unused = taken.moved(round_up(size, taken.block())).as(unused.type);
    return taken;
  };
  const Tile negative = take(DataType::boolean, count);
  const Tile spare = take(DataType::i32, count);
  const Tile block = take(DataType::i32, 8);
  const Tile chosen = take(DataType::boolean, count);
  const Tile work = take(DataType::i32, count);  // the rest of the scratch follows it
  const Tile floats = work.as(DataType::f32);
  const auto step = [&](Op op, const Tile& to, const Tile& a, const Tile& b) {
    barrier(site);
    compute(op, to, a, b, {}, site);
  };
  const auto convert = [&](const Tile& to, const Tile& from) {
    constexpr int64_t kTruncate = 4;
    barrier(site);
    cast_tile(to, from, kTruncate, site);
  };
  const auto test = [&](const Tile& bits, const Tile& a, Comparison comparison) {
    barrier(site);
    compare_tiles(comparison, bits, a, Tile::scalar(a.type, 0), site);
  };

  fill(result, tile<int32_t>(1), site);
  convert(floats, exponent);
  test(negative, floats, Comparison::lt);
  // Only an exponent's parity matters once it is negative, and the lowest has no opposite.
  step(Op::max, work, exponent, tile<int32_t>(-INT32_MAX + 1));
  step(Op::mul, work, work, tile<int32_t>(-1));
  select_tiles(exponent, negative, work, exponent, block, site);
  fill(spare, tile<int32_t>(1), site);
  for (bool goes_on = true; goes_on;) {
    step(Op::bit_and, work, exponent, spare);
    test(chosen, work, Comparison::eq);
    step(Op::mul, work, result, base);
    select_tiles(result, chosen, result, work, block, site);
    step(Op::shr, exponent, exponent, tile<int32_t>(1));
    reduce_rows({Op::max, work.flat(0), tile<int32_t>(0), site}, block.flat(1),
                exponent.padded(1, count));
    goes_on = fetch_scalar(block, {}, site).first != 0;
    if (goes_on) step(Op::mul, base, base, base);
  }
  const Tile ones = spare.as(DataType::f32);
  convert(floats, result);
  fill(ones, tile<float>(1), site);
  step(Op::div, floats, ones, floats);
  convert(spare, floats);
  select_tiles(result, negative, spare, result, block, site);
}

}  // namespace ascsim::triton
