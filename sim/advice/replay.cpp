#include "sim/advice/replay.h"

#include <map>

#include "models/simulator.h"

namespace ascsim::advice {
namespace {

class ReplayedWorkload final : public WorkloadWithSettings {
 public:
  ReplayedWorkload(const Recording& recording, const LaunchStreams& streams)
      : recording_(recording), left_(streams.layout.cores()) {
    settings_ = recording.settings;
    settings_.layout = streams.layout;
    for (const BlockStream& block : streams.blocks) records_[block.block] = block.records;
  }

  const CoreKind* core_kind(int core) const override {
    return &recording_.kind_of(layout().is_cube_core(core) ? kFirstCubeBlock : 0);
  }

  void begin_block(int core, int block) override { left_[core] = records_[block]; }
  Batch next_batch(int core, std::uint64_t /*cycle*/) override {
    constexpr std::size_t kBatchRecords = 1024;
    std::span<const Instruction>& left = left_[core];
    const std::span<const Instruction> batch = left.first(std::min(left.size(), kBatchRecords));
    left = left.subspan(batch.size());
    return {batch, left.empty() ? Batch::Then::block_ends : Batch::Then::more};
  }

 private:
  const Recording& recording_;
  std::map<int, std::span<const Instruction>> records_;  // by block
  std::vector<std::span<const Instruction>> left_;       // by core
};

LaunchStreams reads_at(const LaunchStreams& streams, std::span<const Site> lines) {
  LaunchStreams reads{streams.layout, {}};
  for (const BlockStream& block : streams.blocks) {
    Records& records = reads.blocks.emplace_back(BlockStream{block.block, block.kind, {}}).records;
    std::ranges::copy_if(block.records, std::back_inserter(records), [&](const Instruction& one) {
      return is_any<Transfer>(one) && role_of(*block.kind, one.pipe) == PipeRole::gm_load &&
             std::ranges::find(lines, one.site) != lines.end();
    });
  }
  return reads;
}

bool waits_for_a_flag(const Instruction& record) { return is_any<WaitFlag, WaitCrossCore>(record); }

class PassedWaits final : public Listener {
 public:
  void on_instruction(const InstructionEvent& event) override {
    const Instruction& record = event.instruction;
    PerPipe<std::int64_t>& counts = by_block[event.block];
    if (event.id.pipe == record.pipe && waits_for_a_flag(record)) ++counts[record.pipe];
  }

  std::map<int, PerPipe<std::int64_t>> by_block;  // of the blocks that began
};

}  // namespace

Timing replay(const Recording& recording, const LaunchStreams& streams,
              std::span<const Site> resident, std::span<Listener* const> listeners) {
  Simulator simulator(recording.chip);
  if (!resident.empty()) {
    const LaunchStreams reads = reads_at(streams, resident);
    ReplayedWorkload earlier(recording, reads);
    simulator.run(earlier);
  }
  ReplayedWorkload workload(recording, streams);
  return simulator.run(workload, listeners);
}

LaunchStreams streams_of(const Recording& recording) {
  constexpr int kMostRounds = 4;
  LaunchStreams streams{recording.settings.layout, {}};
  for (const RecordedBlock& block : recording.blocks) {
    streams.blocks.push_back(
        {block.block, &recording.kind_of(block.block), recording.records_of(block)});
  }
  for (int round = 0; recording.is_cut && round < kMostRounds; ++round) {
    PassedWaits passed;
    if (replay(recording, streams, {}, std::array<Listener*, 1>{&passed}).finished) break;
    for (BlockStream& block : streams.blocks) {
      if (!passed.by_block.contains(block.block)) continue;
      PerPipe<std::int64_t>& left = passed.by_block[block.block];
      const auto stuck = std::ranges::find_if(block.records, [&](const Instruction& record) {
        return waits_for_a_flag(record) && --left[record.pipe] < 0;
      });
      block.records.erase(stuck, block.records.end());
    }
  }
  return streams;
}

}  // namespace ascsim::advice
