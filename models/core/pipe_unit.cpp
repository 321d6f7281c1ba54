#include "models/core/pipe_unit.h"

#include <bit>

#include "sim/isa/prefetch.h"

namespace ascsim::models {
namespace {

// An instruction counts as long complete once this many later ones have left the queue.
constexpr std::size_t kInstructionsInFlight = 96;

}  // namespace

PipeUnit::PipeUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe)
    : sc_module(name),
      core_(core),
      parameters_(core.parameters),
      pipe_(pipe),
      queue_(parameters_.queue_depth.whole()),
      history_(std::bit_ceil(queue_.size() + kInstructionsInFlight)) {}

void PipeUnit::begin_launch() {
  const std::size_t used = std::min<std::uint64_t>(issued_, queue_.size());
  for (std::size_t index = 0; index < used; ++index) queue_[index].left = Moment();
  head_ = tail_ = 0;
  issued_ = started_ = completed_ = 0;
  in_flight_.clear();
  requests_.clear();
  on_launch();
}

void PipeUnit::begin_block(Moment start) {
  before_block_ = issued_;
  free_ = done_ = start;
}

void PipeUnit::push(const Instruction& instruction, const lowering::VectorCode& code, Moment issued,
                    PipeInterface* awaited) {
  QueueEntry& entry = queue_[tail_];
  entry.instruction = instruction;
  entry.issued = issued;
  entry.cost = {};
  on_issue(entry, code);
  if (auto* function = std::get_if<VectorFunction>(&entry.instruction.work)) function->ops = {};
  entry.awaited = Moment();
  if (awaited != nullptr) {
    awaited->when_complete(std::get<Await>(instruction.work).count, entry.awaited);
  }
  if (++tail_ == queue_.size()) tail_ = 0;
  ++issued_;
  if (core_.probe) core_.probe->enqueue(pipe_, issued.time);
}

void PipeUnit::when_complete(std::uint64_t count, std::optional<Moment>& result) {
  const std::uint64_t total = before_block_ + std::min(count, issued_ - before_block_);
  if (total > completed_) {
    result.reset();
    requests_.push_back({total, &result});
  } else if (total == before_block_ || issued_ - total >= history_.size()) {
    result = Moment();
  } else {
    result = history_[total & (history_.size() - 1)];
  }
}

// Its steps run for every instruction, so they are compiled as one function.
[[gnu::flatten]] bool PipeUnit::run_queue() {
  const std::uint64_t before = started_ + completed_;
  if (!in_flight_.empty()) complete_in_flight();
  while (started_ != issued_) {
    QueueEntry& entry = queue_[head_];
    const double was_free = free_.time;
    Execution execution{{free_}};
    if (core_.probe) core_.probe->reach(entry.instruction, std::max(was_free, entry.issued.time));
    const std::optional<Effect> effect = start(entry, execution);
    if (!effect) break;
    entry.left = free_;
    if (core_.probe) core_.probe->start(entry.instruction, execution.start.moment.time, free_.time);
    if (++head_ == queue_.size()) head_ = 0;
    ++started_;
    // The other cores have pushed the queue out of the host's cache since it was filled.
    constexpr std::size_t kAhead = 2;
    if (kAhead < issued_ - started_) prefetch(&entry_after(head_, kAhead), 0, sizeof(QueueEntry));
    if (execution.awaits_memory || !in_flight_.empty()) {
      in_flight_.push_back({entry.instruction, execution, *effect, was_free});
    } else {
      complete(entry.instruction, execution, *effect, was_free);
    }
  }
  return started_ + completed_ != before;
}

std::optional<double> PipeUnit::execute(const QueueEntry& entry, Execution& execution) {
  execution.end = execution.start.moment.time + entry.cost.cycles;
  execution.conflict_cycles = entry.cost.conflict_cycles;
  execution.assumed_share = entry.cost.assumed_share;
  return execution.start.moment.time + entry.cost.hold_cycles;
}

