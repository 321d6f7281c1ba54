// The listener that passes a launch's stream to the SyncTracker, and through it to the checker.
#pragma once

#include "sim/check/sync_tracker.h"
#include "sim/exec/execution_listener.h"
#include "sim/streams/gm_use.h"

namespace ascsim {

// It stops the launch as soon as a core can never go on.
class CheckFeed final : public ExecutionListener {
 public:
  CheckFeed(SyncTracker& sync, GmUse* gm_use) : sync_(sync), gm_use_(gm_use) {}

  void on_block_begin(const CoreState& core) override {
    sync_.begin_block(core.index, core.block, *core.kind);
  }
  void on_block_end(const CoreState& core) override {
    sync_.end_block(core.index);
    if (sync_.stuck(core.index)) throw Fault{sync_.deadlock()};
  }
  void on_record(const CoreState& core, const Instruction& record) override {
    if (!sync_.instruction(core.index, record)) throw Fault{sync_.deadlock()};
  }
  void on_access(const CoreState& core, const Access& access) override {
    sync_.access(core.index, access);
    if (access.space == Space::gm && gm_use_ != nullptr) gm_use_->add(access);
  }
  void on_memory_barrier(const CoreState& core, Opcode barrier) override {
    sync_.memory_barrier(core.index, barrier);
  }
  void on_untimed_await(const CoreState& core, const Instruction& await) override {
    sync_.instruction(core.index, await);
  }

 private:
  SyncTracker& sync_;
  GmUse* gm_use_;
};

}  // namespace ascsim
