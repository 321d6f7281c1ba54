// Makes PyTorch's CPU stand for the NPU in an extension. Every torch_npu header includes it.
#pragma once

// The macros below must come after every header of PyTorch that uses their names.
#include <ATen/ATen.h>
#include <ATen/autocast_mode.h>
#include <ATen/core/interned_strings.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <torch/csrc/profiler/orchestration/observer.h>
#include <torch/library.h>

#include "sim/abi/host.h"
#include "sim/ascendc/acl/acl.h"

// Bindings expect these names to come along.
using std::string;
using std::tuple;
using std::vector;

namespace ascsim::pytorch {

// A launch gets bare pointers, so the runtime learns from the allocator where each tensor ends.
class ReportingAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(std::size_t bytes) override {
    void* const data = c10::alloc_cpu(bytes);
    abi::tensor_allocated(data, static_cast<std::int64_t>(bytes));
    return {data, data, &release, c10::Device(c10::DeviceType::CPU)};
  }
  c10::DeleterFnPtr raw_deleter() const override { return &release; }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

 private:
  static void release(void* data) {
    abi::tensor_freed(data);
    c10::free_cpu(data);
  }
};

// It is set when the extension is loaded, and never deleted, since tensors live until the very end.
inline const bool kAllocatorIsSet = (c10::SetCPUAllocator(new ReportingAllocator), true);

}  // namespace ascsim::pytorch

// PrivateUse1 is PyTorch's name for the NPU, both as a device and as a dispatch key.
#define PrivateUse1 CPU
#define kPrivateUse1 kCPU
#define AutogradPrivateUse1 AutogradCPU
#define is_privateuseone is_cpu
// A PyTorch without an accelerator cannot pin memory.
#define pin_memory(...) clone()

#define ASCEND_LOGD(...) aclAppLog(ACL_DEBUG, __func__, __FILE__, __LINE__, __VA_ARGS__)
#define ASCEND_LOGI(...) aclAppLog(ACL_INFO, __func__, __FILE__, __LINE__, __VA_ARGS__)
// Bindings warn of every optional library function that they do not find.
#define ASCEND_LOGW(...) ASCEND_LOGI(__VA_ARGS__)
#define ASCEND_LOGE(...) aclAppLog(ACL_ERROR, __func__, __FILE__, __LINE__, __VA_ARGS__)

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::CPU; }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && tensor.is_cpu(); }
inline bool is_npu(const at::Device& device) { return device.is_cpu(); }

}  // namespace torch_npu::utils
