// TPipe and TBufPool, which give queues and buffers their memory.
#pragma once

#include <tuple>

#include "sim/ascendc/base/buffers.h"
#include "sim/ascendc/base/spill_buffer.h"
#include "sim/ascendc/base/sync.h"

namespace ascsim {

class PoolBase {
  using TPosition = AscendC::TPosition;

 public:
  template <TPosition from, TPosition to, int32_t depth, auto mask>
  bool InitBuffer(AscendC::TQueBind<from, to, depth, mask>& queue, int64_t count, int64_t bytes,
                  ASCSIM_SITE) {
    queue.handle_ = abi::make_queue(handle_, {from, to}, depth, count, bytes, nullptr, site);
    return true;
  }
  // Each placement is a tuple of an address and a size in bytes.
  template <TPosition from, TPosition to, int32_t depth, auto mask, class... Address, class... Size>
  bool InitBuffer(AscendC::TQueBind<from, to, depth, mask>& queue,
                  const std::tuple<Address, Size>&... placements) {
    int64_t values[2 * sizeof...(Address)];
    int64_t* next = values;
    ((*next++ = std::get<0>(placements), *next++ = std::get<1>(placements)), ...);
    queue.handle_ =
        abi::make_queue(handle_, {from, to}, depth, sizeof...(Address), 0, values, Site());
    return true;
  }
  template <TPosition position>
  bool InitBuffer(AscendC::TBuf<position>& buffer, int64_t bytes, ASCSIM_SITE) {
    buffer.ref_ = abi::make_buffer(handle_, position, bytes, site);
    return true;
  }

  bool InitBufPool(PoolBase& pool, int64_t bytes, ASCSIM_SITE) {
    return InitBufPool(pool, bytes, PoolBase(), site);
  }
  bool InitBufPool(PoolBase& pool, int64_t bytes, const PoolBase& shared, ASCSIM_SITE) {
    pool.handle_ =
        abi::make_pool(handle_, pool.position_, bytes, shared.handle_, pool.most_buffers_, site);
    return true;
  }
  template <class Pool, class = decltype(Pool::ascsim_pool)>
  bool InitBufPool(Pool& custom, int64_t bytes, ASCSIM_SITE) {
    auto& pool = custom.ascsim_pool;
    pool.handle = abi::make_pool(handle_, Pool::poolPos, bytes, abi::kNoHandle, INT32_MAX, site);
    pool.next = pool.start = static_cast<uint32_t>(abi::pool_address(pool.handle, site));
    return true;
  }

  void Reset(ASCSIM_SITE) { abi::reset_pool(handle_, site); }

 protected:
  abi::Handle handle_ = abi::kNoHandle;
  uint32_t most_buffers_ = 0;
  TPosition position_ = TPosition::VECCALC;
};

}  // namespace ascsim

namespace AscendC {

template <TPosition position, uint32_t bufIDSize = 4>
class TBufPool : public ascsim::PoolBase {
 public:
  TBufPool() {
    most_buffers_ = bufIDSize;
    position_ = position;
  }
};

class TPipe : public ascsim::PoolBase, public ascsim::SpillBuffer {
 public:
  TPipe(ASCSIM_SITE) {
    handle_ = ascsim::abi::kPipePool;
    Init(site);
  }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() { Destroy(ascsim::abi::pipe_site()); }

  void Init(ASCSIM_SITE) { ascsim::abi::open_pipe(this, site); }
  void Destroy(ASCSIM_SITE) { ascsim::abi::close_pipe(this, true, site); }
  void DestroyWithoutPipeAll(ASCSIM_SITE) { ascsim::abi::close_pipe(this, false, site); }

  // Where a memory starts, among the addresses that LocalTensor::GetPhyAddr gives.
  uint8_t* GetBaseAddr(int8_t position) {
    const ascsim::Space space = ascsim::abi::memory_at(static_cast<QuePosition>(position));
    const bool of_cube = space != ascsim::Space::ub && space != ascsim::Space::gm;
    return of_cube ? nullptr : reinterpret_cast<uint8_t*>(ascsim::abi::host_address(0));
  }

  TEventID FetchEventID(HardEvent event, ASCSIM_SITE) {
    return ascsim::abi::find_event_id(ascsim::event_of(event), false, site);
  }
  template <HardEvent event>
  TEventID FetchEventID(ASCSIM_SITE) {
    return FetchEventID(event, site);
  }
  template <HardEvent event>
  TEventID AllocEventID(ASCSIM_SITE) {
    return ascsim::abi::find_event_id(ascsim::event_of(event), true, site);
  }
  template <HardEvent event>
  void ReleaseEventID(int64_t id, ASCSIM_SITE) {
    ascsim::abi::release_event_id(ascsim::event_of(event), id, site);
  }
};

inline TPipe* GetTPipePtr() { return static_cast<TPipe*>(ascsim::abi::current_pipe()); }

}  // namespace AscendC

using AscendC::GetTPipePtr;
