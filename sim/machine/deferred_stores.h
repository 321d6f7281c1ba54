// Stores of bytes that are still in GM, because their load was deferred. Each is a plain copy from
// one place in GM to another, so whichever host thread is idle can carry it out.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <span>

#include "sim/support/range_set.h"

namespace ascsim {

// No two stores that are waiting depend on each other, so they may happen in any order.
class DeferredStores {
 public:
  DeferredStores() = default;
  DeferredStores(const DeferredStores&) = delete;
  DeferredStores& operator=(const DeferredStores&) = delete;
  ~DeferredStores() { complete(); }

  // ---- For the thread that runs the kernels.
  // Completes the stores if an access to these bytes could tell that they were waiting.
  void before_access(std::span<const std::byte> bytes, bool write) {
    if (!sources_.empty()) complete_if_seen(bytes, write);
  }
  // before_access() has been called for the read of `from`, and for the write of `to`.
  void add(std::span<std::byte> to, const std::byte* from);
  void complete();

  // ---- For any thread.
  // Carries out a few stores. Returns false if none was waiting.
  bool carry_out_some();

 private:
  struct Store {
    std::span<std::byte> to;
    const std::byte* from = nullptr;
  };

  void complete_if_seen(std::span<const std::byte> bytes, bool write);

  // The host addresses of all stores since the last complete().
  RangeSet targets_;
  Range latest_target_{};  // it grows, and is not in `targets_` yet
  Range sources_{};        // their hull

  std::mutex mutex_;  // for all below
  std::condition_variable all_done_;
  std::deque<Store> waiting_;
  int copying_threads_ = 0;
};

}  // namespace ascsim
