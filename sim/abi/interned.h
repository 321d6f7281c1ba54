// Reading back what abi::intern has kept.
#pragma once

#include <cstdint>

namespace ascsim::abi {

// The bytes lie in the host's heap, where the pointer checks forbid a kernel's own code to read.
void read_interned(void* to, const void* interned, std::int64_t bytes);

}  // namespace ascsim::abi
