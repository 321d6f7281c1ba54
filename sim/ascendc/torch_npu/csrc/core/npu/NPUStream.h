// The device and the stream of a PyTorch binding. There is one of each.
#pragma once

#include "sim/ascendc/torch_npu/cpu_as_device.h"

namespace c10_npu {

// A launch on this stream throws if its kernel has an error.
class NPUStream {
 public:
  aclrtStream stream(bool /*wait_for_queue*/ = true) const { return ascsim::abi::torch_stream(); }
  operator aclrtStream() const { return stream(); }  // NOLINT: implicit
  c10::DeviceIndex device_index() const { return 0; }
  void synchronize() const {}
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex /*device*/ = -1) { return {}; }
inline NPUStream getDefaultNPUStream(c10::DeviceIndex /*device*/ = -1) { return {}; }

inline c10::DeviceIndex current_device() { return 0; }
inline c10::DeviceIndex device_count() { return 1; }
inline aclError GetDevice(std::int32_t* device) { return aclrtGetDevice(device); }
inline bool npuSynchronizeDevice(bool /*check_error*/ = true) { return true; }

class NPUGuard {
 public:
  template <class... Device>
  explicit NPUGuard(const Device&... /*device*/) {}
};
using OptionalNPUGuard = NPUGuard;

}  // namespace c10_npu
