// Declares each renamed Reg:: call twice: under its present name, and under its old one.
#pragma once

#include "sim/ascendc/reg/registers.h"

#define ASCSIM_NAMED(present, old) present
#include "sim/ascendc/reg/renamed_compute.h"
#include "sim/ascendc/reg/renamed_memory.h"
#undef ASCSIM_NAMED

#define ASCSIM_NAMED(present, old) old
#include "sim/ascendc/reg/renamed_compute.h"
#include "sim/ascendc/reg/renamed_memory.h"
#undef ASCSIM_NAMED

namespace AscendC::Reg {

template <class T = DefaultType, class U>
ASCSIM_REG_CALL void Load(U& dst, T* src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load_unaligned(kForm<Call::Load, T, U>, dst.reg, nullptr, src, 0, site);
}

template <class T = DefaultType, class U>
ASCSIM_REG_CALL void Store(T* dst, U& src, uint32_t count = 256 * U::REG_NUM / sizeof(T),
                           ASCSIM_SITE) {
  using namespace ascsim::reg;
  store_unaligned(kForm<Call::Store, T, U>, dst, src.reg, nullptr, count, site);
}

}  // namespace AscendC::Reg
