// Issues the instructions of a formula, tile by tile.
#pragma once

#include "sim/ascendc/library/engine/plan.h"

namespace ascsim::library {

inline constexpr int64_t kFractalColumns = 16;

class Evaluation {
 public:
  ASCSIM_PLANNING Evaluation(CallSteps& steps, Formula& formula, InPlace in_place)
      : steps_(steps), formula_(formula), plan_(formula) {
    const Area area = formula.area;
    if (area.rows <= 0 || area.columns <= 0) return;
    const CallSteps::Scope scope(steps);
    declare_arguments(in_place);
    scratch_ = steps.scratch(plan_.range().least);
    full_ = plan_.tile_for(scratch_.bytes);
    steps.keep(scratch_, plan_.bytes(full_));
    for (row_ = 0; row_ < area.rows; row_ += full_.rows) {
      for (column_ = 0; column_ < area.columns; column_ += full_.columns) {
        tile_ = {lesser(full_.rows, area.rows - row_),
                 lesser(full_.columns, area.columns - column_)};
        for (int index = 0; index < formula.size; ++index) {
          if (formula.nodes[index].last_use != Node::kNone) issue(index);
        }
      }
    }
  }

 private:
  ASCSIM_PLANNING int64_t bytes_of(const Array& array) const {
    const Area area = formula_.area;
    const Shaping layout = array.layout;
    const int64_t elements = layout == Shaping::matrix
                                 ? (area.rows - 1) * array.pitch + area.columns
                             : layout == Shaping::fractal ? array.pitch * area.columns
                             : layout == Shaping::row     ? area.columns
                             : layout == Shaping::column  ? area.rows
                             : layout == Shaping::table   ? array.pitch
                                                          : 1;
    return layout == Shaping::blocks ? area.rows * kBlockBytes : bytes_in(elements, array.type());
  }

  ASCSIM_PLANNING void declare_arguments(InPlace in_place) {
    unsigned results = 0;
    unsigned sources = 0;
    for (int index = 0; index < formula_.size; ++index) {
      const Node& node = formula_.nodes[index];
      if (node.array == Node::kNone || node.last_use == Node::kNone) continue;
      (node.kind == Node::Kind::store ? results : sources) |= 1U << node.array;
    }
    for (int i = 0; i < formula_.array_count; ++i) {
      const Array& array = formula_.arrays[i];
      if ((results >> i & 1) != 0) {
        steps_.writes(array.role, array.ref, bytes_of(array), in_place);
      } else if ((sources >> i & 1) != 0) {
        steps_.reads(array.role, array.ref, bytes_of(array));
      }
    }
  }

  // The present tile of an argument.
  ASCSIM_PLANNING UbView view_of(const Array& array) const {
    const DataType type = array.type();
    if (array.layout == Shaping::blocks) return UbView{array.ref, kBlockBytes}.from(row_);
    if (array.layout == Shaping::column) return UbView{array.ref, size_of(type)}.from(row_);
    const int64_t pitch = array.layout == Shaping::row ? 0 : bytes_in(array.pitch, type);
    return UbView{array.ref, pitch}.from(row_, column_);
  }

  ASCSIM_PLANNING UbView view_of(int index) const {
    const Node& node = formula_.nodes[index];
    if (node.kind == Node::Kind::scalar) return scalar_view(node.type, node.bits);
    if (node.kind == Node::Kind::argument) return view_of(formula_.arrays[node.array]);
    if (node.in_result) {
      return view_of(formula_.arrays[formula_.nodes[index + 1].array]).as(node.type);
    }
    const int64_t offset =
        plan_.offset_of(node.span, full_) + node.slot * plan_.slot_bytes(node.span, full_);
    const int64_t pitch = node.span == kAlongRow ? 0
                          : node.span == kFull   ? whole_blocks(bytes_in(tile_.columns, node.type))
                                                 : kBlockBytes;
    return {retyped(scratch_.advanced(offset), node.type), pitch};
  }

  ASCSIM_PLANNING UbView input_of(const Node& node, int which) const {
    const int index = node.inputs[which];
    if (index == Node::kNone) return kAbsent;
    UbView view = view_of(index).as(node.source_type);
    view.block_a_row = node.span == kFull && formula_.nodes[index].span == kAlongColumn;
    return view;
  }

  Area area_of(Variation span) const {
    return {span == kAlongRow ? 1 : tile_.rows,
            span == kAlongColumn ? kFloatsPerBlock : tile_.columns};
  }
  LocalRef staging(DataType type) const {
    return retyped(scratch_.advanced(plan_.staging_offset(full_)), type);
  }

