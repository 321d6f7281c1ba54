#include "sim/abi/interned.h"

#include <cstring>

namespace ascsim {

void abi::read_interned(void* to, const void* interned, std::int64_t bytes) {
  std::memcpy(to, interned, bytes);
}

}  // namespace ascsim
