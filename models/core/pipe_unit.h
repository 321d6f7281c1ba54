// A pipe behind the scalar unit: its queue, and the flags and barriers that order it.
#pragma once

#include <systemc>
#include <vector>

#include "models/core/context.h"
#include "sim/lowering/vector_lowering.h"

namespace ascsim::models {

class PipeUnit : public sc_core::sc_module {
 public:
  PipeUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe);

  // Forgets the last block's instructions; the pipe stands idle from `start`.
  void begin_block(Moment start);

  bool full() const { return issued_ - finished_ == queue_.size(); }
  bool empty() const { return issued_ == finished_; }
  // The time from which the queue has had room for one more. The queue must not be full.
  Moment room() const { return queue_[tail_].left; }
  // When all that it has taken from the queue is complete.
  Moment done() const { return done_; }

  // `code` is that of a VectorOp. `awaited` is the source of an Await, unless that is the scalar
  // unit.
  void push(const Instruction& instruction, const lowering::VectorCode& code, Moment issued,
            PipeUnit* awaited);
  // Fills `result` with the time at which this block's first `count` instructions are complete,
  // now or as soon as it is known.
  void when_complete(std::uint64_t count, std::optional<Moment>& result);
  // Goes as far as it can; false if that is nowhere.
  bool advance();

 protected:
  struct QueueEntry {
    Instruction instruction;
    Moment issued;
    Moment left;
    std::optional<Moment> awaited;
    VectorCost cost;
  };

  // May set the entry's cost. The code, and a vector function's ops, exist only during this call.
  virtual void on_issue(QueueEntry& /*entry*/, const lowering::VectorCode& /*code*/) {}
  // Runs the pipe's own kind of work. Sets the execution's end and returns when the next
  // instruction may start; or returns nothing, to be called again when the clock has moved on.
  // By default it charges the entry's cost.
  virtual std::optional<double> execute(const QueueEntry& entry, Execution& execution);

  CoreContext& core_;
  const Parameters& parameters_;

 private:
  struct CompletionRequest {
    std::uint64_t count;
    std::optional<Moment>* result;
  };

  bool step(QueueEntry& entry);
  void finish(QueueEntry& entry);

  Pipe pipe_;
  std::vector<QueueEntry> queue_;  // a ring
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::uint64_t issued_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t before_block_ = 0;  // instructions of earlier blocks
  Moment free_;
  Moment done_;
  std::vector<Moment> history_;  // a ring of done_ after each of the latest instructions
  std::vector<CompletionRequest> requests_;
};

}  // namespace ascsim::models
