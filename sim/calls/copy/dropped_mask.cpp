#include "sim/abi/dropped_mask.h"

#include <fmt/core.h>

#include "sim/exec/operation.h"

namespace ascsim::abi {

GmSpan bounds_of_unmasked(const void* base, GmSpan used, bool writes, Site site) {
  return perform(writes ? "tl.store" : "tl.load", site, [&](Operation& op) {
    const GmBuffer* buffer = op.core.launch().memory.find(base);
    if (buffer == nullptr) return used;
    const std::int64_t start = buffer->offset_of(base);
    const GmSpan bounds{-start, buffer->bytes - start};
    if (used.begin >= bounds.begin && used.end <= bounds.end) return bounds;
    const auto message = [&] {
      return fmt::format(
          "the compiler dropped this line's mask, so it {} bytes {}..{} of {}, which has {} bytes",
          writes ? "writes" : "reads", start + used.begin, start + used.end - 1, buffer->name,
          buffer->bytes);
    };
    op.report(FindingKind::out_of_bounds, message,
              {{Site{},
                "a device faults if no memory lies there; keep the offsets of masked lanes "
                "in range, for example with tl.where"}},
              Severity::warning);
    return bounds;
  });
}

}  // namespace ascsim::abi
