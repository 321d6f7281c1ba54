// Names from earlier toolkits, and the compiler's own for calls that Ascend C wraps.
#pragma once

#include "sim/ascendc/base/atomics.h"
#include "sim/ascendc/base/system.h"
#include "sim/ascendc/vector/mask.h"

// These act only in the vendor's CPU mode.
#ifndef ASSERT
#define ASSERT(...) ((void)0)
#endif
#define KERNEL_LOG(...) ((void)0)

namespace AscendC {

inline int64_t GetTaskRation() { return GetTaskRatio(); }

}  // namespace AscendC

inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }

inline void set_mask_count(ASCSIM_SITE) { AscendC::SetMaskCount(site); }
inline void set_mask_norm(ASCSIM_SITE) { AscendC::SetMaskNorm(site); }
inline void set_vector_mask(uint64_t high, uint64_t low, ASCSIM_SITE) {
  AscendC::SetVectorMask<half>(high, low, site);
}
inline void set_atomic_none(ASCSIM_SITE) { AscendC::DisableDmaAtomic(site); }
