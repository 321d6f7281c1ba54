// An operand as the routines see it. Its type is a value, so that one copy of their code serves
// every type and rank, and a kernel compiles fast.
#pragma once

#include "sim/ascendc/triton/view.h"
#include "sim/isa/arch.h"

// Inlining the routines into a kernel would only make it slow to compile.
#define ASCSIM_ROUTINE [[gnu::noinline]] inline

namespace ascsim::triton {

inline constexpr int64_t kLibraryEvent = 7;  // the compiler's own flags stay below 6
inline constexpr int64_t kMostRepeats = 255;
inline constexpr int64_t kLongestRepeatStride = 255;  // in blocks

constexpr int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t power_of_two_in(int64_t count) {
  return int64_t{1} << (63 - __builtin_clzll(count));
}

struct Tile {
  enum class Place : uint8_t { nowhere, ub, gm, scalar };

  Place place = Place::nowhere;
  DataType type = DataType::other;
  int rank = 1;
  // The index of the first element, from the start of UB or from `base`. A scalar has its bits
  // here.
  int64_t first = 0;
  // A column stride of 0 stands for one block in each row, which every block of the row reads.
  Axis planes{}, rows{}, columns{1, 1};
  const void* base = nullptr;

  static Tile scalar(DataType type, uint64_t bits) {
    return {Place::scalar, type, 1, static_cast<int64_t>(bits)};
  }

  bool is_tensor() const { return place == Place::ub || place == Place::gm; }
  int64_t count() const { return planes.size * rows.size * columns.size; }
  int64_t bits() const { return type == DataType::boolean ? 1 : 8 * size_of(type); }
  int64_t block() const { return 256 / bits(); }    // the elements in one block
  int64_t repeat() const { return 2048 / bits(); }  // and in one repeat

  int64_t address(int64_t index = 0) const { return (first + index) * bits() / 8; }
  abi::LocalRef ref(int64_t index = 0) const { return in_ub(address(index), type); }
  abi::GmRef gm_ref(int64_t index = 0) const { return in_gm(base, address(index), type); }

  // ---- Alignment. An operand that is no tensor passes every test.

  // The elements before the next block starts.
  int64_t head() const { return is_tensor() ? -first & (block() - 1) : 0; }
  bool steps_by_blocks(Axis axis) const { return axis.size == 1 || axis.stride % block() == 0; }
  // Whether each row is contiguous, and starts at the same place in a block.
  bool has_even_rows() const {
    return columns.stride == 1 && steps_by_blocks(rows) && steps_by_blocks(planes);
  }
  bool is_aligned() const { return head() == 0 && has_even_rows(); }
  bool has_packed_rows() const { return columns.stride == 1 && rows.stride == columns.size; }

  // ---- Parts. Along an axis of size 1, every index gives the same part.

  Tile moved(int64_t elements) const {
    Tile part = *this;
    if (is_tensor()) part.first += elements;
    return part;
  }
  Tile shaped(Axis new_rows, Axis new_columns) const {
    return {place, type, 2, first, {}, new_rows, new_columns, base};
  }
  Tile flat(int64_t size, int64_t stride = 1) const {
    return {place, type, 1, first, {}, {}, {size, stride}, base};
  }
  // Rows that each start at a block, with no block between them.
  Tile padded(int64_t row_count, int64_t size) const {
    return shaped({row_count, round_up(size, block())}, {size, 1});
  }
  Tile plane(int64_t index) const {
    Tile part = moved(planes.size > 1 ? index * planes.stride : 0);
    part.planes = {};
    part.rank = rank < 2 ? rank : 2;
    return part;
  }
  Tile row(int64_t index) const {
    return moved(rows.size > 1 ? index * rows.stride : 0).flat(columns.size, columns.stride);
  }
  Tile with_rows(int64_t start, int64_t size) const {
    Tile part = moved(start * rows.stride);
    part.rows.size = size;
    return part;
  }
  Tile with_columns(int64_t start, int64_t size) const {
    Tile part = moved(start * columns.stride);
    part.columns.size = size;
    return part;
  }
  Tile from_column(int64_t start) const { return with_columns(start, columns.size - start); }
  // The same row of each plane.
  Tile across_planes(int64_t index) const {
    return moved(index * rows.stride).shaped(planes, columns);
  }
  Tile with_planes_and_rows_swapped() const {
    return {place, type, rank, first, rows, planes, columns, base};
  }

  // The same bytes as another type, with each row rounded up to whole elements.
  ASCSIM_ROUTINE Tile as(DataType other) const {
    if (!is_tensor()) return *this;
    Tile found = *this;
    found.type = other;
    const int64_t from = bits();
    const int64_t to = found.bits();
    found.first = first * from / to;
    found.planes.stride = planes.stride * from / to;
    found.rows.stride = rows.stride * from / to;
    found.columns.size = ceil_div(columns.size * from, to);
    return found;
  }
  // As a type that the instructions which only move data take.
  Tile as_words() const { return as(bits() > 16 ? DataType::u32 : DataType::u16); }
  bool has_words() const { return bits() == 16 || bits() == 32; }
};

ASCSIM_ROUTINE Tile tile_of(const StridedView& view, Tile tile) {
  tile.first += view.offset;
  tile.rank = view.rank > 0 ? view.rank : 1;
  if (view.rank > 0) tile.columns = view.axes[view.rank - 1];
  if (view.rank > 1) tile.rows = view.axes[view.rank - 2];
  if (view.rank > 2) tile.planes = view.axes[view.rank - 3];
  return tile;
}

template <class T>
Tile tile(const Ub& view) {
  const int64_t first = std::is_same_v<T, bool> ? 8 * view.address : elements_in<T>(view.address);
  return tile_of(view, {Tile::Place::ub, type_of<T>(), 1, first});
}

template <class T>
Tile tile(const Gm& view) {
  return tile_of(view, {Tile::Place::gm, type_of<T>(), 1, 0, {}, {}, {1, 1}, view.base});
}

template <class T, class Number, std::enable_if_t<std::is_convertible_v<Number, float>, int> = 0>
Tile tile(Number value) {
  return Tile::scalar(type_of<T>(), element_bits(static_cast<T>(value)));
}

}  // namespace ascsim::triton
