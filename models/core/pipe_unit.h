// A pipe behind the scalar unit: its queue, and the flags and barriers that order it.
#pragma once

#include <list>
#include <systemc>
#include <vector>

#include "models/core/context.h"
#include "models/core/interfaces.h"

namespace ascsim::models {

// Instructions start in order, and complete in order. Usually an instruction's end is known when it
// starts, and it does both at once. Otherwise it stays in flight, and so do those behind it.
class PipeUnit : public sc_core::sc_module, public PipeInterface {
 public:
  sc_core::sc_port<FlagInterface> flags{"flags"};

  PipeUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe);

  // Forgets the last launch, which may have stopped halfway.
  void begin_launch();
  // Forgets the last block's instructions; the pipe stands idle from `start`.
  void begin_block(Moment start);
  // Goes as far as it can; false if that is nowhere.
  bool advance() { return completed_ != issued_ && run_queue(); }

  Pipe pipe() const final { return pipe_; }
  const Moment* room() const final {
    return issued_ - started_ == queue_.size() ? nullptr : &queue_[tail_].left;
  }
  std::optional<Moment> drained() const final {
    return issued_ == completed_ ? std::optional(done_) : std::nullopt;
  }
  void push(const Instruction& instruction, const lowering::VectorCode& code, Moment issued,
            PipeInterface* awaited) final;
  void when_complete(std::uint64_t count, std::optional<Moment>& result) final;

 protected:
  struct QueueEntry {
    Instruction instruction;
    Moment issued;
    Moment left;
    std::optional<Moment> awaited;
    VectorCost cost;
  };

  // Resets the unit's own state. The ports are bound by now.
  virtual void on_launch() {}
  // May set the entry's cost. The code, and a vector function's ops, exist only during this call.
  virtual void on_issue(QueueEntry& /*entry*/, const lowering::VectorCode& /*code*/) {}
  // Runs the pipe's own kind of work. Sets the execution's end and returns when the next
  // instruction may start; or returns nothing, to be called again when the clock, memory or another
  // pipe has moved on. By default it charges the entry's cost.
  virtual std::optional<double> execute(const QueueEntry& entry, Execution& execution);
  // Sets the end of the oldest execution that awaits memory, or returns false.
  virtual bool find_end(Execution& /*execution*/) { return true; }

  // The end of all instructions that have completed.
  Moment done() const { return done_; }
  // Of the instruction that lies this far behind the head of the queue; null if there is none.
  const Instruction::Work* queued_work(std::size_t distance) const {
    return distance < issued_ - started_ ? &entry_after(head_, distance).instruction.work : nullptr;
  }
  // Of the instruction that execute() is given.
  EventId head_id() const { return {core_.index, pipe_, started_}; }
  std::uint64_t head_count() const { return started_ - before_block_ + 1; }  // as in an Await

  CoreContext& core_;
  const Parameters& parameters_;

 private:
  // What an instruction does to its pipe when it completes.
  enum class Effect : std::uint8_t { sets_flag, holds, works };

  struct InFlight {
    Instruction instruction;
    Execution execution;
    Effect effect;
    double was_free;
  };

  struct CompletionRequest {
    std::uint64_t count;
    std::optional<Moment>* result;
  };

  // `distance` is less than the queue's depth.
  const QueueEntry& entry_after(std::size_t index, std::size_t distance) const {
    index += distance;
    return queue_[index < queue_.size() ? index : index - queue_.size()];
  }
  bool run_queue();
  std::optional<Effect> start(const QueueEntry& entry, Execution& execution);
  void complete(const Instruction& instruction, Execution& execution, Effect effect,
                double was_free);
  void complete_in_flight();
  void fire(const Instruction& set, Execution& execution, EventId id);

  Pipe pipe_;
  std::vector<QueueEntry> queue_;  // a ring
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::list<InFlight> in_flight_;
  // These count the instructions of this launch.
  std::uint64_t issued_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t completed_ = 0;
  std::uint64_t before_block_ = 0;
  Moment free_;
  Moment done_;
  std::vector<Moment> history_;  // a ring of done_ after each of the latest instructions
  std::vector<CompletionRequest> requests_;
};

}  // namespace ascsim::models
