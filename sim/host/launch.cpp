// What host code's <<<>>> launches and platform queries do.
#include <fmt/core.h>

#include "sim/abi/host.h"
#include "sim/host/host_memory.h"
#include "sim/host/process_session.h"

namespace ascsim {

Session& Session::current() {
  Session* const own = of_this_thread();
  return own != nullptr ? *own : process_session();
}

void abi::launch(const HostLaunch& launch) {
  Session& session = Session::current();
  const std::lock_guard lock(session.mutex());
  LaunchMemory memory(session.device().memory());
  for (int at = 0; at < launch.argument_count; ++at) {
    memory.borrow(launch.pointers[at], fmt::format("argument {}", at + 1));
  }
  session.enqueue(
      {launch.kernel, launch.arch, launch.auto_sync, [&launch] { launch.body(launch.context); },
       launch.vf_fusion, std::span(launch.pointers, launch.argument_count)},
      launch.blocks, launch.site);
  if (launch.stream == torch_stream()) session.throw_if_faulted();
}

void* abi::torch_stream() {
  static char handle;
  return &handle;
}

abi::Platform abi::platform() {
  const Chip& chip = Session::current().device().chip();
  return {chip.arch(),
          chip.core_count(),
          chip.ub_bytes(),
          static_cast<std::int64_t>(chip.values().at("l2.bytes").value),
          chip.cube_core_count(),
          chip.l1_bytes(),
          chip.l0a_bytes(),
          chip.l0b_bytes(),
          chip.l0c_bytes(),
          chip.bias_table_bytes(),
          chip.scale_buffer_bytes()};
}

}  // namespace ascsim
