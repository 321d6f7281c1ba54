// A high-level call as a sequence of basic calls, which carry its name and its place in the user's
// source. The vendor's own sequences are not documented, so their time is marked as approximate.
#pragma once

#include "sim/abi/sync.h"
#include "sim/abi/vector_move.h"
#include "sim/abi/vector_reduce.h"
#include "sim/ascendc/library/engine/view.h"

namespace ascsim::library {

// Each step covers an area with as many instructions as that takes, and waits for the one before.
class CallSteps {
 public:
  ASCSIM_PLANNING CallSteps(const LibraryCall& call, DataType type, const ArchTypes& types)
      : call(call) {
    abi::require_type(call, type, types);
    abi::begin_library_call(call);
  }
  CallSteps(const CallSteps&) = delete;
  CallSteps& operator=(const CallSteps&) = delete;
  ~CallSteps() { abi::end_library_call(call); }

  const LibraryCall call;

  abi::Call basic(VectorCall id) const { return {id, call.name, call.site}; }

  void require(bool holds, const char* rule) const { abi::require_rule(call, holds, rule); }
  int64_t in_range(const char* what, int64_t value, int64_t low, int64_t high = INT32_MAX) const {
    abi::require_range(call, what, value, low, high);
    return value;
  }

  void require_padded(int64_t pitch, DataType type) const {
    require(pitch * bit_width_of(type) % (8 * kBlockBytes) == 0, "rows of a multiple of 32 bytes");
  }

  // As it ends, the arguments that were declared and the scratch space that was kept are forgotten.
  class Scope {
   public:
    explicit Scope(CallSteps& steps)
        : steps_(steps), declared_count_(steps.declared_count_), taken_(steps.taken_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      steps_.declared_count_ = declared_count_;
      steps_.taken_ = taken_;
    }

   private:
    CallSteps& steps_;
    int declared_count_;
    int64_t taken_;
  };

  // Declares the bytes of an argument. A result must lie apart from the sources, and the scratch
  // space from both, so arguments are declared before any of that is taken.
  void reads(const char* role, const LocalRef& ref, int64_t bytes) {
    declare({{role, ref.address, bytes}, false, InPlace::wrong});
  }
  void writes(const char* role, const LocalRef& ref, int64_t bytes,
              InPlace in_place = InPlace::wrong) {
    declare({{role, ref.address, bytes}, true, in_place});
  }

  // The scratch space that is left, which has at least `least` bytes.
  ASCSIM_PLANNING LocalRef scratch(int64_t least) {
    if (least == 0) return {};
    return abi::take_scratch(call, taken_ + least).advanced(taken_);
  }
  // Keeps the first bytes of what scratch() gave.
  ASCSIM_PLANNING LocalRef keep(const LocalRef& space, int64_t bytes) {
    for (int i = 0; i < declared_count_; ++i) {
      abi::check_overlap(call, {"sharedTmpBuffer", space.address, bytes}, declared_[i].bytes,
                         InPlace::wrong);
    }
    taken_ += bytes;
    return space;
  }
  LocalRef take(int64_t bytes) { return keep(scratch(bytes), bytes); }

  // Makes one pipe wait for another.
  ASCSIM_PLANNING void order(abi::Event event) const {
    const std::int8_t id = abi::find_event_id(event, false, call.site);
    abi::set_flag(event, id, call.site);
    abi::wait_flag(event, id, call.site);
  }

  // Begins a step whose instructions the caller issues.
  ASCSIM_PLANNING void begin() {
    if (begun_) abi::vector_barrier(call);
    begun_ = true;
  }

  ASCSIM_PLANNING void lanewise(VectorCall id, UbView dst, UbView a, UbView b, Area area,
                                CastMode mode = CastMode::none) {
    const int size = size_of(dst.ref.type);
    if (id == VectorCall::And || id == VectorCall::Or || id == VectorCall::Not) {
      // The 2201 has these for 16-bit lanes only.
      dst.ref.type = a.ref.type = b.ref.type = unsigned_of(lesser(size, 2));
      area.columns *= ceil_div(size, 2);
    }
    if (area.rows <= 0 || area.columns <= 0) return;
    begin();
    const UbView* const views[] = {&dst, &a, &b};
    const int64_t lanes = kVectorBytes / greater(size_of(dst.ref.type), size_of(a.ref.type));
    bool dense = true;
    bool takes_mask = true;
    bool goes_down = area.rows > ceil_div(area.columns, lanes);
    for (const UbView* view : views) {
      if (view->kind != abi::Operand::Kind::tensor) continue;
      const int bits = bit_width_of(view->ref.type);
      dense &= !view->block_a_row && (area.rows == 1 || 8 * view->pitch == area.columns * bits);
      takes_mask &= bits == 16 || bits == 32;
      goes_down &= view->pitch <= kMostRepeats * kBlockBytes;
    }
    const auto issue = [&](int64_t row, int64_t column, const abi::Extent& extent) {
      abi::Operand operands[3];
      for (int i = 0; i < 3; ++i) operands[i] = operand(*views[i], row, column, lanes, goes_down);
      abi::elementwise(basic(id), extent, operands[0], operands[1], operands[2],
                       {.cast_mode = mode, .rounds_once = true});
    };
    if (dense) return issue(0, 0, first(area.rows * area.columns));
    if (!takes_mask) {
      for (int64_t row = 0; row < area.rows; ++row) issue(row, 0, first(area.columns));
      return;
    }
    for (Piece piece; piece.next(area, lanes, goes_down);) {
      issue(piece.row, piece.column, repeated(piece.lanes, piece.repeats));
    }
  }

