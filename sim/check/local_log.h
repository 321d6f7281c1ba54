// Accesses to local memory in the order of their times, each with its exact footprint.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/check/clock.h"
#include "sim/check/origins.h"
#include "sim/check/range_log.h"

namespace ascsim::check {

class LocalLog {
 public:
  struct Hit {
    Time time = 0;
    OriginId origin = 0;
    Range bytes{};
  };

  // `hull` must be footprint.hull(). The callers have already computed it.
  void append(const Footprint& footprint, Range hull, Time time, OriginId origin);
  void clear();

  bool has_any_after(Time time) const { return !log_.empty() && log_.back().time > time; }

  // The newest access that shares a byte with the footprint, and whose time is strictly between
  // `after` and `before`.
  std::optional<Hit> newest(const Footprint& footprint, Range hull, Time after, Time before);

 private:
  static constexpr std::int32_t kDense = -1;

  struct Entry {
    Time time;
    std::int32_t begin;
    std::int32_t end;
    std::int32_t shape;  // an index into shapes_, or kDense
    OriginId origin;

    Range range() const { return {begin, end}; }
  };

  // No access after this time touches these bytes.
  struct Gap {
    Time after = 0;
    Range bytes{};
  };

  Footprint footprint_of(const Entry& entry) const;
  void drop_superseded();

  RangeLog<Entry> log_;
  std::vector<Footprint> shapes_;
  // The gaps that the last two searches found. A loop that advances through UB stays inside one
  // gap, and so needs only one search. There are two gaps, because the copies of a gather alternate
  // with the scalar reads of its indices.
  std::array<Gap, 2> gaps_{};
};

}  // namespace ascsim::check
