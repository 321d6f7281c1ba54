// The scalar unit: takes a block's instructions in order, runs its own and queues the others.
#pragma once

#include <optional>
#include <systemc>

#include "models/core/context.h"
#include "models/core/data_cache.h"
#include "models/core/instruction_feed.h"
#include "models/core/pipe_unit.h"
#include "models/core/scalar_pipeline.h"
#include "models/memory/memory_port.h"

namespace ascsim::models {

class ScalarUnit : public sc_core::sc_module {
 public:
  MemoryPort l2;

  ScalarUnit(const sc_core::sc_module_name& name, CoreContext& core);

  // Gives it the unit to which it issues the instructions of `pipe`.
  void attach(Pipe pipe, PipeUnit& unit) { pipes_[pipe] = &unit; }

  void begin_block(Moment start);
  // Goes as far as it can.
  void advance();
  // When the block's last instruction is complete, once that is known.
  std::optional<Moment> block_end() const;

 private:
  std::optional<Moment> all_pipes_done() const;
  void run_plain_code(const ScalarWork& work);
  void wait_to_start(const char* reason, Number ns);
  bool issue(const Instruction& instruction);
  void note_issue(SetCrossCore flag, Moment issued);
  std::optional<Moment> wait_for(WaitCrossCore wait);
  bool execute(const Instruction& instruction);
  Number issue_cycles(const Instruction& instruction) const;
  Moment retire(const Instruction& instruction, Execution& execution, Number cycles);

  CoreContext& core_;
  const Parameters& parameters_;
  PerPipe<PipeUnit*> pipes_{};  // null for the scalar pipe, and for those that the core lacks
  DataCache cache_;
  InstructionFeed feed_;
  ScalarPipeline pipeline_{parameters_, core_.run.scalar_costs, core_.run.cold};
  Moment now_;
  std::uint64_t serial_ = 0;
  // Of the last call, if it took a count; otherwise there are no repeats.
  std::uint32_t masked_repeats_ = 0;
  std::uint32_t masked_line_ = 0;
  bool cold_;
  bool awaiting_ = false;
  std::optional<Moment> awaited_;
};

}  // namespace ascsim::models
