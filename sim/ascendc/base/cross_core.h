// Signals between cores.
#pragma once

#include "sim/abi/sync.h"
#include "sim/ascendc/base/global_tensor.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/base/refusal.h"

namespace AscendC {

template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(int64_t id, ASCSIM_SITE) {
  ascsim::abi::set_cross_core_flag(mode, pipe, id, site);
}
template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(int64_t id, ASCSIM_SITE) {
  ascsim::abi::wait_cross_core_flag(mode, pipe, id, site);
}

struct SyncAllConfig {
  pipe_t triggerPipe = PIPE_ALL;
  pipe_t waitPipe = PIPE_ALL;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG;

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll(ASCSIM_SITE) {
  ascsim::abi::sync_all(
      isAIVOnly, {ASCSIM_VALUE_OF(config).triggerPipe, ASCSIM_VALUE_OF(config).waitPipe}, site);
}
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
             int64_t usedCores = 0, ASCSIM_SITE) {
  ascsim::abi::sync_all(gmWorkspace.ref(), ubWorkspace.ref(), usedCores, site);
}
template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
           int64_t blockIdx, int64_t eventID, ASCSIM_SITE) {
  ascsim::abi::signal_block(gmWorkspace.ref(), ubWorkspace.ref(), blockIdx, eventID, site);
}
template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
            int64_t blockIdx, int64_t eventID, ASCSIM_SITE) {
  ascsim::abi::await_block(gmWorkspace.ref(), ubWorkspace.ref(), blockIdx, eventID, site);
}
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gmWorkspace,
                                          const LocalTensor<int32_t>& ubWorkspace, ASCSIM_SITE) {
  ascsim::abi::start_block_order(gmWorkspace.ref(), ubWorkspace.ref(), site);
}
inline void WaitPreBlock(const GlobalTensor<int32_t>& gmWorkspace,
                         const LocalTensor<int32_t>& ubWorkspace, ASCSIM_SITE) {
  ascsim::abi::await_previous_block(gmWorkspace.ref(), ubWorkspace.ref(), site);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>& gmWorkspace,
                            const LocalTensor<int32_t>& ubWorkspace, ASCSIM_SITE) {
  ascsim::abi::notify_next_block(gmWorkspace.ref(), ubWorkspace.ref(), site);
}

enum class PipeMode : uint8_t { SCALAR_MODE = 0, MTE3_MODE = 1, MAX };

template <PipeMode mode>
class GroupBarrier {
 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arriving, uint32_t waiting)
      : slots_(ascsim::gm_ref(workspace)), arriving_(arriving), waiting_(waiting) {}

  void Arrive(int64_t index, ASCSIM_SITE) {
    ascsim::abi::arrive_in_group(slots_, index, arriving_, site);
  }
  void Wait(int64_t /*index*/, ASCSIM_SITE) {
    ascsim::abi::await_group(slots_, arriving_, ++round_, site);
  }
  uint64_t GetWorkspaceLen() const {
    return uint64_t{512} * (arriving_ > waiting_ ? arriving_ : waiting_);
  }

 private:
  ascsim::abi::GmRef slots_;
  uint32_t arriving_;
  uint32_t waiting_;
  int32_t round_ = 0;
};

// These act only inside a SuperKernel, on the device too.
template <pipe_t vectorPipe = PIPE_MTE3, pipe_t cubePipe = PIPE_FIX, bool force = false>
void SetNextTaskStart(ASCSIM_SITE) {
  ascsim::abi::simple_call("SetNextTaskStart", false, site);
}
template <bool force = false>
void WaitPreTaskEnd(ASCSIM_SITE) {
  ascsim::abi::simple_call("WaitPreTaskEnd", false, site);
}

}  // namespace AscendC
