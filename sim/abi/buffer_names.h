// The names that a source gives its buffers and tensors, as the toolchain found them while it
// built that source.
#pragma once

#include <cstdint>

namespace ascsim::abi {

struct BufferName {
  const char* file;
  std::uint32_t line;  // one of the lines of the call that sets it up
  bool is_tensor;
  const char* name;
};

// Each object file calls this when it is loaded. `names` must lie in that object file.
void name_buffers(const BufferName* names, int count);

}  // namespace ascsim::abi
