// Linked into a program with --wrap=aclrtMemcpy, this prints all that it reads from the device.
#include <cstdio>

#include "acl/acl.h"

extern "C" decltype(aclrtMemcpy) __real_aclrtMemcpy;

extern "C" aclError __wrap_aclrtMemcpy(void* dst, size_t dst_max, const void* src, size_t bytes,
                                       aclrtMemcpyKind kind) {
  const aclError status = __real_aclrtMemcpy(dst, dst_max, src, bytes, kind);
  if (kind != ACL_MEMCPY_DEVICE_TO_HOST) return status;
  constexpr size_t kLineBytes = 32;
  for (size_t at = 0; at < bytes; at += kLineBytes) {
    char line[2 * kLineBytes + 1] = {};
    for (size_t i = 0; i < 2 * kLineBytes && at + i / 2 < bytes; ++i) {
      const unsigned byte = static_cast<const unsigned char*>(dst)[at + i / 2];
      line[i] = "0123456789abcdef"[i % 2 == 0 ? byte >> 4 : byte & 15];
    }
    std::printf("copied %zu: %s\n", at, line);
  }
  return status;
}
