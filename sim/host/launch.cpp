// What host code's <<<>>> launches and platform queries do.
#include <fmt/core.h>

#include "sim/abi/host.h"
#include "sim/host/device_selector.h"
#include "sim/host/host_memory.h"
#include "sim/host/process_session.h"

namespace ascsim {
namespace {

// The kernel has its own copy of the arguments, because it may run after the host has gone on.
Kernel kernel_of(const abi::HostLaunch& launch) {
  struct Arguments {
    std::vector<std::byte> context;
    std::vector<const void*> pointers;
  };
  const auto* const context = static_cast<const std::byte*>(launch.context);
  const auto arguments = std::make_shared<Arguments>(
      Arguments{{context, context + launch.context_bytes},
                {launch.pointers, launch.pointers + launch.argument_count}});
  const auto body = [arguments, call = launch.body] { call(arguments->context.data()); };
  return {launch.kernel, launch.arch,      launch.auto_sync,
          body,          launch.vf_fusion, arguments->pointers};
}

}  // namespace

Session& Session::current() {
  Session* const own = of_this_thread();
  if (own != nullptr) return *own;
  const DeviceSelector* const platform = DeviceSelector::active();
  return platform != nullptr ? platform->session() : process_session();
}

DeviceSelector*& DeviceSelector::active() {
  static DeviceSelector* selector = nullptr;
  return selector;
}

void abi::launch(const HostLaunch& launch) {
  Session& session = Session::current();
  const std::lock_guard lock(session.mutex());
  LaunchMemory memory(session.device().memory());
  for (int at = 0; at < launch.argument_count; ++at) {
    memory.borrow(launch.pointers[at], fmt::format("argument {}", at + 1));
  }
  session.enqueue(kernel_of(launch), launch.blocks, launch.site, launch.stream);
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
