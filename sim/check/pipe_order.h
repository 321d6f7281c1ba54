// The order in which one core's pipes can run their work. Work comes in program order. A pipe that
// waits for a flag which is not yet set holds its later work back until the flag is set.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <variant>

#include "sim/check/checker.h"
#include "sim/check/core_hazards.h"
#include "sim/check/directed_flags.h"
#include "sim/check/pipe_flags.h"
#include "sim/isa/cross_core_counters.h"

namespace ascsim::check {

// What one round of a cross-core flag passes from its senders to its receivers.
struct FlagRound {
  CoreTimes complete;          // the work that its senders knew to be complete
  BlockRange directed_from{};  // its senders, if they are of the other kind of core
};
using CrossCoreClocks = CrossCoreCounters<FlagRound>;

class PipeOrder {
 public:
  // With a null `checker`, flags carry empty clocks, and their misuse goes unreported. `directed`
  // is null exactly if `checker` is null.
  PipeOrder(int core, const CoreKind& kind, CrossCoreClocks& cross_core, Checker* checker,
            DirectedFlags* directed);

  void begin_block(int block);
  void end_block();
  int block() const { return block_; }

  // These take the next record, access or barrier of the program. An Opcode is a LocalMemBar.
  void issue(const Instruction& instruction) {
    if (!orders_nothing(instruction) || !is_free(Pipe::scalar)) return run_or_hold(instruction);
    ++finished_records_[Pipe::scalar];
  }
  void issue(const Access& access) {
    is_free(access.pipe) ? hazards_->access(access, nullptr) : hold(access.pipe, access);
  }
  void issue(Opcode barrier) {
    is_free(Pipe::vector) ? hazards_->memory_barrier(barrier, nullptr)
                          : hold(Pipe::vector, barrier);
  }

  bool stuck() const { return stuck_; }
  bool waits_for_others() const;
  // A line for each blocked pipe, which says what it waits for.
  std::vector<Note> blocked_pipes() const;

 private:
  using Work = std::variant<Instruction, Access, Opcode>;
  struct HeldWork {
    Work work;
    IssuePoint issued;
  };

  // Most records of the scalar unit only take time.
  static bool orders_nothing(const Instruction& instruction) {
    return instruction.pipe == Pipe::scalar &&
           (std::holds_alternative<ScalarAccess>(instruction.work) ||
            std::holds_alternative<ScalarCall>(instruction.work));
  }
  // Whether the pipe can take new work now.
  bool is_free(Pipe pipe) {
    if (cross_core_wait_) end_cross_core_wait();
    return !stuck_ && held_[pipe].empty();
  }
  void run_or_hold(const Instruction& instruction);
  void hold(Pipe pipe, const Work& work);
  void run_held_work();
  bool can_run(const Instruction& instruction) const;
  void run(const Instruction& instruction, const IssuePoint* held);
  void end_cross_core_wait();
  void set_cross_core(const Instruction& instruction, SetCrossCore flag);
  std::string late_senders(int id) const;

  int core_;
  int block_ = -1;
  CoreKind kind_;
  CrossCoreClocks& cross_core_;
  DirectedFlags* directed_;
  Findings* findings_;
  CoreHazards* hazards_;
  PipeFlags flags_;
  PerPipe<std::list<HeldWork>> held_;  // the first of each is the wait that blocks the pipe
  PerPipe<std::uint64_t> held_records_{};
  PerPipe<std::uint64_t> finished_records_{};  // in this block
  std::size_t all_held_records_ = 0;
  bool stuck_ = false;
  std::optional<Instruction> cross_core_wait_;
  std::map<int, Site> cross_core_sets_;  // the last of each id
};

}  // namespace ascsim::check
