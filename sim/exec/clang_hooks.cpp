// Where code that clang has built tells of its compiler, its accesses and its callers.
#include <string_view>

#include "sim/abi/compiler.h"
#include "sim/abi/instrumentation.h"
#include "sim/exec/operation.h"
#include "sim/exec/raw_access.h"
#include "sim/support/call_chains.h"

namespace ascsim::abi {
namespace {

const char* what_is_not_covered(Instrumentation instrumentation) {
  switch (instrumentation) {
    case Instrumentation::none:
      return "plain C++ and pointer accesses are not timed, and p[i] += x, offsets, assigned "
             "fields "
             "and the device's language are not checked; install clang 14 or later";
    case Instrumentation::accesses:
      return "plain C++ is not timed in a build for a debugger; add -O2, or leave out -g";
    case Instrumentation::all:
      break;
  }
  return "";
}

[[gnu::always_inline]] inline const void* on_access(const RawAccess& access, const char* file,
                                                    std::uint32_t line) {
  Core* core = core_that_reaches(access.pointer);
  if (core == nullptr) return access.pointer;
  return check_and_time(*core, access, line != 0 ? Site::here(file, line) : core->last_site());
}

}  // namespace

void note_compiler(const char* name, Instrumentation instrumentation) {
  perform<false>("a launch", Site{}, [&](Operation& op) {
    LaunchState& launch = op.core.launch();
    if (!launch.report.compiler.empty()) return;
    const std::string_view text = name;  // what follows the version is the vendor's remark
    launch.report.compiler = text.substr(0, text.find(' ', text.find(' ') + 1));
    launch.report.not_covered = what_is_not_covered(instrumentation);
    launch.times_pointers = instrumentation != Instrumentation::none;
  });
}

const void* ascsim_read(const void* pointer, std::uint64_t bytes, std::uintptr_t origin,
                        std::uint32_t alignment, const char* file, std::uint32_t line) {
  return on_access(
      {pointer, bytes, AccessMode::read, __builtin_return_address(0), alignment, origin}, file,
      line);
}

void ascsim_write(const void* pointer, std::uint64_t bytes, std::uintptr_t origin,
                  std::uint32_t alignment, const char* file, std::uint32_t line) {
  on_access({pointer, bytes, AccessMode::write, __builtin_return_address(0), alignment, origin},
            file, line);
}

std::uintptr_t ascsim_origin_of(const void* /*pointer*/) noexcept { return 0; }

std::uint32_t ascsim_callers() {
  const Core* core = Core::current();
  return core != nullptr ? core->callers : 0;
}

void ascsim_called_through(std::uint32_t outer, const CallLink* links) {
  Core* core = Core::current();
  if (core == nullptr) return;
  std::optional<std::uint32_t> chain = known_call_chain(outer, links);
  if (!chain) {  // inside a call, where no timeout can interrupt the change to the table
    chain = perform<false>("a call", core->last_site(),
                           [&](Operation& /*op*/) { return add_call_chain(outer, links); });
  }
  core->callers = *chain;
}

}  // namespace ascsim::abi
