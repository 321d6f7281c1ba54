// The checker minds only that an access comes after the stores before it and before those after
// it. So no pending store overlaps a later pending access, and loads are declared before stores.
#include "sim/calls/reg/accesses.h"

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
  run.next = {};
}

}  // namespace

Run* Accesses::add_run(Core& core, const Run& run) {
  if (runs_.size() == kMostRuns) {
    declare_all(core);
    runs_.clear();
  }
  return cursor_ = &runs_.emplace_back(run);
}

void Accesses::add(Core& core, Run& run, const Footprint& access, Range hull) {
  if (follows_a_store(run, hull)) declare_all(core);
  if (run.writes) stored_ = stored_ | hull;
  Footprint& pending = run.pending;
  if (pending.outer.count == 0 || !pending.extend(access)) {
    if (run.writes && pending.outer.count > 0) declare_loads(core);
    declare(core, run);
    pending = access;
    run.hull = hull;
  } else if (pending.outer.stride != 0) {
    run.hull = run.hull | hull;
    if (access.inner.count > 1 || !access.mask.all()) return;
    run.next = {hull.begin + pending.outer.stride, hull.end + pending.outer.stride};
  }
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
  cursor_ = nullptr;
  stored_ = {};
}

}  // namespace ascsim::vf
