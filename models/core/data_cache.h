// The scalar unit's write-back data cache, and how long its accesses wait for memory.
#pragma once

#include "models/core/context.h"
#include "models/core/data_cache_tags.h"
#include "models/memory/memory_port.h"

namespace ascsim::models {

class DataCache {
 public:
  DataCache(CoreContext& core, MemoryPort& l2);

  // These return the cycles for which the scalar unit waits, from cycle `now` on.
  double access(const ScalarAccess& access, double now);
  double clean(const CacheClean& request, double now);

 private:
  double move_line(bool write, std::int64_t number, double now);

  CoreContext& core_;
  MemoryPort& l2_;
  DataCacheTags tags_;
  double next_store_miss_ = 0;  // the first cycle in which another store may miss
};

}  // namespace ascsim::models
