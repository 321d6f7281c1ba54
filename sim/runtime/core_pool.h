// The cores that run kernels. They are costly to make, so launches borrow them from a pool.
#pragma once

#include <memory>
#include <vector>

#include "sim/exec/core.h"
#include "sim/runtime/chip_feed.h"

namespace ascsim {

// Each launch that is under way has a pool to itself.
class CorePoolLease {
 public:
  CorePoolLease();
  CorePoolLease(const CorePoolLease&) = delete;
  CorePoolLease& operator=(const CorePoolLease&) = delete;
  ~CorePoolLease();

  std::vector<Core*> take_cores(int count);
  ChipFeed& chip_feed();

 private:
  struct Pool;
  static std::vector<std::unique_ptr<Pool>>& unused_pools();

  std::unique_ptr<Pool> pool_;
};

}  // namespace ascsim
