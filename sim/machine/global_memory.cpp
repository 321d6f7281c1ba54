#include "sim/machine/global_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace ascsim {
namespace {

constexpr std::size_t kAllocationGuardBytes = 64 << 10;
constexpr std::size_t kFreedBuffersKept = 64;

// The simulated addresses that a buffer takes.
std::int64_t extent_of(const GmBuffer& buffer) {
  return std::max(buffer.padded_bytes(), kGmAlignment);
}

std::int64_t address_of(const std::unique_ptr<GmBuffer>& buffer) { return buffer->address; }

}  // namespace

void GlobalMemory::check_room(std::int64_t bytes, const std::string& name) const {
  if (bytes < 0 || bytes > kMaxGmBytes - live_bytes_) {
    throw std::invalid_argument(
        fmt::format("{} needs {} bytes; GM holds at most {} GiB, and {} bytes are in use", name,
                    static_cast<std::uint64_t>(bytes), kMaxGmBytes >> 30, live_bytes_));
  }
}

GmBuffer& GlobalMemory::attach(void* data, std::int64_t bytes, std::string name, bool writable,
                               std::int64_t near) {
  check_room(bytes, name);
  auto* begin = static_cast<std::byte*>(data);
  const auto after = by_host_address_.lower_bound(begin + std::max<std::int64_t>(bytes, 1));
  if (after != by_host_address_.begin()) {
    const GmBuffer& other = *std::prev(after)->second;
    if (other.offset_of(data) < std::max<std::int64_t>(other.bytes, 1)) {
      throw std::invalid_argument(fmt::format("{} overlaps {}", name, other.name));
    }
  }
  auto buffer = std::make_unique<GmBuffer>();
  buffer->name = std::move(name);
  buffer->data = begin;
  buffer->bytes = bytes;
  buffer->writable = writable;
  return add(std::move(buffer), near);
}

std::int64_t GlobalMemory::reserve(std::uint64_t key, std::int64_t bytes) {
  const auto [range, is_new] = reserved_.try_emplace(key, next_address_);
  if (is_new) next_address_ += round_up(bytes, kGmAlignment);
  return range->second;
}

GmBuffer& GlobalMemory::allocate(std::int64_t bytes, std::string name) {
  check_room(bytes, name);
  return add(with_storage(bytes, std::move(name)));
}

GmBuffer& GlobalMemory::allocate_at(std::int64_t address, std::int64_t bytes, std::string name) {
  check_room(bytes, name);
  std::unique_ptr<GmBuffer> buffer = with_storage(bytes, std::move(name));
  buffer->address = address;
  forget_freed(bytes_from(address, extent_of(*buffer)));
  if (!is_vacant(address, extent_of(*buffer))) {
    throw std::invalid_argument(fmt::format("{} overlaps another buffer", buffer->name));
  }
  return insert(std::move(buffer));
}

std::unique_ptr<GmBuffer> GlobalMemory::with_storage(std::int64_t bytes, std::string name) {
  auto buffer = std::make_unique<GmBuffer>();
  buffer->name = std::move(name);
  buffer->bytes = bytes;
  buffer->storage = Mapping(buffer->padded_bytes(), kAllocationGuardBytes);
  buffer->data = buffer->storage.data();
  buffer->unwritten.insert({0, bytes});
  return buffer;
}

std::int64_t GlobalMemory::lowest_vacancy(const GmBuffer& buffer) const {
  std::int64_t address = window_.begin;
  for (const auto& other : buffers_) {
    if (other->address >= address + extent_of(buffer)) break;
    if (!other->freed) address = std::max(address, other->address + extent_of(*other));
  }
  if (address + extent_of(buffer) <= window_.end) return address;
  throw std::invalid_argument(fmt::format("{} needs {} bytes, and GM has no such gap in its {}",
                                          buffer.name, buffer.bytes, window_.size()));
}

