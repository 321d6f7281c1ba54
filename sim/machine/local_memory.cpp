#include "sim/machine/local_memory.h"

#include <bit>
#include <cstring>

namespace ascsim {

void LocalMemory::reset(std::int64_t bytes) {
  const std::size_t arena_bytes = std::bit_ceil(std::max<std::size_t>(bytes, 1 << 18));
  if (arena_bytes != arena_.size()) {
    arena_ = Mapping(arena_bytes, arena_bytes / 2, arena_bytes, Mapping::Place::below_2_gib);
    chunk_shift_ = std::countr_zero(arena_bytes) - 6;
    touched_chunks_ = ~std::uint64_t{0};
    written_.resize(static_cast<std::int64_t>(arena_bytes));
  }
  size_ = bytes;
  for (; touched_chunks_ != 0; touched_chunks_ &= touched_chunks_ - 1) {
    const std::int64_t chunk = std::countr_zero(touched_chunks_);
    const Range range{chunk << chunk_shift_, (chunk + 1) << chunk_shift_};
    std::memset(base() + range.begin, kUninitByte, range.size());
    written_.assign(range, false);
  }
  origins_.clear();
  deferred_.clear();
  defers_loads_ = true;
}

const std::byte* LocalMemory::contents(Range bytes, std::int64_t alignment) {
  const std::byte* whole = nullptr;
  for_each_piece(bytes, [&](Range piece, const std::byte* start) {
    if (piece == bytes && reinterpret_cast<std::uintptr_t>(start) % alignment == 0) whole = start;
  });
  return whole != nullptr ? whole : data_for(bytes) + bytes.begin;
}

void LocalMemory::write_uninit(Range range, const UninitOrigin& origin) {
  written_.assign(range, false);
  const std::size_t end = ceil_div(range.end, kBlockBytes);
  if (origins_.size() < end) origins_.resize(end);
  std::fill(origins_.begin() + range.begin / kBlockBytes, origins_.begin() + end, origin);
}

UninitOrigin LocalMemory::origin_of(std::int64_t address) const {
  const std::size_t block = address / kBlockBytes;
  return block < origins_.size() ? origins_[block] : UninitOrigin{};
}

}  // namespace ascsim
