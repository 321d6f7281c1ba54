// Records where each byte of UB and GM comes from, so that one result can be traced afterwards.
// A step lives as long as some byte in memory depends on it, within a budget.
#pragma once

#include <deque>

#include "sim/watch/scalar_trail.h"

namespace ascsim {

// It listens to the data flow and to the records.
class Watch final : public ExecutionListener {
 public:
  // Throws std::invalid_argument unless the bytes, at a host address, lie in a GM buffer.
  Watch(GlobalMemory& memory, const void* value, std::int64_t bytes, int cores);

  // A block starts with nothing in its local memories.
  void on_block_begin(const CoreState& core) override { cores_[core.index] = {}; }
  void on_call_begin(const CoreState& core) override { cores_[core.index].operands.clear(); }
  void on_operand(const CoreState& core, const CallOperand& given) override;
  void on_scalar_operand(const CoreState& core, DataType type, const void* value) override;
  void on_register_read(const CoreState& /*core*/, Range bytes, const void* contents) override {
    contents_.set_register(bytes, contents);
  }
  void on_dependence(const CoreState& core, const LaneDependence& dependence) override {
    cores_[core.index].edges.push_back(dependence);
  }
  void on_results(const CoreState& core, const char* call, Site site) override;
  void on_record(const CoreState& core, const Instruction& record) override;

  ValueHistory history() const;

 private:
  struct CoreHistory {
    watch::Writers local;  // of the local memories and the registers
    watch::ScalarTrail trail;
    std::weak_ptr<watch::WatchedStep> last_step;
    std::vector<watch::NamedOperand> operands;
    std::vector<ValueHistory::Operand> scalars;
    std::vector<LaneDependence> edges;
  };

  watch::StepRef begin_step(const CoreState& core, const char* call, Site site);
  void weigh(watch::WatchedStep& step);
  // `core` may be null for GM.
  void read(const CoreState* core, Range range, std::vector<watch::SourceBytes>& sources) const;
  void read_sources(const CoreState& core, watch::WatchedStep& step) const;
  void forget_old_results();

  GlobalMemory& memory_;
  watch::Contents contents_;
  Range watched_;
  std::uint64_t steps_ = 0;
  std::int64_t memory_in_use_ = 0;  // must outlive every member that holds a step
  std::vector<CoreHistory> cores_;
  watch::Writers gm_;
  std::deque<std::weak_ptr<watch::WatchedStep>> gm_writes_;  // oldest first
};

}  // namespace ascsim
