#include "sim/runtime/core_pool.h"

#include <deque>

#include "sim/calls/library_state.h"
#include "sim/calls/reg/function.h"

namespace ascsim {

struct CorePoolLease::Pool {
  struct PooledCore {
    LibraryState library;
    vf::Function function;
    Core core{library, function};
  };

  std::deque<PooledCore> cores;
  ChipFeed chip_feed;
};

std::vector<std::unique_ptr<CorePoolLease::Pool>>& CorePoolLease::unused_pools() {
  // A program's static destructors may launch too.
  static auto& pools = *new std::vector<std::unique_ptr<Pool>>;
  return pools;
}

CorePoolLease::CorePoolLease() {
  auto& unused = unused_pools();
  if (unused.empty()) unused.push_back(std::make_unique<Pool>());
  pool_ = std::move(unused.back());
  unused.pop_back();
}

CorePoolLease::~CorePoolLease() { unused_pools().push_back(std::move(pool_)); }

std::vector<Core*> CorePoolLease::take_cores(int count) {
  while (std::ssize(pool_->cores) < count) pool_->cores.emplace_back();
  pool_->chip_feed.reserve_cores(count);
  std::vector<Core*> cores(count);
  for (int i = 0; i < count; ++i) cores[i] = &pool_->cores[i].core;
  return cores;
}

ChipFeed& CorePoolLease::chip_feed() { return pool_->chip_feed; }

}  // namespace ascsim
