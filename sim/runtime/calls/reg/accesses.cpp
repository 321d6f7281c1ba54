// The checker minds only that an access comes after the stores before it and before those after
// it. So no pending store overlaps a later pending access, and loads are declared before stores.
#include "sim/runtime/calls/reg/accesses.h"

namespace ascsim::vf {
namespace {

constexpr std::size_t kMostRuns = 256;

void declare(Core& core, Run& run) {
  if (run.pending.outer.count == 0) return;
  if (core.launch().kernel.auto_sync) {
    core.auto_sync().note_ub(Pipe::vector, run.writes, run.hull, core.issued(Pipe::vector) + 1);
  }
  if (core.checks()) {
    const AccessMode mode = run.writes ? AccessMode::write : AccessMode::read;
    core.launch().checker->access(core.index(), {run.call, run.site, Pipe::vector, Space::ub, mode,
                                                 run.pending, false, run.through});
  }
  run.pending.outer.count = 0;
}

}  // namespace

Run* Accesses::add_run(Core& core, const Run& run) {
  if (runs_.size() == kMostRuns) {
    declare_all(core);
    runs_.clear();
  }
  cursor_ = runs_.size();
  return &runs_.emplace_back(run);
}

void Accesses::order_after_stores(Core& core, const Run& run, Range hull) {
  for (const Run& other : runs_) {
    if (other.writes && other.pending.outer.count > 0 && other.through != run.through &&
        other.hull.overlaps(hull)) {
      return declare_all(core);
    }
  }
}

void Accesses::restart(Core& core, Run& run, const Footprint& next, Range hull) {
  if (run.writes && run.pending.outer.count > 0) declare_loads(core);
  declare(core, run);
  run.pending = next;
  run.hull = hull;
}

void Accesses::declare_loads(Core& core) {
  for (Run& run : runs_) {
    if (!run.writes) declare(core, run);
  }
}

void Accesses::declare_all(Core& core) {
  declare_loads(core);
  for (Run& run : runs_) declare(core, run);
}

void Accesses::clear() {
  runs_.clear();
  stored_ = {};
}

}  // namespace ascsim::vf
