// What a scalar unit fetches from: the batches of its core, after the lowering stage.
#pragma once

#include <algorithm>
#include <span>

#include "models/core/context.h"
#include "sim/lowering/vector_lowering.h"

namespace ascsim::models {

class InstructionFeed {
 public:
  explicit InstructionFeed(CoreContext& core)
      : core_(core),
        lowering_({core.parameters.arch, core.launch->workload.auto_sync(),
                   core.launch->workload.vf_fusion() && core.parameters.vf_fusion != 0}) {}

  void begin_block() {
    batch_ = {};
    lowering_.begin_block();
  }

  // The next instruction for a scalar unit that has come to cycle `now`. It is null if the block
  // has no more, or if the next batch must wait for SystemC's clock.
  const Instruction* peek(double now) {
    if (batch_.instructions.empty() && !fetch(now)) return nullptr;
    // The host's own prefetcher cannot follow the batches of all cores at once.
    constexpr std::size_t kAhead = 8;
    if (batch_.instructions.size() > kAhead) {
      __builtin_prefetch(&batch_.instructions[kAhead]);
      __builtin_prefetch(&batch_.instructions[kAhead].work);
    }
    return &batch_.instructions.front();
  }

  // The code of that instruction; blank unless it is a VectorOp.
  const lowering::VectorCode& code() const {
    static constexpr lowering::VectorCode kBlank;
    return at_vector_op() ? codes_.front() : kBlank;
  }

  void pop() {
    if (at_vector_op()) codes_ = codes_.subspan(1);
    batch_.instructions = batch_.instructions.subspan(1);
  }

  // If this batch goes on with several scalar accesses to local memory, removes and returns them.
  std::span<const Instruction> pop_element_accesses() {
    const std::span<const Instruction> records = batch_.instructions;
    const std::size_t count =
        std::ranges::find_if_not(records, is_element_access) - records.begin();
    if (count < 2) return {};
    batch_.instructions = records.subspan(count);
    return records.first(count);
  }

  bool block_has_ended() const {
    return batch_.instructions.empty() && batch_.then == Batch::Then::block_ends;
  }

 private:
  static bool is_element_access(const Instruction& record) {
    const auto* access = std::get_if<ScalarAccess>(&record.work);
    return access != nullptr && access->space != Space::gm;
  }

  bool at_vector_op() const {
    return std::holds_alternative<VectorOp>(batch_.instructions.front().work);
  }

  bool fetch(double now) {
    ChipLaunch& launch = *core_.launch;
    while (batch_.instructions.empty()) {
      if (batch_.then == Batch::Then::block_ends) return false;
      if (batch_.then == Batch::Then::more_in_order && !core_.clock.reached(now)) return false;
      batch_ =
          launch.workload.next_batch(core_.index, static_cast<std::uint64_t>(now - launch.origin));
      if (batch_.then == Batch::Then::stop) {
        launch.stopped = true;
        batch_ = {{}, Batch::Then::block_ends};
      }
    }
    codes_ = lowering_.lower(batch_.instructions);
    return true;
  }

  CoreContext& core_;
  lowering::VectorLowering lowering_;
  Batch batch_;
  std::span<const lowering::VectorCode> codes_;
};

}  // namespace ascsim::models
