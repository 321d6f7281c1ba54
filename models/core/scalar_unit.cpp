#include "models/core/scalar_unit.h"

#include <algorithm>
#include <functional>

namespace ascsim::models {

ScalarUnit::ScalarUnit(const sc_core::sc_module_name& name, CoreContext& core)
    : sc_module(name), core_(core), parameters_(core.parameters) {}

void ScalarUnit::end_of_elaboration() {
  for (int i = 0; i < pipes.size(); ++i) pipes_[pipes[i]->pipe()] = pipes[i];
}

void ScalarUnit::begin_launch() {
  cold_ = core_.launch->cold;
  cache_.emplace(parameters_, *memory[0]);
  feed_.emplace(core_);
  branches_.clear();
  code_is_cold_ = cold_;
  serial_ = 0;
  masked_repeats_ = masked_line_ = 0;
  awaiting_ = false;
}

void ScalarUnit::begin_block(Moment start) {
  now_ = start;
  feed_->begin_block();
  const bool first_block = serial_ == 0;
  if (!first_block) {  // further blocks are handed out one at a time
    const double since_ns =
        (now_.time - core_.launch->last_block_start) / parameters_.cycles_of_ns(1);
    // Each reads the same lines of arguments, and such reads are served one at a time.
    const std::int64_t lines =
        (std::max(core_.launch->workload.argument_bytes(), 1) - 1) / kScalarCacheLineBytes + 1;
    const Number interval = parameters_.launch_block_interval_ns;
    wait_to_start(kBlockStartCall, {std::max(0.0, interval * static_cast<double>(lines) - since_ns),
                                    interval.assumed || lines > 1});
  }
  core_.launch->last_block_start = now_.time;
  if (first_block && core_.launch->first_of_process) {
    wait_to_start(kFirstLaunchCall, parameters_.launch_first_ns);
  }
  const Number ns = parameters_.launch_block_ns;
  const double cycles = parameters_.cycles_of_ns(ns);
  const Instruction set_up{kBlockStartCall, Site(), Pipe::scalar,
                           ScalarCycles{static_cast<std::uint32_t>(cycles)}};
  Execution execution{{now_}};
  set_up_end_ = retire(set_up, execution, {cycles, ns.assumed}).time;
}

// The profiler counts such a wait as no pipe's time.
void ScalarUnit::wait_to_start(const char* reason, Number ns) {
  if (ns == 0) return;
  const EventId id{core_.index, Pipe::scalar, serial_++};
  Execution execution{{now_}, now_.time + parameters_.cycles_of_ns(ns)};
  execution.assumed_share = ns.assumed ? 1 : 0;
  record(core_, {reason, Site(), Pipe::scalar, ScalarCycles{}}, id, execution, now_.time);
  now_ = {execution.end, id};
}

// A vector core that begins by waiting for its cube core does not then wait as long again.
Number ScalarUnit::cold_wait_ns() const {
  const Number ns = parameters_.launch_cold_ns;
  if (core_.kind.is_cube() || core_.launch->workload.layout().cube_cores == 0) return ns;
  return {std::max(0.0, ns - (now_.time - set_up_end_) / parameters_.cycles_of_ns(1)), ns.assumed};
}

[[gnu::flatten]] void ScalarUnit::advance() {
  while (const Instruction* next = feed_->peek(now_.time)) {
    if (std::holds_alternative<ScalarAccess>(next->work) && run_element_accesses()) continue;
    if (const std::span<const ScalarWork> works = plain_code_in(*next); !works.empty()) {
      run_plain_code(works);
    } else if (!(next->pipe == Pipe::scalar ? execute(*next) : issue(*next))) {
      if (core_.probe) core_.probe->block_scalar(*next, now_.time);
      break;
    }
    feed_->pop();
  }
}

// Runs one event for each item, none of which waits. cost_of(item) gives its cycles, and the share
// of them that is assumed.
template <class Items, class CostOf>
void ScalarUnit::retire_stretch(const Items& items, CostOf cost_of) {
  double end = now_.time;
  double busy = core_.timing.busy[Pipe::scalar];
  double assumed = core_.launch->assumed_cycles;
  for (const auto& item : items) {
    const auto& cost = cost_of(item);
    end += cost.cycles;
    busy += cost.cycles;
    assumed += cost.cycles * cost.assumed_share;
  }
  core_.timing.busy[Pipe::scalar] = busy;
  core_.launch->assumed_cycles = assumed;
  serial_ += items.size();
  now_ = {end, {core_.index, Pipe::scalar, serial_ - 1}};
}

// Each source line counts as an event of its own, for the profile and the critical path.
void ScalarUnit::run_plain_code(std::span<const ScalarWork> works) {
  ChipLaunch& launch = *core_.launch;
  const PlainCode& code = launch.plain_code->time(works, branches_, code_is_cold_);
  if (code.lines.empty()) return;
  if (core_.probe) core_.probe->run_plain_code(code, now_.time);
  PlainCodeEvent event{.code = code,
                       .works = works,
                       .first = {core_.index, Pipe::scalar, serial_},
                       .block = core_.block,
                       .start = now_.time - launch.origin,
                       .cause = now_.event()};
  retire_stretch(code.lines, std::identity());
  event.end = now_.time - launch.origin;
  for (Listener* listener : launch.listeners) listener->on_plain_code(event);
}

// A loop over the elements of a tensor is timed a batch at a time. Returns whether there was one.
bool ScalarUnit::run_element_accesses() {
  if (core_.probe) return false;
  const std::span<const Instruction> records = feed_->pop_element_accesses();
  if (records.empty()) return false;
  ChipLaunch& launch = *core_.launch;
  const auto cost = [](Number cycles) {
    return ElementAccessesEvent::Cost{cycles, cycles.assumed ? 1.0 : 0.0};
  };
  const ElementAccessesEvent event{.records = records,
                                   .read = cost(parameters_.scalar_ub_read_cycles),
                                   .write = cost(parameters_.scalar_ub_write_cycles),
                                   .first = {core_.index, Pipe::scalar, serial_},
                                   .block = core_.block,
                                   .start = now_.time - launch.origin,
                                   .cause = now_.event()};
  for (Listener* listener : launch.listeners) listener->on_element_accesses(event);
  retire_stretch(records, [&](const Instruction& record) { return event.cost_of(record); });
  masked_repeats_ = 0;
  return true;
}

std::optional<Moment> ScalarUnit::all_pipes_done() const {
  Moment done = now_;
  for (const PipeInterface* pipe : pipes_) {
    if (pipe == nullptr) continue;
    const std::optional<Moment> drained = pipe->drained();
    if (!drained) return std::nullopt;
    done = later(done, *drained);
  }
  return done;
}

std::optional<Moment> ScalarUnit::block_end() const {
  return feed_->block_has_ended() ? all_pipes_done() : std::nullopt;
}

Moment ScalarUnit::retire(const Instruction& instruction, Execution& execution, Number cycles) {
  const EventId id{core_.index, Pipe::scalar, serial_++};
  execution.busy = cycles;
  execution.end = execution.start.moment.time + cycles;
  execution.assumed_share = cycles.assumed ? 1 : 0;
  record(core_, instruction, id, execution, now_.time);
  if (core_.probe)
    core_.probe->run_scalar(instruction, now_.time, execution.start.moment.time, execution.end);
  return now_ = {execution.end, id};
}

Number ScalarUnit::issue_cycles(const Instruction& instruction) const {
  const Instruction::Work& work = instruction.work;
  if (const auto* copy = std::get_if<Transfer>(&work)) {
    return copy->continued ? Number{} : parameters_.scalar_copy_cycles;
  }
  if (const auto* out = std::get_if<FixpipeOp>(&work)) {
    return out->gm.continued ? Number{} : parameters_.scalar_copy_cycles;
  }
  if (std::holds_alternative<MatrixOp>(work)) return parameters_.scalar_copy_cycles;
  if (std::holds_alternative<LocalTransfer>(work)) return parameters_.scalar_call_cycles;
  if (const auto* await = std::get_if<Await>(&work); await && await->unit_flag) return {};
  if (const auto* op = std::get_if<VectorOp>(&work)) {
    if (!op->count_form) return parameters_.scalar_vector_cycles;
    // The 2201's compiler sets the mask once for a run of calls with one count. An earlier line
    // begins the next turn of a loop.
    const bool shares_mask = parameters_.arch == Arch::dav_2201 && op->repeats == masked_repeats_ &&
                             instruction.site.line > masked_line_;
    return shares_mask ? parameters_.scalar_call_cycles : parameters_.scalar_count_form_cycles;
  }
  return std::holds_alternative<VectorFunction>(work) ? parameters_.scalar_vector_cycles
                                                      : parameters_.scalar_sync_cycles;
}

bool ScalarUnit::issue(const Instruction& instruction) {
  PipeInterface& pipe = *pipes_[instruction.pipe];
  const Moment* const room = pipe.room();
  if (room == nullptr) return false;
  if (cold_ && std::holds_alternative<Transfer>(instruction.work)) {
    cold_ = false;
    wait_to_start(kEmptyL2Call, cold_wait_ns());
  }
  Execution execution{{now_}};
  execution.start.wait_for(*room, Stall::queue_full);
  const Moment issued = retire(instruction, execution, issue_cycles(instruction));
  if (!std::holds_alternative<Barrier>(instruction.work)) {
    const auto* op = std::get_if<VectorOp>(&instruction.work);
    masked_repeats_ = op != nullptr && op->count_form ? op->repeats : 0;
    masked_line_ = instruction.site.line;
  }
  if (const auto* flag = std::get_if<SetCrossCore>(&instruction.work)) {
    flags->note_issue(*flag, issued);
  }
  const auto* await = std::get_if<Await>(&instruction.work);
  pipe.push(instruction, feed_->code(), issued,
            await == nullptr || await->unit_flag ? nullptr : pipes_[await->source]);
  return true;
}

bool ScalarUnit::execute(const Instruction& instruction) {
  const Instruction::Work& work = instruction.work;
  Execution execution{{now_}};
  Number cycles = parameters_.scalar_sync_cycles;
  std::optional<Moment> until = Moment();
  Stall reason = Stall::none;

  const auto* call = std::get_if<ScalarCall>(&work);
  if (call != nullptr && call->job == ScalarCall::Job::store_sum) {
    const std::optional<Moment> drained = pipes_[Pipe::vector]->drained();
    if (!drained) return false;
    until = *drained + parameters_.flag_cycles;
    reason = Stall::auto_sync;
    cycles = parameters_.scalar_store_sum_cycles;
  } else if (call != nullptr) {
    cycles = call->job == ScalarCall::Job::simple  ? parameters_.scalar_call_cycles
             : call->job == ScalarCall::Job::queue ? parameters_.scalar_queue_cycles
                                                   : parameters_.scalar_setup_cycles;
  } else if (const auto* access = std::get_if<ScalarAccess>(&work)) {
    if (access->space != Space::gm) {
      cycles =
          access->write ? parameters_.scalar_ub_write_cycles : parameters_.scalar_ub_read_cycles;
    } else {
      if (!core_.clock.may_access_memory(now_.time)) return false;
      const std::optional<double> miss = cache_->access(*access, now_.time);
      if (!miss) return false;
      cycles = {parameters_.scalar_cache_cycles + *miss,
                *miss == 0 && parameters_.scalar_cache_cycles.assumed};
    }
  } else if (const auto* stated = std::get_if<ScalarCycles>(&work)) {
    cycles = {static_cast<double>(stated->cycles)};
  } else if (const auto* request = std::get_if<CacheClean>(&work)) {
    if (!core_.clock.may_access_memory(now_.time)) return false;
    const std::optional<double> write_back = cache_->clean(*request, now_.time);
    if (!write_back) return false;
    cycles = {parameters_.scalar_cache_cycles + *write_back, true};
  } else if (const auto* wait = std::get_if<WaitFlag>(&work)) {
    until = flags->take(wait->flag);
    reason = Stall::flag;
  } else if (const auto* meet = std::get_if<WaitCrossCore>(&work)) {
    until = flags->take(*meet, Pipe::scalar);
    reason = Stall::cross_core;
  } else if (std::holds_alternative<Barrier>(work)) {
    until = all_pipes_done();
    reason = Stall::barrier;
  } else if (const auto* await = std::get_if<Await>(&work); await && pipes_[await->source]) {
    if (!awaiting_) pipes_[await->source]->when_complete(await->count, awaited_);
    awaiting_ = !awaited_;
    until = awaited_;
    reason = Stall::auto_sync;
  }

  if (!until) return false;
  masked_repeats_ = 0;
  execution.start.wait_for(*until, reason);
  if (reason == Stall::flag || reason == Stall::cross_core) execution.signal = *until;
  const Moment done = retire(instruction, execution, cycles);
  if (const auto* set = std::get_if<SetFlag>(&work)) {
    flags->set(set->flag, done + parameters_.flag_cycles);
  } else if (const auto* announce = std::get_if<SetCrossCore>(&work)) {
    flags->note_issue(*announce, done);
    flags->set(*announce, done);
  }
  return true;
}

}  // namespace ascsim::models
