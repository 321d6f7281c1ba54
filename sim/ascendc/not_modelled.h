// The calls that ascsim does not model. They build, and reaching one stops the launch with an
// error that names it.
#pragma once

#include "sim/abi/cube_loads.h"
#include "sim/abi/system.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/not_modelled_calls.h"

namespace ascsim {

// Any first argument, with the place of the call. It is a worse match than any of a user's own
// overloads, as is the ellipsis that follows it.
struct AnyArgument {
  template <class T>
  AnyArgument(const T& /*argument*/, ASCSIM_SITE) : site(site) {}

  Site site;
};

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_RETIRED(Name)                                                            \
  ASCSIM_REFUSE(Name, ASCSIM_LIST_BLOCKER(#Name " exists only on chips older than A2"); \
                ascsim::abi::retired_call(#Name, site))
ASCSIM_RETIRED_CALLS(ASCSIM_RETIRED)
#undef ASCSIM_RETIRED

#define ASCSIM_REFUSE_FEATURE(Name, feature)                                                \
  ASCSIM_REFUSE(Name, ASCSIM_LIST_BLOCKER("ascsim does not model " feature " (" #Name ")"); \
                ascsim::abi::cube::refuse_unmodelled(feature " (" #Name ")", site))
ASCSIM_UNMODELLED_CALLS(ASCSIM_REFUSE_FEATURE)
#undef ASCSIM_REFUSE_FEATURE

}  // namespace AscendC

// A SIMT function may be declared, and its first use is refused while compiling.
#if __has_attribute(unavailable)
#define __simt_vf__ __attribute__((unavailable("ascsim does not model SIMT code (__simt_vf__)")))
#else
#define __simt_vf__ _Pragma("GCC error \"ascsim does not model SIMT code (__simt_vf__)\"")
#endif
#define __simt_callee__
#define __launch_bounds__(...)
