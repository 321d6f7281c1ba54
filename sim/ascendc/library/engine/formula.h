// A computation on a matrix, recorded as a list of instructions before any is issued. The same
// list tells the host how much scratch space the call needs, so the two sides cannot disagree.
#pragma once

#include "sim/ascendc/library/engine/steps.h"
#include "sim/isa/float16.h"

namespace ascsim::library {

// How an argument's elements stand for those of the matrix.
enum class Shaping : std::uint8_t {
  matrix,   // rows that are `pitch` elements apart
  fractal,  // the NZ format: strips of 16 columns that are `pitch` rows high
  row,      // one row for all
  column,   // an element for each row, side by side
  blocks,   // a block of copies for each row
  element,  // one element for all, which only the 3510 can read
  scalar,   // `bits`
  table,    // what a gather reads: `pitch` elements in all
  absent,
};

// An argument of a call. For planning on the host, only its type and its layout matter.
struct Array {
  const char* role = "";
  LocalRef ref{};
  Shaping layout = Shaping::absent;
  int64_t pitch = 0;
  uint64_t bits = 0;

  constexpr bool given() const { return layout != Shaping::absent; }
  constexpr DataType type() const { return ref.type; }
  constexpr Array from(int64_t element) const {
    Array rest = *this;
    rest.ref = ref.advanced(bytes_in(element, ref.type));
    return rest;
  }
};

constexpr Array array_of(DataType type, Shaping layout = Shaping::matrix) {
  return {"", retyped({}, type), layout};
}

// Along which axes a value varies. The bits combine, and a constant counts as a row.
enum Variation : std::uint8_t { kAlongRow = 1, kAlongColumn = 2, kFull = 3 };

class Formula;

// What an instruction of a formula gives, or a number that takes the type of the value it meets.
struct Term {
  Term(double number) : number(number) {}
  Term(Formula* formula, int node, DataType type) : formula(formula), node(node), type(type) {}

  // The same bits as another type of the same size.
  Term as(DataType other) const { return {formula, node, other}; }

  Formula* formula = nullptr;
  union {
    double number;
    int node;
  };
  DataType type = DataType::other;
};

struct Node {
  enum class Kind : std::uint8_t {
    scalar,
    argument,  // read where it lies
    unpack,    // an argument that must first be rearranged
    lanewise,
    copy,        // left out if its source can be overwritten
    accumulate,  // a lane-wise call that also reads its result, which starts as inputs[2]
    position,    // the column of each lane
    gather,
    reduce,
    store,
  };
  static constexpr std::int16_t kNone = -1;

  Kind kind;
  DataType type;
  Variation span;
  std::int16_t inputs[3];
  DataType source_type;
  VectorCall call;
  CastMode mode;
  abi::Reduction reduction;
  std::int16_t array;
  uint64_t bits;

  // Set by the plan.
  std::int16_t last_use;
  std::int16_t slot;
  bool in_result;  // it is computed straight into the array of the store that follows
};

class Formula {
 public:
  static constexpr int kMostNodes = 512;
  static constexpr int kMostArrays = 16;

  // The last `area.columns - reduced` columns are padding: computed, but left out of reductions.
  explicit Formula(Area area, int64_t reduced = -1)
      : area(area), reduced(reduced < 0 ? area.columns : reduced) {}
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;

  // The argument in its own type; one that has an element for each row becomes float.
  ASCSIM_PLANNING Term read(const Array& array) {
    const Shaping layout = array.layout;
    if (layout == Shaping::scalar) return constant(array.type(), array.bits);
    const bool per_row = layout == Shaping::column || layout == Shaping::blocks;
    const bool in_place = layout == Shaping::matrix || layout == Shaping::row ||
                          (layout == Shaping::blocks && array.type() == kFloat);
    const Variation span = per_row                                                ? kAlongColumn
                           : layout == Shaping::row || layout == Shaping::element ? kAlongRow
                                                                                  : kFull;
    const bool widens = per_row || layout == Shaping::fractal;
    Node& node = add(in_place ? Node::Kind::argument : Node::Kind::unpack,
                     widens ? kFloat : array.type(), span);
    node.array = remember(array);
    return last();
  }
  Term floats(const Array& array) { return cast(read(array), kFloat); }

  // Arguments are read when they are used, so a formula stores last what may lie on one of them.
  ASCSIM_PLANNING void store(const Array& array, Term value) {
    if (!array.given()) return;
    const bool per_row = array.layout == Shaping::column || array.layout == Shaping::blocks;
    value = tensor(value);
    if (!per_row) value = cast(value, array.type());
    const Variation span = nodes[value.node].span;
    Node& node = add(Node::Kind::store, value.type, span);
    node.inputs[0] = static_cast<std::int16_t>(value.node);
    node.array = remember(array);
  }

