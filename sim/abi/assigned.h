// The function that python/ascsim/_toolchain/ir/narrowed_fields.py calls before a kernel assigns
// to a parameter struct's field.
#pragma once

#include <cstdint>

#include "sim/abi/given.h"

#ifdef __clang__
// It has no debug information, so that it counts as none of the kernel's own work.
extern "C" __attribute__((used, always_inline, nodebug)) inline void ascsim_note_assignment(
    void* record, const void* field, std::int64_t meant, std::int64_t kept) {
  auto& assignment = *static_cast<ascsim::abi::Assignment*>(record);
  const std::int64_t distance = static_cast<const char*>(field) - static_cast<char*>(record);
  if (meant != kept) {
    assignment.field = distance;
    assignment.meant = meant;
  } else if (assignment.field == distance) {
    assignment.field = 0;
  }
}
#endif