std::optional<PipeUnit::Effect> PipeUnit::start(const QueueEntry& entry, Execution& execution) {
  const Instruction::Work& work = entry.instruction.work;
  const EventId id = head_id();
  Start& start = execution.start;
  start.wait_for(entry.issued, Stall::issue);

  if (std::holds_alternative<SetFlag>(work) || std::holds_alternative<SetCrossCore>(work)) {
    free_ = start.moment;
    return Effect::sets_flag;
  }
  if (const auto* wait = std::get_if<WaitFlag>(&work)) {
    const std::optional<Moment> fired = flags->take(wait->flag);
    if (!fired) return std::nullopt;
    start.wait_for(execution.signal = *fired, Stall::flag);
  } else if (const auto* meet = std::get_if<WaitCrossCore>(&work)) {
    const std::optional<Moment> fired = flags->take(*meet, pipe_);
    if (!fired) return std::nullopt;
    start.wait_for(execution.signal = *fired, Stall::cross_core);
  } else if (std::holds_alternative<Barrier>(work)) {
    if (!in_flight_.empty()) return std::nullopt;
    start.wait_for(done_, Stall::barrier);
    execution.busy = parameters_.barrier_cycles;
    execution.assumed_share = parameters_.barrier_cycles.assumed ? 1 : 0;
  } else if (const auto* await = std::get_if<Await>(&work); await && !await->unit_flag) {
    if (!entry.awaited) return std::nullopt;
    start.wait_for(*entry.awaited, Stall::auto_sync);
  } else {
    const std::optional<double> free = execute(entry, execution);
    if (!free) return std::nullopt;
    free_ = {*free, id};
    return Effect::works;
  }
  free_ = {execution.end = start.moment.time + execution.busy, id};
  return Effect::holds;
}

[[gnu::noinline]] void PipeUnit::complete_in_flight() {
  for (; !in_flight_.empty(); in_flight_.pop_front()) {
    auto& [instruction, execution, effect, was_free] = in_flight_.front();
    if (execution.awaits_memory && !find_end(execution)) return;
    complete(instruction, execution, effect, was_free);
  }
}

void PipeUnit::complete(const Instruction& instruction, Execution& execution, Effect effect,
                        double was_free) {
  const EventId id{core_.index, pipe_, completed_};
  const double idle_from = std::max(was_free, done_.time);
  if (effect == Effect::works) {
    const double alone_from = std::max(execution.start.moment.time, done_.time);
    execution.busy = std::max(0.0, execution.end - alone_from);
    execution.conflict_cycles = std::min(execution.conflict_cycles, execution.busy);
    core_.timing.conflict_cycles += execution.conflict_cycles;
  }
  if (effect == Effect::sets_flag) {
    fire(instruction, execution, id);
  } else {
    done_ = later({execution.end, id}, done_);
  }
  record(core_, instruction, id, execution, idle_from);
  if (core_.probe) core_.probe->complete(instruction, execution.end);

  history_[++completed_ & (history_.size() - 1)] = done_;
  if (requests_.empty()) return;
  std::erase_if(requests_, [&](const CompletionRequest& request) {
    if (request.count == completed_) *request.result = done_;
    return request.count == completed_;
  });
}

// A set leaves the queue at once, and fires when earlier work is complete.
void PipeUnit::fire(const Instruction& set, Execution& execution, EventId id) {
  const Moment left = execution.start.moment;
  done_ = later(left, done_);
  execution.start.moment = done_ + (left.time - done_.time);
  execution.end = done_.time + parameters_.flag_cycles;
  const auto* own = std::get_if<SetFlag>(&set.work);
  const Number delay = own != nullptr ? parameters_.flag_cycles : parameters_.cross_core_ns;
  execution.assumed_share = delay.assumed ? 1 : 0;
  if (own != nullptr) {
    flags->set(own->flag, {execution.end, id});
  } else {
    flags->set(std::get<SetCrossCore>(set.work), {execution.end, id});
  }
}

}  // namespace ascsim::models
