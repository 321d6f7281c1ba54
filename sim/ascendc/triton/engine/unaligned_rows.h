// Copies within UB on the 950, whose vector functions can load and store at any element.
#pragma once

#include "sim/ascendc/triton/engine/tile.h"
#include "sim/ascendc/triton/registers.h"

namespace ascsim::triton {

// Each row of both tiles is contiguous.
ASCSIM_ROUTINE void copy_unaligned_rows(const Tile& dst, const Tile& src, Site site) {
  constexpr int64_t kRegisterBytes = 256;
  const int64_t bytes = src.columns.size * size_of(src.type);
  const reg::FunctionScope function(site);
  for (int64_t plane = 0; plane < src.planes.size; ++plane) {
    for (int64_t row = 0; row < src.rows.size; ++row) {
      for (int64_t done = 0; done < bytes; done += kRegisterBytes) {
        Reg::RegTensor<uint8_t> part;
        Reg::Load(part, ub_pointer<uint8_t>(src.plane(plane).row(row).address(), done), site);
        Reg::Store(ub_pointer<uint8_t>(dst.plane(plane).row(row).address(), done), part,
                   smaller(kRegisterBytes, bytes - done), site);
      }
    }
  }
}

}  // namespace ascsim::triton
