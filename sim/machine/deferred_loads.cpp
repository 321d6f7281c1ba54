#include "sim/machine/deferred_loads.h"

#include <functional>

#include "sim/isa/shuffle.h"

namespace ascsim {
namespace {

void carry_out(const DeferredLoads::Load& load, std::byte* memory) {
  shuffle::copy(memory + load.bytes.begin, load.source, load.bytes.size());
}

}  // namespace

void DeferredLoads::add(const Load& load, std::byte* memory) {
  const Range bytes = load.bytes;
  const auto first = loads_.begin() + (first_after(bytes.begin) - loads_.cbegin());
  auto end = first;
  for (; end != loads_.end() && end->bytes.begin < bytes.end; ++end) {
    if (!bytes.contains(end->bytes)) carry_out(*end, memory);
  }
  if (first == end) return void(loads_.insert(first, load));
  *first = load;
  loads_.erase(first + 1, end);
}

void DeferredLoads::complete(Range bytes, std::byte* memory) {
  const auto first = first_after(bytes.begin);
  auto end = first;
  for (; end != loads_.end() && end->bytes.begin < bytes.end; ++end) carry_out(*end, memory);
  loads_.erase(first, end);
}

void DeferredLoads::complete_from(std::span<const std::byte> source, std::byte* memory) {
  std::erase_if(loads_, [&](const Load& load) {
    const bool overlaps = std::less()(load.source, source.data() + source.size()) &&
                          std::less()(source.data(), load.source + load.bytes.size());
    if (overlaps) carry_out(load, memory);
    return overlaps;
  });
}

void DeferredLoads::complete_changeable(std::byte* memory) {
  std::erase_if(loads_, [&](const Load& load) {
    if (load.changeable) carry_out(load, memory);
    return load.changeable;
  });
}

}  // namespace ascsim
