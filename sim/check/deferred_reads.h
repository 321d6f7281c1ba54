// Postpones the logging of large strided reads from GM buffers that the launch has not written. A
// matrix product reads each row of its inputs many times, and none of those reads can race before
// the first write to that buffer. So they are logged only when such a write occurs.
#pragma once

#include <unordered_map>
#include <vector>

#include "sim/check/access.h"
#include "sim/check/gm_log.h"

namespace ascsim::check {

class DeferredReads {
 public:
  // Returns whether it has taken the read, which then needs no check.
  bool take(const Access& read, const GmAccess& logged) {
    const Footprint& footprint = read.footprint;
    if (logged.small || footprint.inner.count < kFewestPieces || footprint.dense()) return false;
    Buffer& buffer = buffers_[read.gm_buffer];
    if (buffer.is_written || count_ == kMostReads) return false;
    buffer.reads.push_back({footprint, logged});
    ++count_;
    return true;
  }

  // To be called before each write is checked.
  void before_write(const Access& write, GmLog& log) {
    if (std::exchange(last_written_, write.gm_buffer) == write.gm_buffer) return;
    Buffer& buffer = buffers_[write.gm_buffer];
    buffer.is_written = true;
    for (const Read& read : std::exchange(buffer.reads, {})) {
      read.footprint.for_each_range([&](Range range) {
        log.for_each_page(range, [&](GmLog::Page& page, std::int64_t /*base*/, Range part) {
          page.append(AccessMode::read, part, read.logged);
        });
      });
      --count_;
    }
  }

 private:
  static constexpr std::int64_t kFewestPieces = 8;
  static constexpr int kMostReads = 1 << 17;  // which bounds the memory, at about 13 MB

  struct Read {
    Footprint footprint;
    GmAccess logged;
  };
  struct Buffer {
    bool is_written = false;
    std::vector<Read> reads;
  };

  std::unordered_map<std::int64_t, Buffer> buffers_;  // by address
  std::int64_t last_written_ = -1;
  int count_ = 0;
};

}  // namespace ascsim::check
