// The bounds-checked copy and fill that the toolkit links into every program.
#pragma once

#include <errno.h>
#include <stddef.h>
#include <string.h>

#define EOK 0
typedef int errno_t;

static inline errno_t memcpy_s(void* dst, size_t dst_max, const void* src, size_t bytes) {
  if (!dst || !src || bytes > dst_max) return ERANGE;
  memcpy(dst, src, bytes);
  return EOK;
}

static inline errno_t memset_s(void* dst, size_t dst_max, int value, size_t bytes) {
  if (!dst || bytes > dst_max) return ERANGE;
  memset(dst, value, bytes);
  return EOK;
}
