// The record of a copy to or from GM.
#pragma once

#include <cstdint>

#include "sim/isa/pipe.h"

namespace ascsim {

// Bursts between GM and a local memory. The role of the pipe gives the direction. Strides run from
// start to start, in bytes.
struct Transfer {
  std::int64_t gm_address = 0;
  std::int64_t gm_stride = 0;
  std::uint32_t burst_bytes = 0;
  std::uint32_t bursts = 1;
  CacheHint hint = CacheHint::normal;
  bool atomic = false;
  bool continued = false;    // a later outer-loop step of one call: the scalar unit pays nothing
  bool to_fractals = false;  // ND2NZ into L1: each burst is one row of a matrix
  Space local = Space::ub;
  std::uint32_t local_address = 0;  // the hull of the bytes in that memory
  std::uint32_t local_bytes = 0;    // 0 if it is not known
};

}  // namespace ascsim
