// Keeps all instructions of a launch, so that the chip can time it again beside other launches.
// The recorder in sim/advice is another matter: it keeps only the start of a long launch,
// compactly.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "models/workload_settings.h"

namespace ascsim {

class RecordedWorkload final : public WorkloadWithSettings {
 public:
  // It gives up when it would need more memory than this.
  explicit RecordedWorkload(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // Starts anew. Until stop_recording(), this workload passes on the batches of `source`.
  void record(Workload& source);
  void stop_recording() { source_ = nullptr; }
  bool is_whole() const { return bytes_ <= most_bytes_; }
  std::size_t bytes() const { return bytes_; }

  const CoreKind* core_kind(int core) const override {
    return source_ != nullptr ? source_->core_kind(core) : nullptr;
  }
  void begin_block(int core, int block) override;
  Batch next_batch(int core, std::uint64_t cycle) override;

 private:
  using Batches = std::deque<std::vector<Instruction>>;
  struct Cursor {
    int block = 0;
    std::size_t next_batch = 0;
  };

  void keep(int block, std::span<const Instruction> instructions);

  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  Workload* source_ = nullptr;
  std::map<int, Batches> blocks_;
  std::deque<std::vector<RegisterOp>> functions_;  // the ops that the records point into
  std::map<int, Cursor> cursors_;                  // by core
};

}  // namespace ascsim
