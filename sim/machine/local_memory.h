// The contents of one local memory of a core, such as UB. Ranges are offsets in that memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/isa/site.h"
#include "sim/machine/deferred_loads.h"
#include "sim/machine/written_bits.h"
#include "sim/support/mapping.h"

namespace ascsim {

// What never-written memory reads as: NaN in every float type, and -1 in the integers.
inline constexpr int kUninitByte = 0xFF;

// The call that first read some uninitialised data, and the bytes that it read.
struct UninitOrigin {
  enum class Cause : std::uint8_t {
    unwritten,
    overrun,         // a register load ran past its buffer, in which `source` starts
    race,            // a register load can overtake its function's store to `source`
    empty_register,  // one that this vector function has not written
  };

  const char* call = nullptr;  // null for bytes that nothing has written
  Site site{};
  Range source{};
  Cause cause = Cause::unwritten;
};

// The host addresses lie below 2 GiB and are aligned, so that their low bits are the device's.
class LocalMemory {
 public:
  // Makes every byte uninitialised. The cost follows what was touched, not the size.
  void reset(std::int64_t bytes);
  // Leaves it with no bytes until the next reset().
  void remove() {
    size_ = 0;
    deferred_.clear();
  }

  // The caller may keep this pointer and use any byte, so no later load of the block is deferred.
  std::byte* data() const {
    if (defers_loads_) [[unlikely]] {
      defers_loads_ = false;
      deferred_.complete({0, size_}, base());
    }
    return arena_.data();
  }
  // The same pointer, for use at once and only within `bytes`.
  std::byte* data_for(Range bytes) {
    if (!deferred_.empty()) deferred_.complete(bytes, arena_.data());
    return arena_.data();
  }
  // The same pointer, behind which the bytes of deferred loads are missing.
  std::byte* base() const { return arena_.data(); }
  std::int64_t size() const { return size_; }
  // Whether a host address lies in the memory or in the guard pages around it.
  bool reserves(const void* pointer) const { return arena_.reserves(pointer); }
  // Of any host address, inside the memory or not.
  std::int64_t offset_of(const void* pointer) const {
    return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(pointer) -
                                     reinterpret_cast<std::uintptr_t>(base()));
  }

  // To be called for every range that is written; it lies inside the memory and is not empty.
  void touch(Range range) {
    touched_chunks_ |= (std::uint64_t{2} << ((range.end - 1) >> chunk_shift_)) -
                       (std::uint64_t{1} << (range.begin >> chunk_shift_));
  }

  // ---- Deferred loads. Whoever defers one must complete it before its source can change.
  bool defers_loads() const { return defers_loads_; }
  void defer_load(const DeferredLoads::Load& load) { deferred_.add(load, base()); }
  void complete_loads_from(std::span<const std::byte> source) {
    if (!deferred_.empty()) deferred_.complete_from(source, base());
  }
  void complete_changeable_loads() {
    if (!deferred_.empty()) deferred_.complete_changeable(base());
  }
  // Calls visit(Range piece, const std::byte* contents) for the consecutive pieces of `bytes`.
  template <class Visit>
  void for_each_piece(Range bytes, Visit&& visit) const {
    deferred_.for_each_piece(bytes, base(), visit);
  }
  // The bytes in one piece, to be read at once. They may still lie in GM.
  const std::byte* contents(Range bytes, std::int64_t alignment);

  WrittenBits& written() { return written_; }
  const WrittenBits& written() const { return written_; }
  void write_uninit(Range range, const UninitOrigin& origin);
  // Meaningful only for an unwritten byte, and only to the nearest block.
  UninitOrigin origin_of(std::int64_t address) const;

 private:
  Mapping arena_;
  std::int64_t size_ = 0;
  int chunk_shift_ = 0;  // the arena is 64 chunks
  std::uint64_t touched_chunks_ = 0;
  mutable bool defers_loads_ = false;
  mutable DeferredLoads deferred_;
  WrittenBits written_;
  std::vector<UninitOrigin> origins_;  // by block
};

}  // namespace ascsim