  // Copies, or converts with rounding to nearest if the types differ.
  ASCSIM_PLANNING void convert(const UbView& dst, const UbView& src, Area area) {
    if (dst.ref.type == src.ref.type) return lanewise(VectorCall::Or, dst, src, src, area);
    lanewise(VectorCall::Cast, dst, src, kAbsent, area, usual_rounding(dst.ref.type, src.ref.type));
  }

  void fill(const UbView& dst, uint64_t bits, Area area) {
    const DataType type = unsigned_of(size_of(dst.ref.type));
    lanewise(VectorCall::Duplicate, dst.as(type), scalar_view(type, bits), kAbsent, area);
  }

  // One element of `dst` for each row. `partials` has partial_bytes() for each row.
  ASCSIM_PLANNING void reduce_rows(abi::Reduction reduction, const LocalRef& dst, UbView src,
                                   Area area, LocalRef partials) {
    const int size = size_of(src.ref.type);
    const int64_t lanes = kVectorBytes / size;
    for (bool last = false; !last;) {
      const int64_t vectors = ceil_div(area.columns, lanes);
      const bool goes_down = area.rows >= vectors;
      last = vectors <= 1;
      const UbView to = last ? UbView{dst, size}
                             : UbView{retyped(partials, dst.type), whole_blocks(vectors * size)};
      begin();
      for (Piece piece; piece.next(area, lanes, goes_down);) {
        abi::reduce_each(
            basic(VectorCall::ReduceRepeat), reduction, repeated(piece.lanes, piece.repeats),
            to.from(piece.row, piece.column / lanes).ref, goes_down ? to.pitch / size : 1,
            operand(src, piece.row, piece.column, lanes, goes_down));
      }
      src = to;
      area.columns = vectors;
      partials = partials.advanced(area.rows * to.pitch);
    }
  }

  // A block of copies of each element. It reads and writes whole groups of eight.
  ASCSIM_PLANNING void to_blocks(const LocalRef& dst, const LocalRef& src, int64_t count) {
    begin();
    abi::broadcast_blocks(basic(VectorCall::Brcb), {abi::Operand::Kind::tensor, dst}, src,
                          ceil_div(count, kBlocksPerVector));
  }

  static constexpr int64_t partial_bytes(int64_t length, int size) {
    const int64_t vectors = ceil_div(length * size, kVectorBytes);
    return vectors <= 1 ? 0 : whole_blocks(vectors * size) + partial_bytes(vectors, size);
  }

  // Rounding to nearest where a cast can lose precision, in the form that both architectures take.
  static constexpr CastMode usual_rounding(DataType to, DataType from) {
    const bool rounds = is_float(from) ? !is_float(to) || bit_width_of(to) <= bit_width_of(from)
                                       : is_float(to) && size_of(to) <= size_of(from);
    return rounds ? CastMode::rint : CastMode::none;
  }

  static constexpr abi::Extent first(int64_t count) {
    return {abi::Extent::Form::count, true, count};
  }
  static constexpr abi::Extent repeated(int64_t lanes, int64_t repeats) {
    return {abi::Extent::Form::repeat, true, lanes, nullptr, repeats};
  }

 private:
  // The part of an area that one instruction covers. Its repeats go down the rows or along one.
  struct Piece {
    int64_t row = 0;
    int64_t column = 0;
    int64_t lanes = 0;
    int64_t repeats = 0;

    ASCSIM_PLANNING bool next(const Area& area, int64_t most_lanes, bool goes_down) {
      if (goes_down) {
        row += repeats;
        if (row >= area.rows) row = 0, column += most_lanes;
      } else {
        column += lanes * repeats;
        if (column >= area.columns) column = 0, ++row;
      }
      if (row >= area.rows || column >= area.columns) return false;
      lanes = lesser(most_lanes, area.columns - column);
      repeats = lesser(kMostRepeats, goes_down ? area.rows - row : (area.columns - column) / lanes);
      return true;
    }
  };

  ASCSIM_PLANNING static abi::Operand operand(const UbView& view, int64_t row, int64_t column,
                                              int64_t lanes, bool goes_down) {
    if (view.kind != abi::Operand::Kind::tensor) return {view.kind, view.ref, {}, view.bits};
    const int64_t along = view.block_a_row ? 0 : bytes_in(lanes, view.ref.type);
    return {view.kind,
            view.from(row, column).ref,
            {view.block_a_row ? 0 : 1, (goes_down ? view.pitch : along) / kBlockBytes}};
  }

  struct Declared {
    abi::Argument bytes;
    bool is_result;
    InPlace in_place;
  };
  ASCSIM_PLANNING void declare(const Declared& next) {
    for (int i = 0; i < declared_count_; ++i) {
      if (declared_[i].is_result == next.is_result) continue;
      const Declared& result = next.is_result ? next : declared_[i];
      const Declared& source = next.is_result ? declared_[i] : next;
      abi::check_overlap(call, result.bytes, source.bytes, result.in_place);
    }
    if (declared_count_ < kMostArguments) declared_[declared_count_++] = next;
  }

  static constexpr int kMostArguments = 16;
  Declared declared_[kMostArguments];
  int declared_count_ = 0;
  int64_t taken_ = 0;
  bool begun_ = false;
};

}  // namespace ascsim::library
