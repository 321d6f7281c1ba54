// Checks a tiling against the cube's memories, and divides L1 for it.
#pragma once

#include "sim/ascendc/matmul/cube/panels.h"
#include "sim/ascendc/matmul/rules.h"

namespace ascsim::matmul_api {

// The panels of A come first, then those of B, the bias and the scales.
struct L1Layout {
  L1Layout(const Request& request, int64_t bias_element_bytes)
      : a(request, request.a),
        b(request, request.b),
        b_start(a.count * a.bytes),
        bias_start(b_start + b.count * b.bytes),
        scales_start(bias_start + row_bytes(request.b.base, bias_element_bytes)),
        bytes(scales_start + (request.scaling == Request::Scaling::by_column
                                  ? row_bytes(request.b.base, sizeof(uint64_t))
                                  : 0)) {}

  PanelShape a, b;
  int64_t b_start, bias_start, scales_start, bytes;
};

inline void require_room(const Request& request, const char* what, int64_t bytes, Space space,
                         const char* memory) {
  const int64_t capacity = abi::matmul::capacity(space, request.site);
  require(bytes <= capacity, request.call, request.site,
          "has a tiling in which %s %ld bytes of %s, which has %ld", what, bytes, memory, capacity);
}

// `bias_element_bytes` is 0 for no bias.
inline L1Layout reserve_memory(Workbench& bench, const Request& request,
                               int64_t bias_element_bytes) {
  const Factor& a = request.a;
  const Factor& b = request.b;
  const auto l0_bytes = [&](const Factor& factor) {
    const int64_t doubled = factor.doubles_l0 ? 2 * factor.base * request.base_depth : 0;
    return std::max(factor.form.bytes(doubled),
                    factor.form.block_bytes(factor.base, request.base_depth));
  };
  require_room(request, "baseM x baseK x dbL0A takes", l0_bytes(a), Space::l0a, "L0A");
  require_room(request, "baseN x baseK x dbL0B takes", l0_bytes(b), Space::l0b, "L0B");
  require_room(request, "baseM x baseN x dbL0C takes",
               std::max(sum_bytes(a.form, b.form, a.base, b.base),
                        request.doubles_l0c ? 2 * a.base * b.base * kSumBytes : 0),
               Space::l0c, "L0C");
  if (bias_element_bytes > 0) {
    require_room(request, "the bias takes", b.base * kSumBytes, Space::bias, "the bias table");
  }
  const L1Layout layout(request, bias_element_bytes);
  require_room(request, "depthA1 and depthB1 take", layout.bytes, Space::l1, "L1");
  bench.reserve_l1(layout.bytes, request.site);
  return layout;
}

// Gives L1 to a request. Its panels stay only if it goes on with the pass of the one before.
inline void take_over_l1(Workbench& bench, const Request& request, const L1Layout& layout) {
  const bool is_same_layout =
      bench.a.slot_bytes == layout.a.bytes && bench.b.slot_bytes == layout.b.bytes &&
      bench.b.start == layout.b_start && bench.bias_start == layout.bias_start &&
      bench.scales_start == layout.scales_start;
  if (!is_same_layout) {
    bench.l1_freed.await_all(request.site);
    if (bench.reads_scales) order<HardEvent::FIX_MTE2>(request.site);
    bench.reads_scales = false;
    bench.a = {0, layout.a.bytes, layout.a.count};
    bench.b = {layout.b_start, layout.b.bytes, layout.b.count};
    bench.bias_start = layout.bias_start;
    bench.scales_start = layout.scales_start;
  } else if (bench.owner != request.owner || bench.pass != request.pass) {
    for (PanelRing* ring : {&bench.a, &bench.b}) {
      for (int slot = 0; slot < ring->count; ++slot) ring->slots[slot].outer = -1;
    }
  }
  bench.owner = request.owner;
  bench.pass = request.pass;
}

}  // namespace ascsim::matmul_api
