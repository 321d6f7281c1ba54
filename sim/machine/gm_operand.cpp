#include "sim/machine/gm_operand.h"

#include <cstring>

#include "sim/isa/shuffle.h"
#include "sim/machine/deferred_stores.h"
#include "sim/machine/local_memory.h"

namespace ascsim {

void GmOperand::load(void* to, std::int64_t offset, std::int64_t bytes) const {
  const std::int64_t real = std::clamp<std::int64_t>(buffer_->bytes - start_ - offset, 0, bytes);
  if (real > 0) shuffle::copy(to, buffer_->data + start_ + offset, real);
  if (real < bytes) std::memset(static_cast<std::byte*>(to) + real, kUninitByte, bytes - real);
}

// Filling a large buffer through the host's caches would push the simulator's state out of them.
bool GmOperand::is_bulk(std::int64_t bytes) const {
  constexpr std::int64_t kLargeBuffer = 16 << 20;
  constexpr std::int64_t kLongStore = 1024;
  return bytes >= kLongStore && buffer_->bytes >= kLargeBuffer;
}

void GmOperand::store(std::int64_t offset, const void* from, std::int64_t bytes) const {
  const std::int64_t real = std::min(buffer_->bytes - start_ - offset, bytes);
  if (real <= 0) return;
  (is_bulk(real) ? shuffle::stream : shuffle::copy)(buffer_->data + start_ + offset, from, real);
}

void GmOperand::store(std::int64_t offset, const std::byte* from, std::int64_t bytes,
                      DeferredStores& later) const {
  if (!is_bulk(bytes) || start_ + offset + bytes > buffer_->bytes)
    return store(offset, from, bytes);
  later.add({buffer_->data + start_ + offset, static_cast<std::size_t>(bytes)}, from);
}

}  // namespace ascsim
