#include "sim/host/host_memory.h"

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>

#include "sim/abi/host.h"

namespace ascsim {
namespace {

struct HostAllocation {
  std::byte* data;
  std::int64_t bytes;
  std::uint64_t serial;  // It tells apart allocations that have had the same address.

  bool holds(const void* first, std::int64_t count) const {
    const auto offset =
        reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(data);
    return count <= bytes && offset <= static_cast<std::uint64_t>(bytes - count);
  }
};

class HostAllocations {
 public:
  std::optional<HostAllocation> around(const void* first, std::int64_t bytes = 1) {
    const std::lock_guard lock(mutex_);
    const auto after = by_address_.upper_bound(first);
    if (after == by_address_.begin() || !std::prev(after)->second.holds(first, bytes)) return {};
    return std::prev(after)->second;
  }

  // It replaces those that it overlaps.
  std::uint64_t add(void* data, std::int64_t bytes) {
    auto* const first = static_cast<std::byte*>(data);
    const std::lock_guard lock(mutex_);
    auto from = by_address_.lower_bound(first);
    if (from != by_address_.begin() && std::prev(from)->second.holds(first, 1)) --from;
    by_address_.erase(from, by_address_.lower_bound(first + bytes));
    by_address_[first] = {first, bytes, ++count_};
    return count_;
  }

  void remove(const void* data, std::uint64_t serial) {
    const std::lock_guard lock(mutex_);
    const auto found = by_address_.find(data);
    if (found != by_address_.end() && (serial == 0 || serial == found->second.serial)) {
      by_address_.erase(found);
    }
  }

 private:
  std::mutex mutex_;
  std::map<const void*, HostAllocation> by_address_;
  std::uint64_t count_ = 0;
};

HostAllocations& host_allocations() {
  static auto* const allocations = new HostAllocations;  // Tensors are freed until the very end.
  return *allocations;
}

std::atomic<void (*)(const void*)> allocation_finder{nullptr};

}  // namespace

std::uint64_t note_host_allocation(void* data, std::int64_t bytes) {
  if (bytes <= 0 || host_allocations().around(data, bytes)) return 0;
  return host_allocations().add(data, bytes);
}

void forget_host_allocation(const void* data, std::uint64_t serial) {
  host_allocations().remove(data, serial);
}

bool is_known_host_memory(const void* pointer) {
  if (host_allocations().around(pointer)) return true;
  if (const auto finder = allocation_finder.load()) finder(pointer);
  return host_allocations().around(pointer).has_value();
}

void set_allocation_finder(void (*finder)(const void* pointer)) { allocation_finder = finder; }

void abi::tensor_allocated(void* data, std::int64_t bytes) {
  if (bytes > 0) host_allocations().add(data, bytes);
}

void abi::tensor_freed(void* data) { forget_host_allocation(data, 0); }

LaunchMemory::~LaunchMemory() {
  for (const void* data : added_) {
    const GmBuffer* buffer = memory_.find(data);  // Host code may have freed it.
    if (buffer != nullptr && buffer->data == data && !buffer->freed) memory_.free(data);
  }
}

GmBuffer& LaunchMemory::allocate(std::int64_t bytes, std::string name) {
  GmBuffer& buffer = memory_.allocate(bytes, std::move(name));
  added_.push_back(buffer.data);
  return buffer;
}

void LaunchMemory::attach(void* data, std::int64_t bytes, std::string name, bool writable,
                          bool keep_place) {
  std::int64_t address = 0;
  if (const auto owner = keep_place ? host_allocations().around(data, bytes) : std::nullopt) {
    address = memory_.reserve(owner->serial, owner->bytes) +
              (static_cast<std::byte*>(data) - owner->data);
  }
  memory_.attach(data, bytes, std::move(name), writable, address);
  added_.push_back(data);
}

void LaunchMemory::borrow(const void* pointer, std::string name) {
  if (pointer == nullptr) return;
  // Another array may start right where one that is attached ends.
  const GmBuffer* buffer = memory_.find(pointer);
  if (buffer != nullptr &&
      (buffer->offset_of(pointer) < buffer->bytes || buffer->storage.data() != nullptr))
    return;
  if (!is_known_host_memory(pointer)) return;
  try {
    const HostAllocation owner = host_allocations().around(pointer).value();
    attach(owner.data, owner.bytes, std::move(name), true, true);
  } catch (const std::exception&) {  // NOLINT: The kernel's access will be reported as a wild one.
  }
}

}  // namespace ascsim
