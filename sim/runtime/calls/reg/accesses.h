// A vector function's loads and stores, as the checker and the compiler's own sync learn of them.
// Those of one call in a loop are told as one, unless their order could matter.
#pragma once

#include <span>
#include <vector>

#include "sim/runtime/core.h"

namespace ascsim::vf {

// The accesses of one call in the source, through one register.
struct Run {
  std::uint32_t key = 0;  // the call's RegisterOp::site
  const void* through = nullptr;
  bool writes = false;
  const char* call = "";
  Site site{};
  Range buffer{};  // in which the last one lay; empty if it must be looked up again

  // Not yet declared, if outer.count is positive.
  Footprint pending{.outer = {0, 0}};
  Range hull{};
  // The last address, and the step to it from the one before in the same buffer.
  std::int64_t address = -1;
  std::int64_t stride = 0;
  // Of the last plain load, until a barrier orders it before stores: its start and its number.
  std::int64_t loaded_at = -1;
  std::uint64_t load_id = 0;
};

class Accesses {
 public:
  // Null if there is none yet. A run is valid until another is added.
  Run* find_run(std::uint32_t key, const void* through) {
    for (std::size_t tries = runs_.size(); tries > 0; --tries) {
      if (++cursor_ >= runs_.size()) cursor_ = 0;
      Run& run = runs_[cursor_];
      if (run.key == key && run.through == through) return &run;
    }
    return nullptr;
  }
  Run* add_run(Core& core, const Run& run);

  // `next` has one outer step, and `hull` is its hull, which is not empty.
  void add(Core& core, Run& run, const Footprint& next, Range hull) {
    if (stored_.overlaps(hull)) order_after_stores(core, run, hull);
    if (run.writes) stored_ = stored_.empty() ? hull : both(stored_, hull);
    Footprint& pending = run.pending;
    const std::int64_t distance = next.address - pending.address;
    if (pending.outer.count == 1) pending.outer.stride = distance;
    if (pending.outer.count == 0 || distance != pending.outer.count * pending.outer.stride ||
        next.bytes != pending.bytes || next.inner != pending.inner || next.mask != pending.mask) {
      return restart(core, run, next, hull);
    }
    if (distance != 0) ++pending.outer.count;
    run.hull = both(run.hull, hull);
  }

  // Whether the function may have stored to any of these bytes.
  bool has_stored(Range bytes) const { return stored_.overlaps(bytes); }
  std::span<Run> runs() { return runs_; }
  void declare_all(Core& core);
  // For the next function.
  void clear();

 private:
  static Range both(Range a, Range b) {
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
  }

  void order_after_stores(Core& core, const Run& run, Range hull);
  void restart(Core& core, Run& run, const Footprint& next, Range hull);
  void declare_loads(Core& core);

  std::vector<Run> runs_;
  std::size_t cursor_ = 0;  // a loop asks for its runs in turn
  Range stored_{};          // the hull of the function's stores
};

}  // namespace ascsim::vf
