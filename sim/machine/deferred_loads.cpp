#include "sim/machine/deferred_loads.h"

#include <functional>

#include "sim/isa/shuffle.h"

namespace ascsim {

void DeferredLoads::Load::carry_out(std::byte* memory) const {
  shuffle::copy(memory + bytes.begin, source, bytes.size());
}

void DeferredLoads::add(Range bytes, const std::byte* source, std::byte* memory) {
  const auto first = loads_.begin() + (first_after(bytes.begin) - loads_.cbegin());
  auto end = first;
  for (; end != loads_.end() && end->bytes.begin < bytes.end; ++end) {
    if (!bytes.contains(end->bytes)) end->carry_out(memory);
  }
  if (first == end) return void(loads_.insert(first, {bytes, source}));
  *first = {bytes, source};
  loads_.erase(first + 1, end);
}

void DeferredLoads::complete(Range bytes, std::byte* memory) {
  const auto first = first_after(bytes.begin);
  auto end = first;
  for (; end != loads_.end() && end->bytes.begin < bytes.end; ++end) end->carry_out(memory);
  loads_.erase(first, end);
}

void DeferredLoads::complete_from(const std::byte* source, std::int64_t bytes, std::byte* memory) {
  std::erase_if(loads_, [&](const Load& load) {
    const bool overlaps = std::less()(load.source, source + bytes) &&
                          std::less()(source, load.source + load.bytes.size());
    if (overlaps) load.carry_out(memory);
    return overlaps;
  });
}

}  // namespace ascsim
