// Sees a value on its way into a narrow field. The rewriter turns `params.blockLen = n` into
// `params.blockLen = Assigned{"blockLen"} = n`.
#pragma once

#include <cstdint>
#include <type_traits>

namespace ascsim::abi {

// A value that does not fit is remembered for the call that is next given `kept` in a field of this
// name, since one that no call uses does no harm.
void note_assignment(const char* field, std::int64_t meant, std::int64_t kept);

template <class Value>
struct AssignedInteger {
  const char* field;
  Value value;

  template <class Field>
  constexpr operator Field() const {
    const auto kept = static_cast<Field>(value);
    if constexpr (std::is_integral_v<Field>) {
      if (!__builtin_is_constant_evaluated()) {
        note_assignment(field, static_cast<std::int64_t>(value), kept);
      }
    }
    return kept;
  }
};

struct Assigned {
  const char* field;

  template <class Value>
  constexpr auto operator=(Value value) const {
    if constexpr (std::is_integral_v<Value>) {
      return AssignedInteger<Value>{field, value};
    } else {
      return value;
    }
  }
};

}  // namespace ascsim::abi
