// A pipe behind the scalar unit: its queue, and the flags and barriers that order it.
#pragma once

#include <systemc>
#include <vector>

#include "models/core/context.h"

namespace ascsim::models {

class PipeUnit : public sc_core::sc_module {
 public:
  PipeUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe);

  // Forgets the last block's instructions; the pipe stands idle from `start`.
  void begin_block(Moment start);

  bool full() const { return issued_ - finished_ == queue_.size(); }
  bool empty() const { return issued_ == finished_; }
  // When the queue, not being full, came to have room for one more.
  Moment room() const { return queue_[tail_].left; }
  // When all that it has taken from the queue is complete.
  Moment done() const { return done_; }

  // `awaited` is the source of an Await, unless that is the scalar unit.
  void push(const Instruction& instruction, Moment issued, PipeUnit* awaited);
  // Fills `result` with the time at which this block's first `count` instructions are complete,
  // now or as soon as it is known.
  void watch(std::uint64_t count, std::optional<Moment>& result);
  // Goes as far as it can; false if that is nowhere.
  bool advance();

 protected:
  struct Entry {
    Instruction instruction;
    Moment issued;
    Moment left;
    std::optional<Moment> awaited;
    VectorCost cost;
  };

  // Called at issue, while a vector function's ops still exist.
  virtual VectorCost price(const Entry& /*entry*/) { return {}; }
  // Runs the pipe's own kind of work. Sets the execution's end and returns when the next
  // instruction may start; or returns nothing, to be called again when the clock has moved on.
  // By default it charges the entry's cost.
  virtual std::optional<double> execute(const Entry& entry, Execution& execution);

  CoreContext& core_;
  const Parameters& parameters_;

 private:
  struct Watch {
    std::uint64_t count;
    std::optional<Moment>* result;
  };

  bool step(Entry& entry);
  void finish(Entry& entry);

  Pipe pipe_;
  std::vector<Entry> queue_;  // a ring
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::uint64_t issued_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t before_block_ = 0;  // instructions of earlier blocks
  Moment free_;
  Moment done_;
  std::vector<Moment> history_;  // a ring of done_ after each of the latest instructions
  std::vector<Watch> watches_;
};

}  // namespace ascsim::models
