// The checker needs each access in program order only with respect to the stores that overlap it.
// So a pending store is declared before any later access that overlaps it, and pending loads are
// declared before pending stores.
#include "sim/calls/reg/accesses.h"

namespace ascsim::vf {
namespace {

constexpr std::size_t kMostSeries = 256;

void declare(Core& core, AccessSeries& series) {
  if (series.pending.outer.count == 0) return;
  const AccessMode mode = series.writes ? AccessMode::write : AccessMode::read;
  core.stream.access({series.call, series.site, Pipe::vector, Space::ub, mode, series.pending,
                      false, series.through},
                     series.hull);
  series.pending.outer.count = 0;
  series.next = {};
}

}  // namespace

AccessSeries* Accesses::add_series(Core& core, const AccessSeries& series) {
  if (series_.size() == kMostSeries) {
    declare_all(core);
    series_.clear();
  }
  return cursor_ = &series_.emplace_back(series);
}

void Accesses::add(Core& core, AccessSeries& series, const Footprint& access, Range hull) {
  if (follows_a_store(series, hull)) declare_all(core);
  if (series.writes) stored_ = stored_ | hull;
  Footprint& pending = series.pending;
  if (pending.outer.count == 0 || !pending.extend(access)) {
    if (series.writes && pending.outer.count > 0) declare_loads(core);
    declare(core, series);
    pending = access;
    series.hull = hull;
  } else if (pending.outer.stride != 0) {
    series.hull = series.hull | hull;
    if (access.inner.count > 1 || !access.mask.all()) return;
    series.next = {hull.begin + pending.outer.stride, hull.end + pending.outer.stride};
  }
}

void Accesses::declare_loads(Core& core) {
  for (AccessSeries& series : series_) {
    if (!series.writes) declare(core, series);
  }
}

void Accesses::declare_all(Core& core) {
  declare_loads(core);
  for (AccessSeries& series : series_) declare(core, series);
}

void Accesses::clear() {
  series_.clear();
  cursor_ = nullptr;
  stored_ = {};
}

}  // namespace ascsim::vf
