// Which part of the vector-function engine runs an opcode, and what kind of register it writes.
#pragma once

#include <cstdint>

#include "sim/isa/opcode.h"

namespace ascsim::models {

enum class VfUnit : std::uint8_t {
  // Each arithmetic port has one of each of these.
  add,
  multiply,
  convert,
  move,
  special,
  // A contiguous access shares its cycle of UB with one other; a wide one has UB to itself.
  load,
  store,
  wide_load,
  wide_store,
  barrier,
};

inline constexpr int kUnitsPerPort = 5;

enum class VfResult : std::uint8_t { vector, mask, none };

struct VfOpClass {
  VfUnit unit = VfUnit::add;
  VfResult result = VfResult::vector;

  constexpr bool computes() const { return unit <= VfUnit::special; }
  constexpr bool loads() const { return unit == VfUnit::load || unit == VfUnit::wide_load; }
  constexpr bool stores() const { return unit == VfUnit::store || unit == VfUnit::wide_store; }
};

constexpr VfOpClass class_of(Opcode opcode) {
  using enum Opcode;
  // clang-format off
  switch (opcode) {
    case mul: case mul_wide: case mul_cast: case mul_add: case mul_add_relu: case axpy:
    case leaky_relu:
      return {VfUnit::multiply};
    case cast: case round:
      return {VfUnit::convert};
    case exp: case ln: case sqrt: case rsqrt: case reciprocal: case div: case exp_sub:
    case log2: case log10:
      return {VfUnit::special};
    case move: case duplicate: case broadcast_lane: case broadcast_block: case gather_lanes:
    case gather_mask: case transpose: case interleave: case deinterleave: case pack: case unpack:
    case squeeze: case unsqueeze: case histogram:
      return {VfUnit::move};
    case compare:
      return {VfUnit::add, VfResult::mask};
    case mask_create: case mask_update: case mask_logic: case mask_shuffle: case mask_from_vector:
      return {VfUnit::move, VfResult::mask};
    case load: case load_unaligned:
      return {VfUnit::load};
    case load_pair: case load_blocks: case gather: case gather_block:
      return {VfUnit::wide_load};
    case load_prime:
      return {VfUnit::wide_load, VfResult::none};
    case store: case store_unaligned:
      return {VfUnit::store, VfResult::none};
    case store_pair: case store_blocks: case store_flush: case scatter:
      return {VfUnit::wide_store, VfResult::none};
    case barrier_store_load: case barrier_load_store: case barrier_store_store: case barrier_all:
      return {VfUnit::barrier, VfResult::none};
    default:
      return {VfUnit::add};
  }
  // clang-format on
}

}  // namespace ascsim::models
