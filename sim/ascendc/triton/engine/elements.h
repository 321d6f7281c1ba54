// The slow path: loops of the scalar unit, for data that is strided or does not start at a block.
#pragma once

#include "sim/ascendc/triton/engine/steps.h"

namespace ascsim::triton {

using abi::HeldElement;

struct Position {
  int64_t column = 0;
  int64_t row = 0;
  int64_t plane = 0;
};

// An axis of size 1 is broadcast.
inline int64_t index_of(const Tile& tile, Position at) {
  const auto along = [](Axis axis, int64_t index) {
    return axis.size > 1 ? index * axis.stride : 0;
  };
  return along(tile.planes, at.plane) + along(tile.rows, at.row) + along(tile.columns, at.column);
}

ASCSIM_ROUTINE HeldElement get(const Tile& tile, Position at, Site site) {
  if (!tile.is_tensor()) return {static_cast<uint64_t>(tile.first)};
  const int64_t index = index_of(tile, at);
  if (tile.place == Tile::Place::gm) return abi::read_element(tile.gm_ref(index), site);
  const HeldElement element = abi::read_element(tile.ref(index), site);
  if (tile.type != DataType::boolean) return element;
  abi::integer_operations(2, site);
  return {element.bits >> (tile.first + index) % 8 & 1, element.unwritten_at};
}

ASCSIM_ROUTINE void put(const Tile& tile, Position at, HeldElement element, Site site) {
  const int64_t index = index_of(tile, at);
  if (tile.place == Tile::Place::gm) return abi::write_element(tile.gm_ref(index), element, site);
  if (tile.type == DataType::boolean) return write_bit(tile.first + index, element, site);
  abi::write_element(tile.ref(index), element, site);
}

// The compiler has put its flags around the routine as if all of it ran on `pipe`. So the scalar
// unit waits for that pipe first, and the pipe then waits for the scalar unit.
template <class Work>
void on_scalar_unit(pipe_t pipe, Site site, Work work) {
  hand_over(pipe, PIPE_S, site);
  work();
  hand_over(PIPE_S, pipe, site);
}

// Going `backwards` is safe where the result starts inside its source.
template <class Visit>
void for_each_position(const Tile& tile, bool backwards, Visit visit) {
  const int64_t count = tile.count();
  for (int64_t done = 0; done < count; ++done) {
    const int64_t i = backwards ? count - 1 - done : done;
    const int64_t row = i / tile.columns.size;
    visit(Position{i % tile.columns.size, row % tile.rows.size, row / tile.rows.size});
  }
}

// dst[at] = value_at(at), in a routine of the vector pipe.
template <class Value>
void set_each(const Tile& dst, Site site, Value value_at, bool backwards = false) {
  on_scalar_unit(PIPE_V, site, [&] {
    for_each_position(dst, backwards, [&](Position at) { put(dst, at, value_at(at), site); });
  });
}

// `src` may be a scalar, or be broadcast.
ASCSIM_ROUTINE void copy_elements(const Tile& dst, const Tile& src, Site site,
                                  pipe_t pipe = PIPE_V) {
  if (dst.count() == 0) return;
  on_scalar_unit(pipe, site, [&] {
    for_each_position(dst, false, [&](Position at) { put(dst, at, get(src, at, site), site); });
    if (dst.place == Tile::Place::gm) abi::clean_cache(dst.gm_ref(), true, site);
  });
}

// One element as a scalar operand. The vector pipe drains first.
ASCSIM_ROUTINE Tile fetch_scalar(const Tile& tile, Position at, Site site) {
  HeldElement element;
  on_scalar_unit(PIPE_V, site, [&] { element = get(tile, at, site); });
  return Tile::scalar(tile.type, element.bits);
}

}  // namespace ascsim::triton
