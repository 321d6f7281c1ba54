#include "sim/machine/deferred_stores.h"

#include <array>
#include <utility>

#include "sim/isa/prefetch.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace {

constexpr std::size_t kMostWaitingStores = 1 << 16;
// A thread takes little at a time, so that it is soon free for other work.
constexpr std::size_t kStoresAtOnce = 64;
constexpr std::size_t kBytesAtOnce = 256 << 10;
constexpr std::int64_t kSourcePrefetchBytes = 512;

Range host_range_of(const std::byte* start, std::size_t bytes) {
  return bytes_from(reinterpret_cast<std::intptr_t>(start), static_cast<std::int64_t>(bytes));
}

}  // namespace

void DeferredStores::complete_if_seen(std::span<const std::byte> bytes, bool write) {
  const Range range = host_range_of(bytes.data(), bytes.size());
  bool is_seen = range.overlaps(latest_target_) || (write && range.overlaps(sources_));
  targets_.for_each_in(range, [&](Range /*common*/) { is_seen = true; });
  if (is_seen) complete();
}

void DeferredStores::add(std::span<std::byte> to, const std::byte* from) {
  const Range target = host_range_of(to.data(), to.size());
  if (target.begin != latest_target_.end) targets_.insert(std::exchange(latest_target_, {}));
  latest_target_ = latest_target_ | target;
  sources_ = sources_ | host_range_of(from, to.size());

  std::unique_lock lock(mutex_);
  waiting_.push_back({to, from});
  if (waiting_.size() < kMostWaitingStores) return;
  lock.unlock();
  carry_out_some();
}

void DeferredStores::complete() {
  while (carry_out_some()) continue;
  std::unique_lock lock(mutex_);
  all_done_.wait(lock, [&] { return copying_threads_ == 0; });
  targets_ = {};
  latest_target_ = sources_ = {};
}

bool DeferredStores::carry_out_some() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return false;
  std::array<Store, kStoresAtOnce> taken;
  std::size_t count = 0;
  for (std::size_t bytes = 0; !waiting_.empty() && count < taken.size() && bytes < kBytesAtOnce;) {
    bytes += waiting_.front().to.size();
    taken[count++] = waiting_.front();
    waiting_.pop_front();
  }
  ++copying_threads_;
  lock.unlock();

  for (std::size_t at = 0; at < count; ++at) {
    if (at + 2 < count) prefetch(taken[at + 2].from, 0, kSourcePrefetchBytes);
    shuffle::stream(taken[at].to.data(), taken[at].from, std::ssize(taken[at].to));
  }
  lock.lock();
  if (--copying_threads_ == 0) all_done_.notify_all();
  return true;
}

}  // namespace ascsim
