// Refuses an element type or a rounding mode that a call lacks, and says what it has instead.
#pragma once

#include <string>
#include <vector>

#include "sim/calls/cast_modes.h"
#include "sim/exec/operation.h"

namespace ascsim {

struct TypePair {
  DataType source;
  DataType result;
};

// "half, float, half to float". Of the conversions, only those from `source` if there are any.
std::string offered_types(TypeSet types, const std::vector<TypePair>& conversions = {},
                          DataType source = DataType::other);
std::string offered_modes(CastModes modes);

// "<call> does not take <asked> on <architecture>; it takes <offered>"
[[noreturn]] void refuse_types(const Operation& op, const std::string& asked,
                               const std::string& offered);

inline void require_type(const Operation& op, DataType type, TypeSet allowed) {
  if (!allowed.contains(type)) refuse_types(op, name_of(type), offered_types(allowed));
}

// For a type that works here, but that the vendor does not list. `use` follows the type's name.
void warn_of_type(const Operation& op, DataType type, TypeSet listed, const char* use);

inline void expect_type(const Operation& op, DataType type, TypeSet listed, const char* use) {
  if (!listed.contains(type)) warn_of_type(op, type, listed, use);
}

}  // namespace ascsim
