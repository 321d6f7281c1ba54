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

// Most accesses are to the kernel's own stack. Out of line, this keeps the hooks short for those.
template <AccessMode kMode>
[[gnu::noinline]] const void* on_access(const void* pointer, std::uint64_t bytes,
                                        std::uintptr_t origin, std::uint32_t alignment,
                                        const char* file, std::uint32_t line, const void* hook) {
  Core& core = *Core::current();
  return check_and_time(core, {pointer, bytes, kMode, hook, alignment, origin},
                        line != 0 ? Site::here(file, line) : core.last_site());
}

// The chain that a link of calls last led to. It spares most calls the search of a larger table.
struct RecentChain {
  const CallLink* links = nullptr;
  std::uint32_t outer = 0;
  std::uint32_t chain = 0;
};
std::array<RecentChain, 256> recent_chains;

[[gnu::noinline]] void enter_chain(Core& core, std::uint32_t outer, const CallLink* links,
                                   RecentChain& recent) {
  // This runs as a call, so that no timeout can interrupt the change to the tables.
  perform<false>("a call", core.last_site(), [&](Operation& /*op*/) {
    recent = {links, outer, core.callers = call_chain(outer, links)};
  });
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
  if (core_that_reaches(pointer) == nullptr) return pointer;
  return on_access<AccessMode::read>(pointer, bytes, origin, alignment, file, line,
                                     __builtin_return_address(0));
}

void ascsim_write(const void* pointer, std::uint64_t bytes, std::uintptr_t origin,
                  std::uint32_t alignment, const char* file, std::uint32_t line) {
  if (core_that_reaches(pointer) == nullptr) return;
  on_access<AccessMode::write>(pointer, bytes, origin, alignment, file, line,
                               __builtin_return_address(0));
}

std::uintptr_t ascsim_origin_of(const void* /*pointer*/) noexcept { return 0; }

std::uint32_t ascsim_callers() {
  const Core* core = Core::current();
  return core != nullptr ? core->callers : 0;
}

void ascsim_called_through(std::uint32_t outer, const CallLink* links) {
  Core* core = Core::current();
  if (core == nullptr) return;
  if (links == nullptr) return void(core->callers = outer);
  const std::uintptr_t place = reinterpret_cast<std::uintptr_t>(links) / sizeof(CallLink) + outer;
  RecentChain& recent = recent_chains[place % recent_chains.size()];
  if (recent.links != links || recent.outer != outer)
    return enter_chain(*core, outer, links, recent);
  core->callers = recent.chain;
}

}  // namespace ascsim::abi
