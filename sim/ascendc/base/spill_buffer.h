// TPipe's SPM buffer: a place in GM where a kernel parks what does not fit in UB.
#pragma once

#include "sim/ascendc/base/copy.h"
#include "sim/ascendc/base/sync.h"

namespace ascsim {

// The vendor's examples set no flags around these calls. It does not say which pipes the calls
// order, so here each orders all of them.
class SpillBuffer {
 public:
  template <class T>
  void InitSpmBuffer(const AscendC::GlobalTensor<T>& workspace, int64_t bytes) {
    space_ = workspace.ref();
    space_.bytes = space_.offset + bytes;
  }

  // `extent` is a count of elements or DataCopyParams, and `offset` is in bytes.
#define ASCSIM_SPILL_COPY(Name, Extent, ...)                                          \
  template <class T>                                                                  \
  void Name(const AscendC::LocalTensor<T>& tensor, Extent extent, int64_t offset = 0, \
            ASCSIM_SITE) {                                                            \
    const AscendC::GlobalTensor<T> space(space_.advanced(offset));                    \
    abi::pipe_barrier(PIPE_ALL, site);                                                \
    AscendC::DataCopy(__VA_ARGS__, extent, site);                                     \
    abi::pipe_barrier(PIPE_ALL, site);                                                \
  }
  ASCSIM_SPILL_COPY(WriteSpmBuffer, int64_t, space, tensor)
  ASCSIM_SPILL_COPY(WriteSpmBuffer, const AscendC::DataCopyParams&, space, tensor)
  ASCSIM_SPILL_COPY(ReadSpmBuffer, int64_t, tensor, space)
  ASCSIM_SPILL_COPY(ReadSpmBuffer, const AscendC::DataCopyParams&, tensor, space)
#undef ASCSIM_SPILL_COPY

 private:
  abi::GmRef space_;
};

}  // namespace ascsim
