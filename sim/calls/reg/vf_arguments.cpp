#include "sim/abi/vf_arguments.h"

#include "sim/calls/reg/function.h"
#include "sim/exec/operation.h"

namespace ascsim {

void abi::warn_of_struct_argument() {
  const Core& core = *Core::current();
  const Site site = core.function.site.line != 0 ? core.function.site : core.last_site();
  perform("asc_vf_call", site, [](Operation& op) {
    op.warn(FindingKind::unsupported,
            "gives this function a struct, but a device passes only pointers and numbers");
  });
}

}  // namespace ascsim
