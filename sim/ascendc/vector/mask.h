// The mask register, for calls that are told not to set it themselves.
#pragma once

#include "sim/ascendc/vector/operands.h"

namespace AscendC {

inline void SetMaskCount(ASCSIM_SITE) { ascsim::abi::set_mask_mode("SetMaskCount", true, site); }
inline void SetMaskNorm(ASCSIM_SITE) { ascsim::abi::set_mask_mode("SetMaskNorm", false, site); }
inline void ResetMask(ASCSIM_SITE) {
  ascsim::abi::set_mask("ResetMask", FULL_MASK, FULL_MASK, site);
}

// Unlike a mask array, this takes the high word first.
template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, ASCSIM_SITE) {
  ascsim::abi::set_mask("SetVectorMask", maskHigh, maskLow, site);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int64_t len, ASCSIM_SITE) {
  ascsim::abi::set_mask_length(len, mode == MaskMode::COUNTER, site);
}

}  // namespace AscendC
