// A binding as it is written for a device.
#include "aclrtlaunch_add_kernel.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"
// PyTorch's remaining headers may follow those of torch_npu.
#include <torch/extension.h>

at::Tensor add(const at::Tensor& x, const at::Tensor& y) {
  TORCH_CHECK(x.device().type() == at::kPrivateUse1, "x must be on the NPU");
  const at::Tensor z = at::empty_like(x);
  const at::Tensor y_there = y.pin_memory().to(c10::Device(c10::DeviceType::PrivateUse1, 0));
  const aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand command;
  command.Name("add").SetCustomHandler([=]() -> int {
    return ACLRT_LAUNCH_KERNEL(add_kernel)(1, stream, x.data_ptr(), y_there.data_ptr(),
                                           z.data_ptr(), x.numel());
  });
  command.Run();
  return z;
}

TORCH_LIBRARY(example, library) { library.def("add(Tensor x, Tensor y) -> Tensor"); }
TORCH_LIBRARY_IMPL(example, PrivateUse1, library) { library.impl("add", &add); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("add", &add); }
