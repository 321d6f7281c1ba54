// sim/ascendc/prelude.h sends the C library's ways of ending the process here. In a kernel they end
// only the launch.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "sim/exec/operation.h"

namespace ascsim {
namespace {

// Returns only in host code.
void stop_if_in_kernel(const char* call, int status, const void* return_address) {
  Core* core = Core::current();
  if (core == nullptr) return;
  const Site last_site = core->last_site();
  perform(call, last_site, [&](Operation& op) {
    const void* instruction = static_cast<const char*>(return_address) - 1;
    CallContext(op.core, call, op.core.launch().code_sites.site_of(instruction, last_site))
        .stop(FindingKind::crash, fmt::format("the kernel called {}({})", call, status),
              {{Site{}, "a device has no such function; use return, or Trap to stop the launch"}});
  });
}

}  // namespace

#define ASCSIM_EXIT_HOOK(hook, name)                               \
  extern "C" [[noreturn]] void hook(int status) {                  \
    stop_if_in_kernel(#name, status, __builtin_return_address(0)); \
    ::name(status);                                                \
  }
ASCSIM_EXIT_HOOK(ascsim_exit, exit)
ASCSIM_EXIT_HOOK(ascsim_quick_exit, quick_exit)
ASCSIM_EXIT_HOOK(ascsim_posix_exit, _exit)
ASCSIM_EXIT_HOOK(ascsim_c_exit, _Exit)

}  // namespace ascsim
