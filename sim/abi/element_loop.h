// The steps of a loop that the scalar unit runs over the elements of a tile. Such a loop often
// covers padding too, so never-written data passes through it as through a vector call.
#pragma once

#include <cstdint>

#include "sim/abi/vector.h"

namespace ascsim::abi {

// An element in a scalar register.
struct HeldElement {
  static constexpr std::int64_t kWritten = -1;

  std::uint64_t bits = 0;
  std::int64_t unwritten_at = kWritten;  // the address of never-written data that it comes from

  constexpr HeldElement also_from(const HeldElement& other) const {
    return {bits, unwritten_at == kWritten ? other.unwritten_at : unwritten_at};
  }
};

// These take the time of GetValue and SetValue.
HeldElement read_element(const LocalRef& from, Site site);
HeldElement read_element(const GmRef& from, Site site);
void write_element(const LocalRef& to, HeldElement element, Site site);
void write_element(const GmRef& to, HeldElement element, Site site);

// These give what a lane of the vector call would, in the time that the scalar unit needs.
HeldElement compute_element(VectorCall call, DataType type, HeldElement a, HeldElement b,
                            Site site);
HeldElement compare_elements(Comparison comparison, DataType type, HeldElement a, HeldElement b,
                             Site site);
// An integer that is cast to a narrower one wraps.
HeldElement cast_element(DataType to, DataType from, CastMode mode, HeldElement element, Site site);
// The time of integer operations, of which each needs the one before.
void integer_operations(int count, Site site);

}  // namespace ascsim::abi
