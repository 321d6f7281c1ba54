// The memories and flags of a cube core, which all its Matmul objects share.
#pragma once

#include <new>

#include "sim/ascendc/base/pipe.h"
#include "sim/ascendc/matmul/fence.h"
#include "sim/ascendc/matmul/request.h"

namespace ascsim::matmul_api {

using AscendC::GlobalTensor;
using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::TPosition;

// L0A, L0B or L0C, used whole or as two buffers in turn.
struct Halves {
  // Returns where the buffer starts.
  abi::LocalRef take(bool is_half) {
    first = is_half ? 1 - last : 0;
    last = is_half ? first : 1;
    return memory.advanced(first * memory.bytes / 2);
  }
  // After this mark, the buffer's earlier reader is done.
  Mark free_at() const { return std::max(freed[first], freed[last]); }
  void release(Mark mark) { freed[first] = freed[last] = mark; }

  abi::LocalRef memory;
  int first = 0;  // the halves that were taken last
  int last = 1;
  Mark freed[2] = {};
};

// The L1 buffers of A or of B. Each holds a panel, which is the base blocks that one copy brings.
struct PanelRing {
  static constexpr int kMostSlots = 64;

  struct Slot {
    int64_t matrix = 0;  // its offset in GM, which tells the matrices of a batch apart
    int64_t outer = -1;  // the panel's first base block; -1 if the slot is empty
    int64_t depth = 0;
    Mark loaded = 0;
    Mark freed = 0;
  };

  int64_t start = 0;
  int64_t slot_bytes = 0;
  int count = 0;
  int oldest = 0;
  Slot slots[kMostSlots] = {};
};

// A block of C in L0C.
struct Sums {
  abi::LocalRef at;
  Block block;
  int64_t rows = 0;  // as Mmad computed them, with any padding
  int64_t columns = 0;
  int first_half = 0;
  int last_half = 0;
  bool has_unit_flag = false;
  uintptr_t owner = 0;  // 0 if there is no block
};

struct Workbench {
  static Workbench& of_this_core(Site site) {
    auto* const bench = static_cast<Workbench*>(abi::matmul::block_memory(sizeof(Workbench), site));
    if (!bench->is_open) new (bench) Workbench(site);
    return *bench;
  }

  explicit Workbench(Site site)
      : is_open(true), bias_table(whole(TPosition::C2, Space::bias, site)) {
    l0a.memory = whole(TPosition::A2, Space::l0a, site);
    l0b.memory = whole(TPosition::B2, Space::l0b, site);
    l0c.memory = whole(TPosition::CO1, Space::l0c, site);
  }

  // Takes L1 from the TPipe, if there is one, so that the kernel's own buffers lie elsewhere.
  void reserve_l1(int64_t bytes, Site site) {
    if (bytes <= l1.bytes) return;
    int64_t start = l1.address;
    if (AscendC::TPipe* const pipe = GetTPipePtr(); pipe != nullptr) {
      const auto allocate = [&](int64_t size) {
        AscendC::TBuf<TPosition::A1> buffer;
        pipe->InitBuffer(buffer, size, site);
        return buffer.Get<uint8_t>(site).ref().address;
      };
      const int64_t added = allocate(bytes - l1.bytes);
      if (added != start + l1.bytes) start = l1.bytes == 0 ? added : allocate(bytes);
    }
    l1 = LocalTensor<uint8_t>(TPosition::A1, start, bytes, site).ref();
  }

  // Leaves no flag set.
  void finish(Site site) {
    l1_freed.await_all(site);
    l0_freed.await_all(site);
    l0c_freed.await_all(site);
  }

  bool is_open;
  abi::LocalRef l1;
  abi::LocalRef bias_table;
  Halves l0a, l0b, l0c;

  Fence<HardEvent::MTE2_MTE1, 4> l1_loaded;
  Fence<HardEvent::MTE1_MTE2, 4> l1_freed;
  Fence<HardEvent::M_MTE1, 2> l0_freed;
  Fence<HardEvent::FIX_M, 2> l0c_freed;

  // What L1 holds, and for whom.
  PanelRing a, b;
  int64_t bias_start = 0;
  int64_t scales_start = 0;
  uintptr_t owner = 0;
  int64_t pass = 0;

  Mark bias_freed = 0;          // of l1_freed
  Mark bias_table_freed = 0;    // of l0_freed
  bool reads_scales = false;    // a Fixpipe may still be reading them
  Sums kept[2];                 // by first half
  bool flags_guard_l0c = true;  // every Fixpipe that may still run has the unit flag

 private:
  static abi::LocalRef whole(TPosition position, Space space, Site site) {
    return LocalTensor<uint8_t>(position, 0, abi::matmul::capacity(space, site), site).ref();
  }
};

}  // namespace ascsim::matmul_api
