// A row in a table of chip keys, and the ranges that such rows share.
#pragma once

#include <optional>

#include "models/config/parameters.h"

namespace ascsim::models::keys {

struct Domain {
  const char* unit;
  double least;
  double most;
  bool whole = false;
};

template <class Owner>
struct Key {
  const char* name;
  Number Owner::*field;
  Domain domain;
  std::optional<Arch> only{};
  bool added = false;  // since format 1 was released, so a complete chip file may lack it
};

inline constexpr bool kAdded = true;

inline constexpr Domain kCycles{"cycles", 0, 1e4};
inline constexpr Domain kNs{"ns", 0, 1e6};
inline constexpr Domain kMhz{"MHz", 1, 1e5};
inline constexpr Domain kGbPerS{"GB/s", 1, 1e7};
inline constexpr Domain kBytesPerCycle{"bytes/cycle", 0.125, 65536};
inline constexpr Domain kSwitch{"0 or 1", 0, 1, true};
inline constexpr Domain kShare{"ratio", 0.01, 1};
inline constexpr Domain kSpread{"ratio", 0, 10};
constexpr Domain count(double least, double most) { return {"count", least, most, true}; }
constexpr Domain bytes(double least, double most) { return {"bytes", least, most, true}; }

using P = Parameters;
inline constexpr Arch k2201 = Arch::dav_2201;
inline constexpr Arch k3510 = Arch::dav_3510;

}  // namespace ascsim::models::keys
