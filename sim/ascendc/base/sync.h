// Flags, barriers and mutexes between pipes.
#pragma once

#include "sim/abi/sync.h"
#include "sim/ascendc/base/language.h"

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

inline void set_flag(pipe_t from, pipe_t to, int64_t id, ASCSIM_SITE) {
  ascsim::abi::set_flag({from, to}, id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int64_t id, ASCSIM_SITE) {
  ascsim::abi::wait_flag({from, to}, id, site);
}
inline void pipe_barrier(pipe_t pipe, ASCSIM_SITE) { ascsim::abi::pipe_barrier(pipe, site); }

namespace AscendC {

using TEventID = int8_t;
using MutexID = uint8_t;

#define ASCSIM_EVENTS_FROM(from)                                                                  \
  from##_S = PIPE_##from * 8 + PIPE_S, from##_V, from##_M, from##_MTE1, from##_MTE2, from##_MTE3, \
  from##_FIX = PIPE_##from * 8 + PIPE_FIX
enum class HardEvent : uint8_t {
  ASCSIM_EVENTS_FROM(S),
  ASCSIM_EVENTS_FROM(V),
  ASCSIM_EVENTS_FROM(M),
  ASCSIM_EVENTS_FROM(MTE1),
  ASCSIM_EVENTS_FROM(MTE2),
  ASCSIM_EVENTS_FROM(MTE3),
  ASCSIM_EVENTS_FROM(FIX),
  MAX
};
#undef ASCSIM_EVENTS_FROM

}  // namespace AscendC

namespace ascsim {

constexpr abi::Event event_of(AscendC::HardEvent event) {
  const auto code = static_cast<int>(event);
  return {static_cast<pipe_t>(code / 8), static_cast<pipe_t>(code % 8)};
}

}  // namespace ascsim

namespace AscendC {

template <HardEvent event>
void SetFlag(int64_t id, ASCSIM_SITE) {
  ascsim::abi::set_flag(ascsim::event_of(event), id, site);
}
template <HardEvent event>
void WaitFlag(int64_t id, ASCSIM_SITE) {
  ascsim::abi::wait_flag(ascsim::event_of(event), id, site);
}
template <pipe_t pipe>
void PipeBarrier(ASCSIM_SITE) {
  ascsim::abi::pipe_barrier(pipe, site);
}

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(int64_t id, ASCSIM_SITE) { ascsim::abi::set_flag({from, to}, id, site); }
  void WaitFlag(int64_t id, ASCSIM_SITE) { ascsim::abi::wait_flag({from, to}, id, site); }
};

// Orders the scalar unit's own accesses, which are in order here already.
enum class MemDsbT : uint8_t { ALL = 0, DDR, UB, SEQ };
template <MemDsbT memory>
void DataSyncBarrier(ASCSIM_SITE) {
  ascsim::abi::simple_call("DataSyncBarrier", false, site);
}

inline MutexID AllocMutexID(ASCSIM_SITE) { return ascsim::abi::allocate_mutex(site); }
inline void ReleaseMutexID(int64_t id, ASCSIM_SITE) { ascsim::abi::release_mutex(id, site); }

class Mutex {
 public:
  template <pipe_t pipe>
  static void Lock(int64_t id, ASCSIM_SITE) {
    ascsim::abi::lock_mutex(pipe, id, site);
  }
  template <pipe_t pipe>
  static void Unlock(int64_t id, ASCSIM_SITE) {
    ascsim::abi::unlock_mutex(pipe, id, site);
  }
};

}  // namespace AscendC
