#include "models/core/data_cache.h"

#include <algorithm>
#include <utility>

namespace ascsim::models {

DataCache::DataCache(const Parameters& parameters, MemoryInterface& memory)
    : parameters_(parameters), memory_(memory), tags_(parameters.scalar_cache_bytes.whole()) {}

std::optional<double> DataCache::access(const ScalarAccess& access, double now) {
  if (awaited_.empty()) begin_access(access, now);
  return finish();
}

std::optional<double> DataCache::clean(const CacheClean& request, double now) {
  if (awaited_.empty()) begin_clean(request, now);
  return finish();
}

// A read waits for its line. A store does not, but stores can take new lines only at a fixed rate.
void DataCache::begin_access(const ScalarAccess& access, double now) {
  const std::int64_t number = access.address / kScalarCacheLineBytes;
  if (!access.cached) return move_line(access.write, number, now, Wait::yes);
  if (DataCacheTags::Line* line = tags_.find(number)) {
    line->dirty |= access.write;
    return;
  }
  const DataCacheTags::Line victim = tags_.insert({number, access.write});
  if (victim.dirty) move_line(true, victim.number, now, Wait::no);
  move_line(false, number, now, access.write ? Wait::no : Wait::yes);
  if (!access.write) return;
  const double start = std::max(now, next_store_miss_);
  next_store_miss_ = start + parameters_.cycles_of_ns(parameters_.scalar_store_miss_ns);
  wait_ = start - now;
}

void DataCache::begin_clean(const CacheClean& request, double now) {
  const auto drop = [&](DataCacheTags::Line& line) {
    if (line.dirty) move_line(true, line.number, now, Wait::yes);
    line = {};
  };
  if (request.entire) {
    std::ranges::for_each(tags_.lines(), drop);
  } else if (DataCacheTags::Line* line = tags_.find(request.address / kScalarCacheLineBytes)) {
    drop(*line);
  }
}

void DataCache::move_line(bool write, std::int64_t number, double now, Wait wait) {
  const MemoryReply reply = memory_.send({.address = number * kScalarCacheLineBytes,
                                          .bytes = kScalarCacheLineBytes,
                                          .write = write,
                                          .scalar = true,
                                          .posted = wait == Wait::no},
                                         now);
  if (wait == Wait::no) return;
  if (reply.latency) {
    wait_ = std::max(wait_, *reply.latency);
  } else {
    awaited_.push_back(reply.ticket);
  }
}

std::optional<double> DataCache::finish() {
  for (; !awaited_.empty(); awaited_.pop_back()) {
    const std::optional<double> latency = memory_.latency_of(awaited_.back());
    if (!latency) return std::nullopt;
    wait_ = std::max(wait_, *latency);
  }
  return std::exchange(wait_, 0);
}

}  // namespace ascsim::models
