// The bytes of GM that one task reads and writes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/check/access.h"

namespace ascsim {

class GmUse {
 public:
  enum class Detail : std::uint8_t {
    hulls,  // for each buffer, one range from the first byte used to the last; it costs far less
    exact,
  };

  struct Conflict {
    Range bytes;  // the first that both use
    bool writes = false;
    bool other_writes = false;
  };

  explicit GmUse(Detail detail = Detail::exact) : detail_(detail) {}

  void add(const Access& access);
  void add(AccessMode mode, Range range);
  // Call it after the last add().
  void finish();

  // Two reads do not conflict, nor do two atomic accesses.
  std::optional<Conflict> conflict_with(const GmUse& other) const;

 private:
  struct Ranges {
    std::vector<Range> all;
    std::size_t merged = 0;  // how many were left when they were last sorted and merged

    void merge();
  };
  struct Hull {
    std::int64_t buffer;
    AccessMode mode;
    Range bytes;
  };

  Detail detail_;
  std::array<Ranges, 3> ranges_;  // by mode
  std::vector<Hull> hulls_;
};

}  // namespace ascsim
