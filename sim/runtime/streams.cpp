#include "sim/runtime/streams.h"

namespace ascsim {

std::atomic<int>& Streams::created() {
  static std::atomic<int> count = 0;
  return count;
}

}  // namespace ascsim
