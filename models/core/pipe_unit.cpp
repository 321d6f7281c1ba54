#include "models/core/pipe_unit.h"

#include <bit>

namespace ascsim::models {
namespace {

// An instruction counts as long complete once this many later ones have left the queue.
constexpr std::size_t kInstructionsInFlight = 96;

}  // namespace

PipeUnit::PipeUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe)
    : sc_module(name),
      core_(core),
      parameters_(core.run.parameters),
      pipe_(pipe),
      queue_(parameters_.queue_depth.whole()),
      history_(std::bit_ceil(queue_.size() + kInstructionsInFlight)) {}

void PipeUnit::begin_block(Moment start) {
  before_block_ = issued_;
  free_ = done_ = start;
}

void PipeUnit::push(const Instruction& instruction, const lowering::VectorCode& code, Moment issued,
                    PipeUnit* awaited) {
  QueueEntry& entry = queue_[tail_];
  entry.instruction = instruction;
  entry.issued = issued;
  entry.cost = {};
  on_issue(entry, code);
  if (auto* function = std::get_if<VectorFunction>(&entry.instruction.work)) function->ops = {};
  entry.awaited = Moment();
  if (awaited != nullptr)
    awaited->when_complete(std::get<Await>(instruction.work).count, entry.awaited);
  if (++tail_ == queue_.size()) tail_ = 0;
  ++issued_;
}

void PipeUnit::when_complete(std::uint64_t count, std::optional<Moment>& result) {
  const std::uint64_t total = before_block_ + std::min(count, issued_ - before_block_);
  if (total == before_block_ || issued_ - total >= history_.size()) {
    result = Moment();
  } else if (total <= finished_) {
    result = history_[total & (history_.size() - 1)];
  } else {
    result.reset();
    requests_.push_back({total, &result});
  }
}

bool PipeUnit::advance() {
  const std::uint64_t before = finished_;
  while (!empty() && step(queue_[head_])) finish(queue_[head_]);
  return finished_ != before;
}

std::optional<double> PipeUnit::execute(const QueueEntry& entry, Execution& execution) {
  execution.end = execution.start.moment.time + entry.cost.cycles;
  execution.conflict_cycles = entry.cost.conflict_cycles;
  execution.assumed_share = entry.cost.assumed_share;
  return execution.start.moment.time + entry.cost.hold_cycles;
}

bool PipeUnit::step(QueueEntry& entry) {
  const Instruction::Work& work = entry.instruction.work;
  const EventId id{core_.index, pipe_, finished_};
  const double idle_from = std::max(free_.time, done_.time);
  Execution execution{{free_}};
  Start& start = execution.start;
  start.wait_for(entry.issued, Stall::issue);

  const auto* set = std::get_if<SetFlag>(&work);
  if (set != nullptr || std::holds_alternative<SetCrossCore>(work)) {
    // It leaves the queue at once, and fires when earlier work is complete.
    free_ = start.moment;
    done_ = later(start.moment, done_);
    start.moment = done_ + (free_.time - done_.time);
    execution.end = done_.time + parameters_.flag_cycles;
    const Number delay = set != nullptr ? parameters_.flag_cycles : parameters_.cross_core_ns;
    execution.assumed_share = delay.assumed ? 1 : 0;
    if (set != nullptr) {
      core_.flags[set->flag].add({execution.end, id});
    } else {
      core_.run.cross_core.set(core_.block, std::get<SetCrossCore>(work), {execution.end, id});
    }
    record(core_, entry.instruction, id, execution, idle_from);
    return true;
  }

  if (const auto* wait = std::get_if<WaitFlag>(&work)) {
    const std::optional<Moment> fired = core_.flags[wait->flag].take();
    if (!fired) return false;
    start.wait_for(execution.signal = *fired, Stall::flag);
    free_ = {execution.end = start.moment.time, id};
  } else if (const auto* meet = std::get_if<WaitCrossCore>(&work)) {
    const std::optional<Moment> fired = core_.run.cross_core.take(core_.block, meet->id);
    if (!fired) return false;
    start.wait_for(execution.signal = *fired, Stall::cross_core);
    free_ = {execution.end = start.moment.time, id};
  } else if (std::holds_alternative<Barrier>(work)) {
    start.wait_for(done_, Stall::barrier);
    free_ = {execution.end = start.moment.time + parameters_.barrier_cycles, id};
    execution.busy = parameters_.barrier_cycles;
    execution.assumed_share = parameters_.barrier_cycles.assumed ? 1 : 0;
  } else if (std::holds_alternative<Await>(work)) {
    if (!entry.awaited) return false;
    start.wait_for(*entry.awaited, Stall::auto_sync);
    free_ = {execution.end = start.moment.time, id};
  } else {
    const std::optional<double> free = execute(entry, execution);
    if (!free) return false;
    free_ = {*free, id};
    execution.busy = std::max(0.0, execution.end - std::max(start.moment.time, done_.time));
    execution.conflict_cycles = std::min(execution.conflict_cycles, execution.busy);
    core_.timing.conflict_cycles += execution.conflict_cycles;
  }
  done_ = later({execution.end, id}, done_);
  record(core_, entry.instruction, id, execution, idle_from);
  return true;
}

void PipeUnit::finish(QueueEntry& entry) {
  entry.left = free_;
  if (++head_ == queue_.size()) head_ = 0;
  history_[++finished_ & (history_.size() - 1)] = done_;
  if (requests_.empty()) return;
  std::erase_if(requests_, [&](const CompletionRequest& request) {
    if (request.count == finished_) *request.result = done_;
    return request.count == finished_;
  });
}

}  // namespace ascsim::models
