// An array that a kernel's source declares __gm__ is part of GM, like an argument.
#include <fmt/core.h>

#include "sim/abi/instrumentation.h"
#include "sim/exec/operation.h"

void ascsim::abi::ascsim_gm_array(void* data, std::int64_t bytes, int writable,
                                  std::uint32_t line) {
  if (Core::current() == nullptr) return;  // host code may read it too
  perform("a __gm__ array", Core::current()->last_site(), [&](Operation& op) {
    GlobalMemory& memory = op.core.launch().memory;
    if (const GmBuffer* known = memory.find(data); known != nullptr && known->data == data) return;
    memory.attach(data, bytes, fmt::format("the __gm__ array of line {}", line), writable != 0);
  });
}
