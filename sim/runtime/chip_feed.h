// The listener that collects each core's records into batches for the chip model.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "models/events.h"
#include "sim/exec/execution_listener.h"
#include "sim/isa/prefetch.h"
#include "sim/runtime/work_lists.h"

namespace ascsim {

// The chip may still read one batch of a core while the kernel fills the next, so each core has two
// buffers. A batch stays valid until the second call of begin_batch() after its own.
class ChipFeed final : public ExecutionListener {
 public:
  // Buffers are kept from one launch to the next, with the memory that they have grown to.
  void reserve_cores(std::size_t count) { cores_.resize(std::max(cores_.size(), count)); }

  void begin_batch(int core) {
    auto& [filling, last] = cores_[core];
    std::swap(filling, last);
    filling.records.clear();
    filling.functions_used = 0;
  }
  std::span<const Instruction> batch(int core) const { return cores_[core].filling.records; }

  void on_record(const CoreState& core, const Instruction& record) override {
    std::vector<Instruction>& records = cores_[core.index].filling.records;
    records.push_back(record);
    prefetch(&records.back(), 4 * sizeof(Instruction), sizeof(Instruction));
  }

  void on_scalar_work(const CoreState& core, std::span<const ScalarWork> works) override {
    if (const auto list = works.size() > 1 ? kept_list_of(works) : std::nullopt) {
      return on_record(core, {kPlainCodeCall, Site{}, Pipe::scalar, *list});
    }
    for (const ScalarWork& work : works) {
      on_record(core, {kPlainCodeCall, Site{}, Pipe::scalar, work});
    }
  }
  void on_idle(const CoreState& core, const Instruction& record) override {
    on_record(core, record);
  }

  void on_function_end(const CoreState& core, std::vector<RegisterOp>& ops) override {
    BatchBuffer& filling = cores_[core.index].filling;
    if (filling.functions_used == filling.functions.size()) filling.functions.emplace_back();
    filling.functions[filling.functions_used++].swap(ops);
  }

 private:
  struct BatchBuffer {
    std::vector<Instruction> records;
    std::vector<std::vector<RegisterOp>> functions;  // the ops that the records point into
    std::size_t functions_used = 0;
  };

  struct CoreBuffers {
    BatchBuffer filling;
    BatchBuffer last;
  };

  std::vector<CoreBuffers> cores_;
};

}  // namespace ascsim
