// Hands out local memory to a block's buffers: the TPipe's pools, and the TBufPools inside them.
// Both kinds of core lay out every memory, since one of them may write to a buffer of the other.
#pragma once

#include <optional>
#include <vector>

#include "sim/abi/buffers.h"
#include "sim/exec/operation.h"

namespace ascsim {

class Pools {
 public:
  struct Pool {
    Range bytes{};
    std::int64_t next = 0;
    std::int32_t region = -1;
    int buffers = 0;
    std::int64_t most_buffers = INT32_MAX;  // a TBufPool's bufIDSize
    Space space = Space::ub;
  };

  void open(const Operation& op, void* pipe);
  void close() { pipe_ = nullptr; }
  void* pipe() const { return pipe_; }
  Site pipe_site() const { return pipe_site_; }

  // `space` chooses among the TPipe's pools.
  Pool& at(const Operation& op, abi::Handle pool, Space space = Space::ub);
  abi::Handle add(const Pool& pool);
  // Places the next buffer of a pool, whose size rounds up to blocks, and returns its region.
  std::int32_t place(const Operation& op, abi::Handle pool, Space space, BufferRegion region,
                     std::int64_t bytes);

  // Stops the launch if the buffers do not fit in a memory. This is checked at the first use of a
  // buffer, and not in InitBuffer, so that the finding can list all buffers.
  void require_fit(const Operation& op) const {
    if (overflow_) stop_for_overflow(op, *overflow_, overflowed_);
  }
  [[noreturn]] static void stop_for_overflow(const Operation& op, Site site, Space space);

 private:
  void* pipe_ = nullptr;
  Site pipe_site_{};
  std::vector<Pool> pools_;  // the first are the TPipe's, by Space
  std::optional<Site> overflow_;
  Space overflowed_ = Space::ub;
};

// Stops for a position that has no local memory.
Space require_memory_at(const Operation& op, abi::Position position);
// The bytes that a kernel may use, on the kind of core that has this memory.
std::int64_t capacity_of(const Operation& op, Space space);

// The bytes at the top of UB in which the vendor's library for the 2201 keeps its temporary values.
inline constexpr std::int64_t kLibraryScratchBytes = 8 * 1024;

// Reports a buffer that reaches into the top `bytes` of UB, which the call overwrites.
void check_top_of_ub(const Operation& op, std::int64_t bytes, Severity severity);

}  // namespace ascsim
