#include "sim/machine/core_state.h"

#include <fmt/core.h>

#include "sim/machine/cube_state.h"

namespace ascsim {

void CoreState::begin_block(const CoreKind& core_kind, int block_index, bool saturates_float16) {
  kind = &core_kind;
  block = block_index;
  for (LocalMemory& local : memories) local.remove();
  for (const MemorySpec& spec : kind->memories) {
    memory(spec.space).reset(spec.bytes);
  }
  // Code that both kinds of core run also places buffers in the memories of the other kind.
  for (int space = 0; space < kSpaceCount; ++space) layouts[space].reset(static_cast<Space>(space));
  control = ControlRegister(saturates_float16);
  vector = {};
  copy = {};
  cube = kind->is_cube() ? std::make_shared<CubeState>() : nullptr;
  mutexes = {};
}

std::string CoreState::describe(Range bytes, const GlobalMemory& gm) const {
  if (!is_gm(bytes.begin)) {
    const Space space = space_of(bytes.begin);
    return layout(space).describe(shifted(bytes, -first_address_of(space)));
  }
  const GmBuffer* buffer = gm.at(bytes.begin);
  const std::int64_t origin = buffer != nullptr ? buffer->address : kFirstGmAddress;
  return fmt::format("bytes {}..{} of {}", bytes.begin - origin, bytes.end - 1 - origin,
                     buffer != nullptr ? buffer->name : "GM");
}

}  // namespace ascsim
