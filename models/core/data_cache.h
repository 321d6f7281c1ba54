// The scalar unit's write-back data cache, and how long its accesses wait for memory.
#pragma once

#include <optional>
#include <vector>

#include "models/config/parameters.h"
#include "models/core/data_cache_tags.h"
#include "models/core/interfaces.h"

namespace ascsim::models {

class DataCache {
 public:
  DataCache(const Parameters& parameters, MemoryInterface& memory);

  // These return the cycles for which the scalar unit waits, from cycle `now` on. While memory has
  // not answered they return nothing, and the same call must be repeated.
  std::optional<double> access(const ScalarAccess& access, double now);
  std::optional<double> clean(const CacheClean& request, double now);

 private:
  enum class Wait : bool { no, yes };

  void begin_access(const ScalarAccess& access, double now);
  void begin_clean(const CacheClean& request, double now);
  void move_line(bool write, std::int64_t number, double now, Wait wait);
  std::optional<double> finish();

  const Parameters& parameters_;
  MemoryInterface& memory_;
  DataCacheTags tags_;
  double next_store_miss_ = 0;          // the first cycle in which another store may miss
  double wait_ = 0;                     // of the call in progress, as far as it is known
  std::vector<std::uint64_t> awaited_;  // the tickets of that call
};

}  // namespace ascsim::models