void GlobalMemory::forget_freed(Range addresses) {
  std::erase_if(freed_, [&](const GmBuffer* freed) {
    const bool in_the_way = addresses.overlaps(bytes_from(freed->address, extent_of(*freed)));
    if (in_the_way) forget(*freed);
    return in_the_way;
  });
}

bool GlobalMemory::is_vacant(std::int64_t address, std::int64_t bytes) const {
  return std::ranges::none_of(buffers_, [&](const auto& other) {
    return other->address < address + bytes && address < other->address + extent_of(*other);
  });
}

GmBuffer& GlobalMemory::add(std::unique_ptr<GmBuffer> buffer, std::int64_t near) {
  if (!window_.empty()) {
    buffer->address = lowest_vacancy(*buffer);
    forget_freed(bytes_from(buffer->address, extent_of(*buffer)));
    return insert(std::move(buffer));
  }
  buffer->address = next_address_;
  // Neighbouring parts of one array would share their padding, so one of them moves a little.
  for (const std::int64_t steps : {0, 1, -1}) {
    const std::int64_t address = (near / kGmAlignment + steps) * kGmAlignment;
    if (address >= kFirstGmAddress && is_vacant(address, extent_of(*buffer))) {
      buffer->address = address;
      break;
    }
  }
  return insert(std::move(buffer));
}

GmBuffer& GlobalMemory::insert(std::unique_ptr<GmBuffer> buffer) {
  next_address_ = std::max(next_address_, buffer->address + extent_of(*buffer));
  live_bytes_ += buffer->bytes;
  by_host_address_[buffer->data] = buffer.get();
  const auto after = std::ranges::upper_bound(buffers_, buffer->address, {}, address_of);
  return **buffers_.insert(after, std::move(buffer));
}

void GlobalMemory::free(const void* data) {
  const auto found = by_host_address_.find(static_cast<const std::byte*>(data));
  if (found == by_host_address_.end()) {
    throw std::invalid_argument(fmt::format("{} is not the start of a GM buffer", data));
  }
  GmBuffer& buffer = *found->second;
  if (buffer.freed) throw std::invalid_argument(fmt::format("{} is freed twice", buffer.name));
  live_bytes_ -= buffer.bytes;
  if (buffer.storage.data() == nullptr) return forget(buffer);
  buffer.freed = true;
  buffer.storage.retire();
  freed_.push_back(&buffer);
  if (freed_.size() > kFreedBuffersKept) {
    forget(*freed_.front());
    freed_.pop_front();
  }
}

void GlobalMemory::forget(const GmBuffer& buffer) {
  by_host_address_.erase(buffer.data);
  std::erase_if(buffers_, [&](const auto& held) { return held.get() == &buffer; });
}

GmBuffer* GlobalMemory::find(const void* pointer) {
  const auto after = by_host_address_.upper_bound(static_cast<const std::byte*>(pointer));
  if (after == by_host_address_.begin()) return nullptr;
  GmBuffer* buffer = std::prev(after)->second;
  return static_cast<std::uint64_t>(buffer->offset_of(pointer)) <=
                 static_cast<std::uint64_t>(buffer->bytes)
             ? buffer
             : nullptr;
}

GmBuffer* GlobalMemory::at(std::int64_t address) const {
  const auto after = std::ranges::upper_bound(buffers_, address, {}, address_of);
  if (after == buffers_.begin()) return nullptr;
  GmBuffer* buffer = std::prev(after)->get();
  return address - buffer->address < extent_of(*buffer) ? buffer : nullptr;
}

const GmBuffer* GlobalMemory::nearest(const void* pointer) const {
  const GmBuffer* best = nullptr;
  std::uint64_t least = 1 << 20;
  for (const auto& buffer : buffers_) {
    const std::int64_t offset = buffer->offset_of(pointer);
    const std::uint64_t distance = offset < 0 ? -static_cast<std::uint64_t>(offset)
                                              : std::max<std::int64_t>(offset - buffer->bytes, 0);
    if (!buffer->freed && distance < least) {
      best = buffer.get();
      least = distance;
    }
  }
  return best;
}

}  // namespace ascsim
