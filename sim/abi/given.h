// Lets a parameter struct have the device's narrow fields and still notice a value that overflows.
#pragma once

#include <cstdint>

namespace ascsim::abi {

// An assignment whose value did not fit its field. A value that no call uses does no harm, so it
// is only remembered here. python/ascsim/_toolchain/ir/narrowed_fields.py adds the code that
// does so, and only clang's builds have it.
struct Assignment {
  std::int64_t field = 0;  // in bytes from this record, so that it holds for a struct's copy too
  std::int64_t meant = 0;

  std::int64_t distance_to(const void* address) const {
    return static_cast<const char*>(address) - reinterpret_cast<const char*>(this);
  }
  template <class Field>
  bool explains(const Field& value) const {
    return field != 0 && field == distance_to(&value) && static_cast<Field>(meant) == value;
  }
};

// Of a store through a reference or a pointer, which does not say what struct it is to. It is
// static so that it vanishes from a unit that makes no such store.
[[maybe_unused]] static Assignment last_indirect_assignment;

// As a block starts, since its stack may hold another struct where an earlier block's lay.
inline void forget_indirect_assignment() {
#ifdef __clang__
  last_indirect_assignment.field = 0;
#endif
}

// What the struct's constructor was given for its N fields, before they narrowed. The fields
// themselves keep their plain types, so that std::min and references work on them.
template <int N>
struct Given {
  std::int64_t values[N] = {};
  Assignment assignment = {};

  // The value meant for field `index`, which `field` must refer to in the struct itself.
  template <class Field>
  constexpr std::int64_t meant(int index, const Field& field) const {
#ifdef __clang__
    if (!__builtin_is_constant_evaluated()) {
      if (assignment.explains(field)) return assignment.meant;
      if (last_indirect_assignment.explains(field)) return last_indirect_assignment.meant;
    }
#endif
    return static_cast<Field>(values[index]) == field ? values[index]
                                                      : static_cast<std::int64_t>(field);
  }
};

}  // namespace ascsim::abi
