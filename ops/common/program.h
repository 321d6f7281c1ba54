// What the stand-alone programs share: a device, and arrays on it.
#pragma once

#include <vector>

#include "host.h"

namespace vector_ops::host {

template <typename T>
class DeviceArray : public DeviceMemory {
 public:
  explicit DeviceArray(size_t size) : DeviceMemory(size * sizeof(T)), size_(size) {}
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    Copy(Address(), values.data(), ACL_MEMCPY_HOST_TO_DEVICE);
  }

  std::vector<T> Read() const {
    std::vector<T> values(size_);
    Copy(values.data(), Address(), ACL_MEMCPY_DEVICE_TO_HOST);
    return values;
  }

 private:
  void Copy(void* dst, const void* src, aclrtMemcpyKind kind) const {
    if (size_ > 0) {
      CheckAcl(aclrtMemcpy(dst, size_ * sizeof(T), src, size_ * sizeof(T), kind), "aclrtMemcpy");
    }
  }

  size_t size_;
};

// Takes what an op's host function returned, and waits for its kernels.
inline void Finish(const char* refusal, aclrtStream stream) {
  if (refusal != nullptr) {
    throw std::invalid_argument(refusal);
  }
  CheckAcl(aclrtSynchronizeStream(stream), "aclrtSynchronizeStream");
}

// Runs `countWrong(stream)` on device 0, prints its verdict, and returns main()'s exit status.
template <typename Check>
int RunOnDevice(const char* name, Check countWrong) {
  int64_t wrong = 0;
  const char* failure = RefusalOf([&] {
    aclrtStream stream = nullptr;
    CheckAcl(aclInit(nullptr), "aclInit");
    CheckAcl(aclrtSetDevice(0), "aclrtSetDevice");
    CheckAcl(aclrtCreateStream(&stream), "aclrtCreateStream");
    wrong = countWrong(stream);
    CheckAcl(aclrtDestroyStream(stream), "aclrtDestroyStream");
    CheckAcl(aclrtResetDevice(0), "aclrtResetDevice");
    CheckAcl(aclFinalize(), "aclFinalize");
    Require(wrong == 0, "%lld results are wrong", wrong);
  });
  std::printf("%s: %s\n", name, failure != nullptr ? failure : "passed");
  return failure != nullptr ? 1 : 0;
}

}  // namespace vector_ops::host
