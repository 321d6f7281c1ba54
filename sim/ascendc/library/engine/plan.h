// Gives each value of a formula a slot of scratch space, and sizes that space.
#pragma once

#include "sim/ascendc/library/engine/formula.h"

namespace ascsim::library {

// The least scratch space with which a call runs, and the most that it can use.
struct ScratchRange {
  int64_t least = 0;
  int64_t most = 0;
};

// A formula runs on one tile of its area at a time. The scratch space holds the slots of each span
// in turn, and then a staging area that a single instruction of the formula may use.
class Plan {
 public:
  ASCSIM_PLANNING explicit Plan(Formula& formula) : formula_(formula) {
    find_last_uses();
    for (int index = 0; index < formula.size; ++index) {
      if (formula.nodes[index].last_use != Node::kNone) place(index);
    }
  }

  ASCSIM_PLANNING int64_t slot_bytes(Variation span, const Area& tile) const {
    if (span == kAlongColumn) return round_up(tile.rows, kBlocksPerVector) * kBlockBytes;
    return (span == kFull ? tile.rows : 1) * whole_blocks(tile.columns * lane_bytes_);
  }
  // Where the slots of a span start; those past kFull are the staging area.
  ASCSIM_PLANNING int64_t offset_of(int span, const Area& tile) const {
    int64_t offset = 0;
    for (int before = kAlongRow; before < span; ++before) {
      offset += slots_[before] * slot_bytes(Variation(before), tile);
    }
    return offset;
  }
  int64_t staging_offset(const Area& tile) const { return offset_of(kFull + 1, tile); }

  ASCSIM_PLANNING int64_t bytes(const Area& tile) const {
    const int64_t rows = round_up(tile.rows, kBlocksPerVector);
    const int64_t to_reduce = 4 * rows + tile.rows * CallSteps::partial_bytes(formula_.reduced, 4);
    // A column is read from the start of a block, which may be 15 elements early.
    const int64_t to_move = (rows + (formula_.area.rows > tile.rows ? 16 : 0)) * kBlockBytes;
    return staging_offset(tile) + greater(reduces_ ? to_reduce : 0, moves_columns_ ? to_move : 0);
  }

  ASCSIM_PLANNING ScratchRange range() const {
    const Area area = formula_.area;
    if (area.rows <= 0 || area.columns <= 0) return {};
    const int64_t least =
        bytes({1, reduces_ ? area.columns : lesser(area.columns, kFloatsPerVector)});
    return {least, greater(least, bytes({lesser(area.rows, kMostRepeats), area.columns}))};
  }

  // The largest tile that fits: whole rows if possible, and else whole vectors of one row.
  ASCSIM_PLANNING Area tile_for(int64_t space) const {
    Area tile{lesser(formula_.area.rows, kMostRepeats), formula_.area.columns};
    if (bytes(tile) <= space) return tile;
    const bool whole_rows = bytes({1, tile.columns}) <= space;
    const auto sized = [&](int64_t units) {
      return whole_rows ? Area{units, tile.columns} : Area{1, units * kFloatsPerVector};
    };
    int64_t fits = 1;
    int64_t too_many = whole_rows ? tile.rows : ceil_div(tile.columns, kFloatsPerVector);
    while (too_many - fits > 1) {
      const int64_t middle = (fits + too_many) / 2;
      (bytes(sized(middle)) <= space ? fits : too_many) = middle;
    }
    return sized(fits);
  }

 private:
  // Values that reach no store keep Node::kNone, and are not computed.
  ASCSIM_PLANNING void find_last_uses() {
    for (auto index = static_cast<std::int16_t>(formula_.size - 1); index >= 0; --index) {
      Node& node = formula_.nodes[index];
      if (node.kind == Node::Kind::store) node.last_use = index;
      if (node.last_use == Node::kNone) continue;
      for (const int input : node.inputs) {
        if (input != Node::kNone && formula_.nodes[input].last_use == Node::kNone) {
          formula_.nodes[input].last_use = index;
        }
      }
    }
  }

  ASCSIM_PLANNING bool fits_result(int index) const {
    if (index + 1 == formula_.size) return false;
    const Node& node = formula_.nodes[index];
    const Node& next = formula_.nodes[index + 1];
    if (next.kind != Node::Kind::store || next.inputs[0] != index) return false;
    const Array& result = formula_.arrays[next.array];
    if (node.kind == Node::Kind::reduce) {
      return result.layout == Shaping::column && result.type() == kFloat &&
             node.last_use == index + 1;
    }
    return (node.kind == Node::Kind::lanewise || node.kind == Node::Kind::gather) &&
           result.layout == Shaping::matrix && (node.span == kFull || formula_.area.rows == 1);
  }

  ASCSIM_PLANNING void place(int index) {
    Node& node = formula_.nodes[index];
    if (node.array != Node::kNone) {
      const Array& array = formula_.arrays[node.array];
      moves_columns_ |= array.layout == Shaping::column &&
                        (node.kind == Node::Kind::unpack || array.type() != kFloat);
    }
    reduces_ |= node.kind == Node::Kind::reduce;
    node.in_result = fits_result(index);
    const bool needs_slot = !node.in_result && node.kind != Node::Kind::scalar &&
                            node.kind != Node::Kind::argument && node.kind != Node::Kind::store;
    // A result takes the place of a source that ends here, if their lanes coincide.
    uint64_t ending[kFull + 1] = {};
    for (const int input : node.inputs) {
      if (input == Node::kNone) continue;
      const Node& source = formula_.nodes[input];
      if (source.last_use != index || source.slot == Node::kNone) continue;
      ending[source.span] |= uint64_t{1} << source.slot;
      if (needs_slot && node.kind != Node::Kind::gather && source.span == node.span &&
          bit_width_of(source.type) == bit_width_of(node.type)) {
        node.slot = source.slot;
      }
    }
    if (needs_slot && node.slot == Node::kNone) {
      node.slot = static_cast<std::int16_t>(__builtin_ctzll(~taken_[node.span]));
    }
    for (int span = kAlongRow; span <= kFull; ++span) taken_[span] &= ~ending[span];
    if (!needs_slot) return;
    taken_[node.span] |= uint64_t{1} << node.slot;
    slots_[node.span] = greater(slots_[node.span], node.slot + 1);
    if (node.span != kAlongColumn) lane_bytes_ = greater(lane_bytes_, size_of(node.type));
  }

  Formula& formula_;
  uint64_t taken_[kFull + 1] = {};  // by span, a bit for each slot
  int64_t slots_[kFull + 1] = {};
  int64_t lane_bytes_ = 0;
  bool reduces_ = false;
  bool moves_columns_ = false;
};

}  // namespace ascsim::library
