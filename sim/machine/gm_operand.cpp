#include "sim/machine/gm_operand.h"

#include <cstring>

#include "sim/isa/shuffle.h"
#include "sim/machine/local_memory.h"

namespace ascsim {

void GmOperand::load(void* to, std::int64_t offset, std::int64_t bytes) const {
  const std::int64_t real = std::clamp<std::int64_t>(buffer_->bytes - start_ - offset, 0, bytes);
  if (real > 0) shuffle::copy(to, buffer_->data + start_ + offset, real);
  if (real < bytes) std::memset(static_cast<std::byte*>(to) + real, kUninitByte, bytes - real);
}

void GmOperand::store(std::int64_t offset, const void* from, std::int64_t bytes) const {
  const std::int64_t real = std::min(buffer_->bytes - start_ - offset, bytes);
  if (real <= 0) return;
  // Filling a large buffer through the host's caches would push the simulator's state out of them.
  constexpr std::int64_t kLargeBuffer = 16 << 20;
  constexpr std::int64_t kLongStore = 1024;
  const bool is_bulk = real >= kLongStore && buffer_->bytes >= kLargeBuffer;
  (is_bulk ? shuffle::stream : shuffle::copy)(buffer_->data + start_ + offset, from, real);
}

}  // namespace ascsim
