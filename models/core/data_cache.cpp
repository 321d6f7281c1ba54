#include "models/core/data_cache.h"

#include <algorithm>

namespace ascsim::models {

DataCache::DataCache(CoreContext& core, MemoryPort& l2)
    : core_(core), l2_(l2), tags_(core.run.parameters.scalar_cache_bytes.whole()) {
  l2_.access.core = core.index;
  l2_.access.scalar = true;
}

double DataCache::move_line(bool write, std::int64_t number, double now) {
  const Picoseconds delay = core_.clock.delay_to(now);
  return core_.clock.cycles_in(
      l2_.send(write, number * kScalarCacheLineBytes, kScalarCacheLineBytes, delay) - delay);
}

// A read waits for its line. A store does not, but stores can take new lines only at a fixed rate.
double DataCache::access(const ScalarAccess& access, double now) {
  const std::int64_t number = access.address / kScalarCacheLineBytes;
  if (!access.cached) return move_line(access.write, number, now);
  if (DataCacheTags::Line* line = tags_.find(number)) {
    line->dirty |= access.write;
    return 0;
  }
  const DataCacheTags::Line victim = tags_.insert({number, access.write});
  if (victim.dirty) move_line(true, victim.number, now);
  const double fill = move_line(false, number, now);
  if (!access.write) return fill;
  const Parameters& parameters = core_.run.parameters;
  const double start = std::max(now, next_store_miss_);
  next_store_miss_ = start + parameters.cycles_of_ns(parameters.scalar_store_miss_ns);
  return start - now;
}

double DataCache::clean(const CacheClean& request, double now) {
  double cycles = 0;
  const auto drop = [&](DataCacheTags::Line& line) {
    if (line.dirty) cycles = std::max(cycles, move_line(true, line.number, now));
    line = {};
  };
  if (request.entire) {
    std::ranges::for_each(tags_.lines(), drop);
  } else if (DataCacheTags::Line* line = tags_.find(request.address / kScalarCacheLineBytes)) {
    drop(*line);
  }
  return cycles;
}

}  // namespace ascsim::models
