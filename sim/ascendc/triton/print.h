// tl.device_print and tl.device_assert. Each waits for every pipe first.
#pragma once

#include "sim/abi/debug.h"
#include "sim/ascendc/triton/engine/elements.h"

namespace ascsim::triton {

inline void print_one(const char* format, abi::PrintArgument argument) {
  abi::print({format, &argument, 1});
}

inline void print_character(char character) {
  print_one("%c", {abi::PrintArgument::Kind::integer, 1, static_cast<uint64_t>(character)});
}

ASCSIM_ROUTINE void print_element(DataType type, uint64_t bits, bool in_hex) {
  using Kind = abi::PrintArgument::Kind;
  const auto bytes = static_cast<uint8_t>(size_of(type));
  const int unused = 64 - 8 * bytes;
  if (type == DataType::boolean) {
    print_character(bits != 0 ? 'T' : 'F');
  } else if (is_float(type)) {
    const float value = type == DataType::f16    ? half_to_float(bits)
                        : type == DataType::bf16 ? bfloat16_to_float(bits)
                                                 : float_from_bits(bits);
    print_one(in_hex ? "%A" : "%f", {Kind::real, bytes, 0, value});
  } else if (is_signed_integer(type) && !in_hex) {
    const int64_t value = static_cast<int64_t>(bits << unused) >> unused;
    print_one("%d", {Kind::integer, bytes, static_cast<uint64_t>(value)});
  } else {
    print_one(in_hex ? "%X" : "%u", {Kind::unsigned_integer, bytes, bits});
  }
}

// The part of `view` that starts at `tile`, from its axis `axis` inwards.
ASCSIM_ROUTINE void print_axes(const Tile& tile, const StridedView& view, int axis, bool in_hex,
                               Site site) {
  if (axis == view.rank) return print_element(tile.type, get(tile, {}, site).bits, in_hex);
  print_character('[');
  for (int64_t i = 0; i < view.axes[axis].size; ++i) {
    if (i > 0) print_character(',');
    if (i > 0 && axis + 1 < view.rank) print_character('\n');
    print_axes(tile.moved(i * view.axes[axis].stride), view, axis + 1, in_hex, site);
  }
  print_character(']');
}

// A view's own axes, or none for a scalar.
template <class Value>
StridedView axes_of(const Value& value) {
  if constexpr (std::is_base_of_v<StridedView, Value>) {
    return value;
  } else {
    return Ub();
  }
}

template <class T, class Value>
ASCSIM_ROUTINE void print(const char* prefix, int64_t length, const Value& value, bool in_hex,
                          ASCSIM_SITE) {
  abi::pipe_barrier(PIPE_ALL, site);
  for (int64_t i = 0; i < length && prefix[i] != '\0'; ++i) print_character(prefix[i]);
  print_character('\n');
  print_axes(tile<T>(value), axes_of(value), 0, in_hex, site);
  print_character('\n');
}

// The message must end in a zero.
template <class T, class Value>
ASCSIM_ROUTINE void assert_all(const char* message, int64_t /*length*/, const Value& value,
                               ASCSIM_SITE) {
  abi::pipe_barrier(PIPE_ALL, site);
  const StridedView view = axes_of(value);
  const Axis outermost = view.rank == StridedView::kMaxRank ? view.axes[0] : Axis{};
  for (int64_t i = 0; i < outermost.size; ++i) {
    const Tile part = tile<T>(value).moved(i * outermost.stride);
    for_each_position(part, false, [&](Position at) {
      const HeldElement holds = get(part, at, site);
      if (holds.bits == 0 && holds.unwritten_at == HeldElement::kWritten) {
        abi::fail_assertion(message, {}, site);
      }
    });
  }
}

// On a device, init_debug and finish_debug open and close a buffer for the text.
template <class... Arguments>
void prepare_printing(const Arguments&... /*arguments*/) {}

}  // namespace ascsim::triton
