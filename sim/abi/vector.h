// The lane-wise vector calls and the registers that steer them, without their C++ types.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"
#include "sim/abi/vector_call.h"
#include "sim/isa/lane_mode.h"

namespace ascsim::abi {

// Which lanes a call works on. Numbers are as the kernel gave them, before any narrowing.
struct Extent {
  enum class Form : std::uint8_t {
    count,   // the first `lanes` elements
    repeat,  // `repeats` times the lanes that `bits` selects or, if it is null, the first `lanes`
  };
  Form form = Form::count;
  bool sets_mask = true;  // otherwise the mask register selects the lanes
  std::int64_t lanes = 0;
  const std::uint64_t* bits = nullptr;  // low word first; the high one is read only if it is needed
  std::int64_t repeats = 1;
};

// In blocks, from start to start, with the widths of the fields that hold them.
struct Strides {
  std::int64_t block = 1;
  std::int64_t repeat = 8;
  std::uint8_t block_bits = 16;
  std::uint8_t repeat_bits = 16;
};

struct Operand {
  enum class Kind : std::uint8_t {
    absent,
    tensor,
    scalar,   // `value`, of type ref.type
    element,  // the first element of `ref`, as a scalar
  };
  Kind kind = Kind::absent;
  LocalRef ref{};
  Strides strides{};  // not for the count form, whose operands are dense
  std::uint64_t value = 0;
};

// The values are those of AscendC::RoundMode.
enum class CastMode : std::uint8_t { none, rint, floor, ceil, round, trunc, odd, hybrid };

struct LaneOptions {
  CastMode cast_mode = CastMode::none;
  bool configured = false;        // an algorithm other than the default is asked for
  bool keeps_subnormals = false;  // that algorithm does
  bool rounds_shift = false;
  bool float_only = false;  // the algorithm exists only for float
  // A multiply-add is fused even on the 2201. The high-level formulas need that to be accurate.
  bool rounds_once = false;
};

// dst = f(a, b), where the call's row says what f is.
void elementwise(const Call& call, const Extent& extent, const Operand& dst, const Operand& a,
                 const Operand& b = {}, LaneOptions options = {});
void multiply_wide(const Call& call, std::int64_t count, const LocalRef& low, const LocalRef& high,
                   const LocalRef& a, const LocalRef& b);

// ---- Masks.

void set_mask_mode(const char* call, bool counter, Site site);
void set_mask(const char* call, std::uint64_t high, std::uint64_t low, Site site);
void set_mask_length(std::int64_t length, bool counter, Site site);

// ---- Quantisation.

inline constexpr int kDequantLanes = 16;

std::uint64_t dequant_word(float scale, std::int16_t offset, bool is_signed);
void set_dequant_scale(std::uint64_t word, bool is_half, Site site);
// Stores kDequantLanes words in `table`, and points the register at it.
void set_dequant_table(const LocalRef& table, const std::uint64_t* words, Site site);
void cast_dequant(const Call& call, const Extent& extent, const Operand& dst, const Operand& src,
                  bool per_lane, bool second_half);

// ---- Compare and select.

// The values are those of AscendC::SELMODE.
enum class SelectMode : std::uint8_t { reused_mask, tensor_scalar, tensor_tensor };

// With no `dst`, the result goes to the compare register.
void compare(const Call& call, const Extent& extent, const LocalRef* dst, const Operand& a,
             const Operand& b, Comparison comparison);
// The compare register stands in for a missing `choices` or `b`.
void select(const Call& call, const Extent& extent, const Operand& dst, const LocalRef* choices,
            const Operand& a, const Operand& b, SelectMode mode);
void set_compare_register(const LocalRef& src, Site site);
void get_compare_register(const LocalRef& dst, Site site);

// ---- Fills and moves.

void create_index(const Call& call, const Extent& extent, const Operand& dst, std::uint64_t first);
void broadcast_blocks(const Call& call, const Operand& dst, const LocalRef& src,
                      std::int64_t repeats);
void copy_lanes(const Call& call, const Extent& extent, const Operand& dst, const Operand& src);

}  // namespace ascsim::abi
