// The buffers that a block has placed in UB, or in another local memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/abi/refs.h"
#include "sim/isa/footprint.h"
#include "sim/report/report.h"

namespace ascsim {

struct BufferRegion {
  enum class Kind : std::uint8_t { queue, buffer, pool, tensor, stack, array };

  Kind kind = Kind::buffer;
  Site site{};  // of the call that placed it
  Range bytes{};
  int number = 0;  // among the `count` buffers of its queue
  int count = 1;
  bool budgeted = true;   // false for a view of memory that another region accounts for
  bool retired = false;   // by a Reset; it is kept for the tensors that still refer to it
  bool free = false;      // between FreeTensor and the next AllocTensor
  bool released = false;  // by a Reset of its own pool, at `freed_at`
  std::uint32_t generation = 0;
  std::int32_t pool = -1;  // that handed it out
  Site freed_at{};

  // "'inQueueX' (buffer 1 of 2)", with the name as the source spells it where that can be read.
  std::string name() const;
};

class BufferLayout {
 public:
  void reset(Space space);

  // Returns the region's index. Placing the same region again, as a loop does, reuses it.
  std::int32_t add(const BufferRegion& region);
  BufferRegion& operator[](std::int32_t index) { return regions_[index]; }
  const BufferRegion& operator[](std::int32_t index) const { return regions_[index]; }
  std::int32_t size() const { return static_cast<std::int32_t>(regions_.size()); }
  // Retires the regions that lie inside `bytes`, but for `keep`.
  void retire(Range bytes, std::int32_t keep = -1);

  // A tensor over a whole region.
  abi::LocalRef ref_to(std::int32_t index) const;
  // The live region that holds this address and reaches furthest, or LocalRef::kNoRegion.
  std::int32_t find(std::int64_t address) const;
  // A live region, other than the stack, that reaches past this address; or LocalRef::kNoRegion.
  std::int32_t find_buffer_past(std::int64_t address) const;

  // The live buffers, a line for each queue or buffer.
  std::vector<UbBuffer> budget() const;
  std::int64_t used_bytes() const;
  // "bytes 0..63 of 'inQueueX' (buffer 1 of 2)"
  std::string describe(Range bytes) const;

 private:
  Space space_ = Space::ub;
  std::vector<BufferRegion> regions_;
};

}  // namespace ascsim
