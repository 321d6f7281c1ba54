// A TBufPool of the user's own, which decides where each buffer of a queue lies.
#pragma once

#include "sim/abi/utilities.h"
#include "sim/ascendc/base/tensor_address.h"

namespace ascsim {

// What EXTERN_IMPL_BUFPOOL adds to a class. TPipe::InitBufPool gives it its memory.
template <int kBuffers>
struct CustomPool {
  abi::Handle handle = abi::kNoHandle;
  uint32_t start = 0;
  uint32_t next = 0;
  uint8_t buffers = 0;
  uint8_t handles[kBuffers] = {};
  // An address and a size for each buffer of the queue that is being set up.
  int64_t placements[2 * kBuffers] = {};
};

}  // namespace ascsim

#define EXTERN_IMPL_BUFPOOL(Pool, position, bufferCount)                                    \
 public:                                                                                    \
  static constexpr ::AscendC::TPosition poolPos = position;                                 \
  ::ascsim::CustomPool<bufferCount> ascsim_pool;                                            \
  __aicore__ void Init() { ascsim_pool.next = ascsim_pool.start, ascsim_pool.buffers = 0; } \
  __aicore__ void Reset(ASCSIM_SITE) {                                                      \
    ::ascsim::abi::reset_pool(ascsim_pool.handle, site);                                    \
    Init();                                                                                 \
  }                                                                                         \
  __aicore__ ::AscendC::TBufHandle GetBufHandle(uint8_t offset) {                           \
    return ascsim_pool.handles + offset;                                                    \
  }                                                                                         \
  __aicore__ void SetCurAddr(uint32_t address) { ascsim_pool.next = address; }              \
  __aicore__ uint32_t GetCurAddr() const { return ascsim_pool.next; }                       \
  __aicore__ void SetCurBufSize(uint8_t count) { ascsim_pool.buffers = count; }             \
  __aicore__ uint8_t GetCurBufSize() const { return ascsim_pool.buffers; }
