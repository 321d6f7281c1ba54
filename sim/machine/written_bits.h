// For each byte of a local memory, whether it holds a value or uninitialised data.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "sim/isa/footprint.h"

namespace ascsim {

// Every range lies inside the memory.
class WrittenBits {
 public:
  void resize(std::int64_t bytes);

  bool all(Range range) const;
  void assign(Range range, bool written);

  // The same for one vector, at a multiple of 8.
  bool has_vector(std::int64_t address) const {
    ByteMask bits;
    std::memcpy(&bits, reinterpret_cast<const char*>(words_.data()) + (address >> 3), sizeof bits);
    return bits.all();
  }
  void set_vector(std::int64_t address) {
    std::memset(reinterpret_cast<char*>(words_.data()) + (address >> 3), 0xFF, sizeof(ByteMask));
  }

  // The bits of the 256 bytes from `address`; those past the end of the memory are 0.
  ByteMask at(std::int64_t address) const;
  // Changes the bits that `which` selects.
  void assign(std::int64_t address, const ByteMask& which, const ByteMask& written);

  // Calls visit(Range) for each run of uninitialised data, in ascending order.
  template <class Visit>
  void for_each_unwritten(Range range, Visit&& visit) const {
    for (std::int64_t begin = find(false, range); begin < range.end;) {
      const std::int64_t end = find(true, {begin, range.end});
      visit(Range{begin, end});
      begin = find(false, {end, range.end});
    }
  }

 private:
  // The first byte whose bit is `value`, or range.end.
  std::int64_t find(bool value, Range range) const;

  std::vector<std::uint64_t> words_;
};

}  // namespace ascsim
