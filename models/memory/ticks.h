// SystemC's time as a plain number, which is much faster to compute with than sc_time.
#pragma once

#include <cstdint>
#include <systemc>

namespace ascsim::models {

// In units of the simulation's time resolution, which is 1 ps by default.
using Ticks = std::uint64_t;

inline double ticks_per_us() {
  return static_cast<double>(sc_core::sc_time(1, sc_core::SC_US).value());
}
inline double ticks_per_ns() { return ticks_per_us() / 1000; }

}  // namespace ascsim::models
