// Hands out UB to a block's buffers: the TPipe's pool, and the TBufPools inside it.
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
  };

  void open(const Operation& op, void* pipe);
  void close() { pipe_ = nullptr; }
  void* pipe() const { return pipe_; }
  Site pipe_site() const { return pipe_site_; }

  Pool& at(const Operation& op, abi::Handle pool);
  abi::Handle add(const Pool& pool);
  // Places the next buffer of a pool, whose size rounds up to blocks, and returns its region.
  std::int32_t place(const Operation& op, abi::Handle pool, BufferRegion region,
                     std::int64_t bytes);

  // Stops if the buffers exceed UB. That waits for their first use, to list them all.
  void require_fit(const Operation& op) const {
    if (overflow_) stop_for_overflow(op, *overflow_);
  }
  [[noreturn]] static void stop_for_overflow(const Operation& op, Site site);

 private:
  void* pipe_ = nullptr;
  Site pipe_site_{};
  std::vector<Pool> pools_;
  std::optional<Site> overflow_;
};

// Stops for a position that is not in UB.
void require_ub_position(const Operation& op, abi::Position position);

// What the 2201's library keeps its own temporaries in, at the top of UB.
inline constexpr std::int64_t kLibraryScratchBytes = 8 * 1024;

// Reports a buffer that reaches into the top `bytes` of UB, which the call overwrites.
void check_top_of_ub(const Operation& op, std::int64_t bytes, Severity severity);

}  // namespace ascsim
