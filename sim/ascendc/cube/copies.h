// The forms of DataCopy that are meant for the cube's memories.
#pragma once

#include "sim/ascendc/base/buffers.h"
#include "sim/ascendc/base/copy.h"
#include "sim/ascendc/cube/params.h"

namespace AscendC {

// On these chips the extra parameters have no effect, and the copy is a plain one.
template <class T, template <class> class To, template <class> class From>
void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& /*enhanced*/, ASCSIM_SITE) {
  DataCopy(dst, src, params, site);
}

#define ASCSIM_CUBE_COPY(what, ...)                                                         \
  template <class T, class U, template <class> class To, template <class> class From>       \
  [[gnu::always_inline]] inline void DataCopy(const To<T>& /*dst*/, const From<U>& /*src*/, \
                                              __VA_ARGS__, ASCSIM_SITE) {                   \
    ASCSIM_NOT_MODELLED(what ", or any of the cube");                                       \
  }
ASCSIM_CUBE_COPY("DataCopy that converts", const DataCopyParams&, const DataCopyEnhancedParams&)
ASCSIM_CUBE_COPY("DataCopy from L0C",
                 std::enable_if_t<sizeof(U) == 4, const DataCopyCO12DstParams&>)
#undef ASCSIM_CUBE_COPY

template <TPosition position, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<position, TPosition::TSCM, depth, mask>;

}  // namespace AscendC
