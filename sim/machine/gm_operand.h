// A checked place in GM, through which a call moves bytes.
#pragma once

#include "sim/machine/global_memory.h"

namespace ascsim {

class DeferredStores;

// The GM side of a call, once checked. Offsets count from the operand's own start.
class GmOperand {
 public:
  GmOperand(GmBuffer& buffer, std::int64_t start) : buffer_(&buffer), start_(start) {}

  std::int64_t address() const { return buffer_->address + start_; }  // simulated
  GmBuffer& buffer() const { return *buffer_; }

  // The buffer's padding is not host memory: it reads as uninitialised data, and what is stored
  // there is lost.
  void load(void* to, std::int64_t offset, std::int64_t bytes) const;
  void store(std::int64_t offset, const void* from, std::int64_t bytes) const;
  // The same for bytes that lie in GM. A long store to a large buffer is left to `later`.
  void store(std::int64_t offset, const std::byte* from, std::int64_t bytes,
             DeferredStores& later) const;
  // Where the operand starts on the host, or null if these offsets reach into the padding.
  const std::byte* in_place(Range offsets) const {
    return start_ + offsets.end <= buffer_->bytes ? buffer_->data + start_ : nullptr;
  }

 private:
  bool is_bulk(std::int64_t bytes) const;

  GmBuffer* buffer_;
  std::int64_t start_;
};

}  // namespace ascsim