  ASCSIM_PLANNING Term constant(DataType type, uint64_t bits) {
    add(Node::Kind::scalar, type, kAlongRow).bits = bits;
    return last();
  }
  ASCSIM_PLANNING Term typed(const Term& value, DataType type) {
    if (value.formula != nullptr) return value;
    const auto real = static_cast<float>(value.number);
    return constant(type, type == kFloat  ? bits_of(real)
                          : type == kHalf ? float_to_half(real)
                                          : static_cast<uint64_t>(int64_t(value.number)));
  }
  bool is_scalar(const Term& value) const { return nodes[value.node].kind == Node::Kind::scalar; }
  // A scalar spread over lanes, for an instruction that has no scalar form.
  ASCSIM_PLANNING Term tensor(const Term& value, Variation span = kAlongRow) {
    if (!is_scalar(value)) return value;
    const DataType bits = unsigned_of(size_of(value.type));
    const Term spread = lanewise(VectorCall::Duplicate, bits, value.as(bits));
    nodes[spread.node].span = span == kAlongColumn ? kAlongColumn : kAlongRow;
    return spread.as(value.type);
  }

  ASCSIM_PLANNING Term lanewise(VectorCall call, DataType type, const Term& a,
                                const Term* b = nullptr, CastMode mode = CastMode::none) {
    Node& node = add(Node::Kind::lanewise, type, nodes[a.node].span);
    node.call = call;
    node.mode = mode;
    node.source_type = a.type;
    node.inputs[0] = static_cast<std::int16_t>(a.node);
    if (b != nullptr) {
      node.inputs[1] = static_cast<std::int16_t>(b->node);
      if (!is_scalar(*b)) node.span = Variation(node.span | nodes[b->node].span);
    }
    return last();
  }

  // a * b + sum with one rounding. `sum` varies along every axis that the other two do.
  ASCSIM_PLANNING Term multiply_add(const Term& a, const Term& b, const Term& sum) {
    add(Node::Kind::copy, sum.type, nodes[sum.node].span).inputs[0] =
        static_cast<std::int16_t>(sum.node);
    const Term start = last();
    lanewise(is_scalar(b) ? VectorCall::Axpy : VectorCall::MulAddDst, sum.type, a, &b);
    Node& node = nodes[size - 1];
    node.kind = Node::Kind::accumulate;
    node.span = nodes[start.node].span;
    node.inputs[2] = static_cast<std::int16_t>(start.node);
    return last();
  }

  ASCSIM_PLANNING Term cast(const Term& value, DataType type, CastMode mode) {
    return lanewise(VectorCall::Cast, type, tensor(value), nullptr, mode);
  }
  // Rounds to nearest, and goes through half where no one instruction converts the pair.
  ASCSIM_PLANNING Term cast(const Term& value, DataType type) {
    if (value.type == type) return value;
    constexpr TypeSet kNeedHalf = kInt8s | TypeSet(DataType::i4);
    if ((kNeedHalf.contains(value.type) && type == kFloat) ||
        (kNeedHalf.contains(type) && value.type == kFloat)) {
      return cast(cast(value, kHalf), type);
    }
    const bool exact = bit_width_of(value.type) < 16 && !kNeedHalf.contains(value.type);
    return cast(value, type, exact ? CastMode::none : CallSteps::usual_rounding(type, value.type));
  }

  ASCSIM_PLANNING Term position() {
    add(Node::Kind::position, kInt, kAlongRow);
    return last();
  }
  // The offsets are the same for every row.
  ASCSIM_PLANNING Term gather(const Array& table, const Term& byte_offsets) {
    Node& node = add(Node::Kind::gather, table.type(), kAlongRow);
    node.inputs[0] = static_cast<std::int16_t>(byte_offsets.node);
    node.array = remember(table);
    return last();
  }
  // Of each row, in float.
  ASCSIM_PLANNING Term reduce(abi::Reduction reduction, const Term& value) {
    Node& node = add(Node::Kind::reduce, kFloat, kAlongColumn);
    node.inputs[0] = static_cast<std::int16_t>(value.node);
    node.reduction = reduction;
    return last();
  }

  const Area area;
  const int64_t reduced;
  int size = 0;
  std::int16_t array_count = 0;
  Node nodes[kMostNodes];
  Array arrays[kMostArrays];

 private:
  ASCSIM_PLANNING Node& add(Node::Kind kind, DataType type, Variation span) {
    if (size == kMostNodes) __builtin_trap();
    Node& node = nodes[size++];
    node = {};
    node.kind = kind;
    node.type = node.source_type = type;
    node.span = span;
    node.inputs[0] = node.inputs[1] = node.inputs[2] = Node::kNone;
    node.array = node.last_use = node.slot = Node::kNone;
    return node;
  }
  Term last() { return {this, size - 1, nodes[size - 1].type}; }

  // An argument that is used again keeps its number.
  ASCSIM_PLANNING std::int16_t remember(const Array& array) {
    std::int16_t index = 0;
    for (; index < array_count; ++index) {
      const Array& known = arrays[index];
      if (known.role == array.role && known.ref.address == array.ref.address &&
          known.ref.type == array.ref.type && known.layout == array.layout) {
        return index;
      }
    }
    if (array_count == kMostArrays) __builtin_trap();
    arrays[array_count++] = array;
    return index;
  }
};

}  // namespace ascsim::library
