// How a PyTorch binding makes its tensors. Every tensor has the plain format, ND.
#pragma once

#include <vector>

#include "sim/ascendc/torch_npu/csrc/framework/OpCommand.h"

namespace at_npu::native {

inline std::int64_t get_npu_format(const at::Tensor& /*tensor*/) { return ACL_FORMAT_ND; }

inline std::vector<std::int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
  return tensor.sizes().vec();
}

inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options,
                                    std::int64_t format, bool /*keep_format*/ = false) {
  TORCH_CHECK(format != ACL_FORMAT_FRACTAL_NZ && format != ACL_FORMAT_FRACTAL_Z &&
                  format != ACL_FORMAT_NC1HWC0,
              "ascsim does not model tensors of the format ", format);
  return at::empty(sizes, options);
}

class OpPreparation {
 public:
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes,
                                                const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like, c10::IntArrayRef sizes) {
    return at::empty(sizes, like.options());
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) {
    return at::empty(like.sizes(), like.options());
  }
};

class CalcuOpUtil {
 public:
  static std::int64_t GetTensorNpuFormat(const at::Tensor& tensor) {
    return get_npu_format(tensor);
  }
};

}  // namespace at_npu::native
