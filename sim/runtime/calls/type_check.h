// Refuses an element type that a call lacks on the device.
#pragma once

#include <fmt/core.h>

#include "sim/runtime/operation.h"

namespace ascsim {

inline void require_type(const Operation& op, DataType type, TypeSet allowed) {
  if (allowed.contains(type)) return;
  std::string names;
  for (int index = 0; index < kDataTypeCount; ++index) {
    const auto other = static_cast<DataType>(index);
    if (!allowed.contains(other)) continue;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name_of(other));
  }
  op.stop(FindingKind::unsupported, fmt::format("{} does not take {} on {}; it takes {}", op.call,
                                                name_of(type), name_of(op.arch()), names));
}

}  // namespace ascsim
