// Records where each byte of UB and GM comes from, so that one result can be traced afterwards.
// A step lives as long as some byte in memory depends on it, within a budget.
#pragma once

#include <deque>

#include "sim/machine/global_memory.h"
#include "sim/watch/step.h"

namespace ascsim {

class Core;

class Watch {
 public:
  // Registers have addresses too, from here on: above any UB and below GM.
  static constexpr std::int64_t kFirstRegister = kFirstGmAddress / 2;

  // Throws std::invalid_argument unless the bytes, at a host address, lie in a GM buffer.
  Watch(GlobalMemory& memory, const void* value, std::int64_t bytes, int cores);

  // A block starts with nothing in UB.
  void begin_block(int core) { cores_[core] = {}; }

  // One instruction, in this order and before it changes memory. The operands of a call count for
  // all its instructions. Addresses are UB offsets or simulated GM addresses.
  void begin_call(int core) { cores_[core].operands.clear(); }
  void add_operand(Core& core, watch::Operand operand);
  void add_scalar(int core, DataType type, const void* value);
  void set_register(int core, Range bytes, const void* contents);  // as the instruction reads it
  void add_edge(int core, const watch::Edge& edge) { cores_[core].edges.push_back(edge); }
  void commit(Core& core, const char* call, Site site);

  ValueHistory history() const;

 private:
  struct CoreState {
    watch::Writers ub;  // and registers
    std::string registers;
    std::vector<watch::Operand> operands;
    std::vector<ValueHistory::Operand> scalars;
    std::vector<watch::Edge> edges;
  };

  // `core` may be null for GM.
  void read(Core* core, Range range, std::vector<watch::Source>& sources) const;
  void read_sources(Core& core, watch::Step& step) const;
  void forget_old_results();

  GlobalMemory& memory_;
  Range watched_;
  std::uint64_t steps_ = 0;
  std::int64_t memory_in_use_ = 0;  // declared before all that holds a step
  std::vector<CoreState> cores_;
  watch::Writers gm_;
  std::deque<std::weak_ptr<watch::Step>> gm_writes_;  // oldest first
};

}  // namespace ascsim
