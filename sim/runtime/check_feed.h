// The listener that passes a launch's stream to the SyncTracker, and through it to the checker.
#pragma once

#include "sim/check/sync_tracker.h"
#include "sim/exec/execution_listener.h"

namespace ascsim {

// It stops the launch as soon as a core can never go on.
class CheckFeed final : public ExecutionListener {
 public:
  explicit CheckFeed(SyncTracker& sync) : sync_(sync) {}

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
  }
  void on_memory_barrier(const CoreState& core, Opcode barrier) override {
    sync_.memory_barrier(core.index, barrier);
  }
  void on_untimed_await(const CoreState& core, const Instruction& await) override {
    sync_.instruction(core.index, await);
  }

 private:
  SyncTracker& sync_;
};

}  // namespace ascsim