  ASCSIM_PLANNING void issue(int index) {
    const Node& node = formula_.nodes[index];
    if (node.kind == Node::Kind::scalar || node.kind == Node::Kind::argument) return;
    if (node.kind == Node::Kind::store) return store(node);
    const UbView result = view_of(index);
    const Area area = area_of(node.span);
    switch (node.kind) {
      case Node::Kind::unpack:
        return unpack(formula_.arrays[node.array], result);
      case Node::Kind::copy:
        if (input_of(node, 0).ref.address == result.ref.address) return;
        return steps_.convert(result, input_of(node, 0), area);
      case Node::Kind::position:
        steps_.begin();
        return abi::create_index(steps_.basic(VectorCall::CreateVecIndex),
                                 CallSteps::first(area.columns), {result.kind, result.ref},
                                 column_);
      case Node::Kind::gather:
        steps_.begin();
        return abi::move_by_offsets(steps_.basic(VectorCall::Gather),
                                    CallSteps::first(area.columns), {result.kind, result.ref},
                                    formula_.arrays[node.array].ref,
                                    view_of(node.inputs[0]).as(DataType::u32).ref, 0);
      case Node::Kind::reduce: {
        const LocalRef values = staging(kFloat);
        steps_.reduce_rows(node.reduction, node.in_result ? result.ref : values, input_of(node, 0),
                           {tile_.rows, formula_.reduced},
                           values.advanced(4 * round_up(tile_.rows, kBlocksPerVector)));
        if (!node.in_result) steps_.to_blocks(result.ref, values, tile_.rows);
        return;
      }
      default:
        return steps_.lanewise(node.call, result, input_of(node, 0), input_of(node, 1), area,
                               node.mode);
    }
  }

  // Between the present tile of an argument in the NZ format and `rows`.
  ASCSIM_PLANNING void move_strips(const Array& array, const UbView& rows, bool to_rows) {
    const UbView strips{array.ref, bytes_in(kFractalColumns, array.type())};
    for (int64_t column = 0; column < tile_.columns; column += kFractalColumns) {
      const UbView strip = strips.from((column_ + column) / kFractalColumns * array.pitch + row_);
      const UbView part = rows.from(0, column);
      steps_.convert(to_rows ? part : strip, to_rows ? strip : part, {tile_.rows, kFractalColumns});
    }
  }

  ASCSIM_PLANNING void unpack(const Array& array, const UbView& result) {
    if (array.layout == Shaping::fractal) return move_strips(array, result, true);
    if (array.layout == Shaping::element) {
      return steps_.lanewise(VectorCall::Duplicate, result,
                             {array.ref, 0, false, abi::Operand::Kind::element}, kAbsent,
                             area_of(kAlongRow));
    }
    UbView blocks = view_of(array);
    if (array.layout == Shaping::column) {
      const int64_t early = row_ % (kBlockBytes / blocks.pitch);
      steps_.to_blocks(staging(array.type()), blocks.from(-early).ref, early + tile_.rows);
      blocks = UbView{staging(array.type()), kBlockBytes}.from(early);
    }
    steps_.convert(result, blocks, area_of(kAlongColumn));
  }

  ASCSIM_PLANNING void store(const Node& node) {
    const Array& array = formula_.arrays[node.array];
    const Node& source = formula_.nodes[node.inputs[0]];
    if (source.in_result && &source + 1 == &node) return;
    UbView value = input_of(node, 0);
    if (array.layout == Shaping::fractal) return move_strips(array, value, false);
    const UbView result = view_of(array);
    if (array.layout == Shaping::matrix) return steps_.convert(result, value, tile_);
    if (array.layout == Shaping::blocks || array.type() != kFloat) {
      const UbView blocks =
          array.layout == Shaping::blocks ? result : UbView{staging(array.type()), kBlockBytes};
      value.block_a_row = array.type() != kFloat;
      steps_.convert(blocks, value, {tile_.rows, kBlockBytes / size_of(array.type())});
      value = blocks;
    }
    // The largest of one lane is that lane, and a reduction writes single elements.
    if (array.layout == Shaping::column) {
      steps_.reduce_rows(abi::Reduction::max, result.ref, value, {tile_.rows, 1}, {});
    }
  }

  CallSteps& steps_;
  Formula& formula_;
  Plan plan_;
  LocalRef scratch_{};
  Area full_;  // the size of every tile but those at the edges
  Area tile_;
  int64_t row_ = 0;
  int64_t column_ = 0;
};

inline void evaluate(CallSteps& steps, Formula& formula, InPlace in_place = InPlace::not_promised) {
  const Evaluation evaluation(steps, formula, in_place);
}

}  // namespace ascsim::library
