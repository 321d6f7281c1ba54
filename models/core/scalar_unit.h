// The scalar unit: takes a block's instructions in order, runs its own and queues the others.
#pragma once

#include <optional>
#include <systemc>

#include "models/core/context.h"
#include "models/core/data_cache.h"
#include "models/core/instruction_feed.h"
#include "models/core/interfaces.h"

namespace ascsim::models {

class ScalarUnit : public sc_core::sc_module {
 public:
  sc_core::sc_port<PipeInterface, 0> pipes{"pipes"};
  sc_core::sc_port<FlagInterface> flags{"flags"};
  sc_core::sc_port<MemoryInterface> memory{"memory"};

  ScalarUnit(const sc_core::sc_module_name& name, CoreContext& core);

  void begin_launch();
  void begin_block(Moment start);
  // Goes as far as it can.
  void advance();
  // When the block's last instruction is complete, once that is known.
  std::optional<Moment> block_end() const;

 private:
  void end_of_elaboration() override;
  std::optional<Moment> all_pipes_done() const;
  void run_plain_code(std::span<const ScalarWork> works);
  bool run_element_accesses();
  template <class Items, class CostOf>
  void retire_stretch(const Items& items, CostOf cost_of);
  void wait_to_start(const char* reason, Number ns);
  Number cold_wait_ns() const;
  bool issue(const Instruction& instruction);
  bool execute(const Instruction& instruction);
  Number issue_cycles(const Instruction& instruction) const;
  Moment retire(const Instruction& instruction, Execution& execution, Number cycles);

  CoreContext& core_;
  const Parameters& parameters_;
  // The port's interfaces by pipe. Null for the scalar pipe, and for those that the core lacks.
  PerPipe<PipeInterface*> pipes_{};
  // Each launch starts with new ones.
  std::optional<DataCache> cache_;
  std::optional<InstructionFeed> feed_;
  BranchHistory branches_;
  Moment now_;
  double set_up_end_ = 0;  // of its block
  std::uint64_t serial_ = 0;
  // Of the last call, if it took a count; otherwise there are no repeats.
  std::uint32_t masked_repeats_ = 0;
  std::uint32_t masked_line_ = 0;
  bool cold_ = false;          // L2 began empty, and this core has not issued a copy yet
  bool code_is_cold_ = false;  // the instruction cache began empty
  bool awaiting_ = false;
  std::optional<Moment> awaited_;
};

}  // namespace ascsim::models
