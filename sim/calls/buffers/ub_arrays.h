// The arrays that a kernel declares __ubuf__. They come first in UB, and the memory that a TPipe or
// a LocalMemAllocator hands out follows them.
#pragma once

#include <map>

#include "sim/exec/operation.h"

namespace ascsim {

class UbArrays {
 public:
  // The UB offset of the array with this key. The first call for a key places it.
  // The null key is that of every `extern` array, which takes the rest of UB.
  std::int64_t place(Operation& op, const void* key, std::int64_t bytes);
  // The end of the arrays that were placed while no TPipe existed.
  std::int64_t end() const { return end_; }
  // For a tensor that the kernel puts at an address of its own choice.
  void warn_of_overlap(const Operation& op, Range tensor) const;

 private:
  std::map<const void*, std::int32_t> regions_;
  std::int64_t end_ = 0;
};

}  // namespace ascsim
