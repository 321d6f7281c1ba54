// Lets a parameter struct have the device's narrow fields and still notice a value that overflows.
#pragma once

#include <cstdint>

namespace ascsim::abi {

// What the struct's constructor was given for its N fields, before they narrowed. The fields
// themselves keep their plain types, so that std::min and references work on them.
template <int N>
struct Given {
  std::int64_t values[N] = {};

  // The value meant for field `index`: the given one, unless the field has changed since.
  template <class Field>
  constexpr std::int64_t meant(int index, Field field) const {
    return static_cast<Field>(values[index]) == field ? values[index]
                                                      : static_cast<std::int64_t>(field);
  }
};

}  // namespace ascsim::abi
