// Calls ScaleAdd through its aclnn pair, as a program for a device does.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnn_scale_add.h"

int main() {
  const int64_t shape[] = {64, 1000};
  std::vector<float> host(shape[0] * shape[1], 1.5f);
  const size_t bytes = host.size() * sizeof(float);
  aclrtStream stream = nullptr;
  void *x_data = nullptr, *y_data = nullptr, *workspace = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc(&x_data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y_data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x_data, bytes, host.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  aclTensor* x = aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, x_data);
  aclTensor* y = aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, y_data);

  uint64_t workspace_bytes = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnScaleAddGetWorkspaceSize(x, x, 3.0, y, &workspace_bytes, &executor) != 0) return 1;
  aclrtMalloc(&workspace, workspace_bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnScaleAdd(workspace, workspace_bytes, executor, stream);
  aclrtSynchronizeStream(stream);

  aclrtMemcpy(host.data(), bytes, y_data, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("y = %g\n", host.back());
  aclDestroyTensor(x);
  aclDestroyTensor(y);
  for (void* memory : {x_data, y_data, workspace}) aclrtFree(memory);
  aclrtDestroyStream(stream);
  return aclFinalize();
}
