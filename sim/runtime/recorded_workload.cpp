#include "sim/runtime/recorded_workload.h"

namespace ascsim {

void RecordedWorkload::record(Workload& source) {
  *this = RecordedWorkload(most_bytes_);
  source_ = &source;
  settings_ = WorkloadSettings::of(source);
}

void RecordedWorkload::begin_block(int core, int block) {
  cursors_[core] = {block};
  if (source_ != nullptr) source_->begin_block(core, block);
}

Batch RecordedWorkload::next_batch(int core, std::uint64_t cycle) {
  Cursor& cursor = cursors_[core];
  if (source_ != nullptr) {
    const Batch batch = source_->next_batch(core, cycle);
    if (is_whole()) keep(cursor.block, batch.instructions);
    return batch;
  }
  const Batches& batches = blocks_[cursor.block];
  if (cursor.next_batch == batches.size()) return {{}, Batch::Then::block_ends};
  return {batches[cursor.next_batch++], Batch::Then::more};
}

void RecordedWorkload::keep(int block, std::span<const Instruction> instructions) {
  if (instructions.empty()) return;
  bytes_ += instructions.size_bytes();
  for (Instruction& kept : blocks_[block].emplace_back(instructions.begin(), instructions.end())) {
    auto* const function = std::get_if<VectorFunction>(&kept.work);
    if (function == nullptr) continue;
    bytes_ += function->ops.size_bytes();
    function->ops = functions_.emplace_back(function->ops.begin(), function->ops.end());
  }
  if (is_whole()) return;
  blocks_.clear();
  functions_.clear();
}

}  // namespace ascsim
