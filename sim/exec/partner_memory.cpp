#include "sim/exec/partner_memory.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

Core& partner_of(const CallContext& op, Space space, int sub_block) {
  const BlockLayout& layout = op.core.launch().layout;
  const bool on_cube = is_cube_block(op.core.block());
  if (on_cube ? sub_block >= layout.vector_cores : layout.cube_cores == 0) {
    op.stop(FindingKind::kernel_type,
            fmt::format("{} needs the {} of {}, which the kernel's type does not have", op.call,
                        name_of(space),
                        on_cube ? fmt::format("vector core {}", sub_block) : "a cube core"));
  }
  const int member = on_cube ? sub_block : layout.vector_cores;
  return op.core.scheduler().core(layout.core_at(layout.slot_of(op.core.index()), member));
}

}  // namespace

PartnerMemory::PartnerMemory(const CallContext& op, Space space, int sub_block)
    : core_(op.core), partner_(partner_of(op, space, sub_block)), space_(space) {
  std::swap(core_.state.memory(space_), partner_.state.memory(space_));
  core_.memory_owners[index_of(space_)] = partner_.index();
}

PartnerMemory::~PartnerMemory() {
  std::swap(core_.state.memory(space_), partner_.state.memory(space_));
  core_.memory_owners[index_of(space_)] = -1;
}

}  // namespace ascsim
