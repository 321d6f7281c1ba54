// What a translated Triton kernel tells the checks about itself.
#include "sim/abi/equal_writes.h"
#include "sim/abi/unused_loads.h"
#include "sim/calls/library_state.h"
#include "sim/exec/operation.h"

namespace ascsim {

void abi::allow_equal_writes(Site site) {
  perform("allow_equal_writes", site, [](Operation& op) { op.core.library.is_from_triton = true; });
}

void abi::use_only_first_cores_loads(Site site) {
  perform("use_only_first_cores_loads", site, [](Operation& op) {
    op.core.library.discards_loads = op.core.block() % op.core.launch().layout.vector_cores != 0;
  });
}

}  // namespace ascsim
