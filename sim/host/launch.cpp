// What host code's <<<>>> launches and platform queries do.
#include "sim/abi/host.h"
#include "sim/host/process_session.h"

namespace ascsim {

Session& Session::current() {
  Session* const own = of_this_thread();
  return own != nullptr ? *own : process_session();
}

void abi::launch(const HostLaunch& launch) {
  Session& session = Session::current();
  const std::lock_guard lock(session.mutex());
  session.enqueue({launch.kernel, launch.arch, launch.auto_sync,
                   [&launch] { launch.body(launch.context); }, launch.vf_fusion},
                  launch.blocks, launch.site);
}

abi::Platform abi::platform() {
  const Chip& chip = Session::current().device().chip();
  return {chip.arch(), chip.core_count(), chip.ub_bytes(),
          static_cast<std::int64_t>(chip.values().at("l2.bytes").value)};
}

}  // namespace ascsim
