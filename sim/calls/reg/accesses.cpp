// The checker needs each access in program order only with respect to the stores that overlap it.
// So a pending store is declared before any later access that overlaps it, and pending loads are
// declared before pending stores.
#include "sim/calls/reg/accesses.h"

namespace ascsim::vf {
namespace {

constexpr std::size_t kMostSeries = 256;

}  // namespace

void Accesses::declare(Core& core, AccessSeries& series) {
  if (series.pending.outer.count == 0) return;
  if (series.writes) declared_stores_ = declared_stores_ | series.hull;
  const AccessMode mode = series.writes ? AccessMode::write : AccessMode::read;
  core.stream.access({series.call, series.site, Pipe::vector, Space::ub, mode, series.pending,
                      false, series.through},
                     series.hull);
  series.pending.outer.count = 0;
  series.next = {};
}

// Hands the end of the series' last load to `tails`, which declares it later. The load's first 32
// bytes, and any part that the function's own stores could overlap, are not postponed.
void Accesses::hold_back_tail(Core& core, AccessSeries& series) {
  Footprint& pending = series.pending;
  if (pending.outer.count == 0 || series.load_bytes == 0 || pending.outer.stride < 0) return;
  const Range last =
      bytes_from(pending.address + (pending.outer.count - 1) * pending.outer.stride, pending.bytes);
  const std::int64_t cut = std::max(last.begin + kBlockBytes,
                                    declared_stores_.overlaps(last) ? declared_stores_.end : 0);
  if (cut >= last.end) return;
  tails.hold_back({series.call,
                   series.site,
                   series.load_id,
                   bytes_from(last.begin, series.load_bytes),
                   {cut, last.end}});
  --pending.outer.count;
  series.hull = pending.hull();
  declare(core, series);
  series.hull = {last.begin, cut};
  pending = {last.begin, series.hull.size()};
}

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
  if (series.writes && access.dense()) series.add_to_runs(hull);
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
    if (series.writes) continue;
    if (tails.has_limits()) hold_back_tail(core, series);
    declare(core, series);
  }
}

void Accesses::declare_all(Core& core) {
  declare_loads(core);
  for (AccessSeries& series : series_) declare(core, series);
}

void Accesses::clear() {
  series_.clear();
  cursor_ = nullptr;
  stored_ = declared_stores_ = {};
}

}  // namespace ascsim::vf
