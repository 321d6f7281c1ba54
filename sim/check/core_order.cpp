#include "sim/check/core_order.h"

#include <fmt/core.h>

#include <stdexcept>

namespace ascsim::check {
namespace {

// More than any issue queue holds: the scalar unit would have stalled behind a blocked pipe.
constexpr std::size_t kMostHeldRecords = 4096;

}  // namespace

CoreOrder::CoreOrder(int core, const Shared& shared)
    : core_(core),
      shared_(shared),
      flags_(shared.options.hazards ? &shared.findings : nullptr),
      ub_(shared.options, shared.origins, shared.report) {}

void CoreOrder::begin_block(int block) {
  block_ = block;
  for (PipeState& pipe : pipes_) {
    pipe.block_start = pipe.issued = ++pipe.done;
    pipe.clock.forget_all(pipe.done);
  }
  flags_.begin_block(block);
  ub_.begin_block();
  shared_.gm.begin_block(core_);
  cross_core_sets_.clear();
}

void CoreOrder::end_block() {
  if (waits_for_others() || !prepare(Pipe::scalar) || held_records_ > 0) {
    stuck_ = true;
    return;
  }
  flags_.end_block();
  for (const auto& set : cross_core_sets_) {
    if (shared_.cross_core.lead(block_, set.first) <= 0) continue;
    const auto describe = [&](Finding& finding) {
      finding.message = fmt::format("cross-core flag {} is set but never waited for", set.first);
      finding.notes = {{Site{}, "every block that sets it must also call CrossCoreWaitFlag"}};
    };
    shared_.findings.add(FindingKind::flag_left_set, block_, set.second, Site{}, describe);
  }
}

bool CoreOrder::waits_for_others() const {
  return cross_core_wait_ &&
         !shared_.cross_core.is_up(block_, std::get<WaitCrossCore>(cross_core_wait_->work).id);
}

void CoreOrder::end_cross_core_wait() {
  if (!cross_core_wait_) return;
  if (waits_for_others()) throw std::logic_error("a core ran past a cross-core wait");
  const auto wait = std::get<WaitCrossCore>(cross_core_wait_->work);
  const Clock clock = shared_.cross_core.take(block_, wait.id);
  if (counts(*cross_core_wait_)) learn(wait.holds, clock.received_on(core_));
  cross_core_wait_.reset();
}

// Whether the pipe can take new work now. That work starts after all that the scalar unit has
// waited for, since the scalar unit issues it.
inline bool CoreOrder::prepare(Pipe pipe) {
  if (cross_core_wait_) end_cross_core_wait();
  PipeState& state = pipes_[pipe];
  if (stuck_ || !state.held.empty()) return false;
  if (pipe != Pipe::scalar && state.scalar_version != scalar_version_) {
    state.scalar_version = scalar_version_;
    learn(pipe, pipes_[Pipe::scalar].clock.now());
  }
  return true;
}

void CoreOrder::issue(const Access& access) {
  prepare(access.pipe) ? run(access, nullptr) : hold(access.pipe, access);
}

void CoreOrder::issue(Opcode barrier) {
  prepare(Pipe::vector) ? run(barrier, nullptr) : hold(Pipe::vector, barrier);
}

void CoreOrder::issue(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  if (const auto* set = std::get_if<SetFlag>(&instruction.work)) {
    flags_.issue_set(set->flag, instruction);
  } else if (const auto* wait = std::get_if<WaitFlag>(&instruction.work)) {
    flags_.issue_wait(wait->flag);
  }
  if (!prepare(pipe) || !run(instruction, nullptr)) {
    hold(pipe, instruction);
    stuck_ |= pipe == Pipe::scalar || ++held_records_ > kMostHeldRecords;
  } else if (held_records_ > 0) {
    run_held_work();
  }
  if (pipe != Pipe::scalar) ++pipes_[pipe].issued;
}

void CoreOrder::hold(Pipe pipe, const Work& work) {
  if (stuck_) return;
  PipeTimes issued{};
  for (const Pipe other : kPipes) issued[other] = pipes_[other].issued;
  pipes_[pipe].held.push_back({work, pipes_[Pipe::scalar].clock.now(), issued});
}

void CoreOrder::run_held_work() {
  for (bool progress = true; std::exchange(progress, false);) {
    for (const Pipe pipe : kPipes) {
      for (std::list<HeldWork>& held = pipes_[pipe].held; !held.empty(); held.pop_front()) {
        const HeldWork& next = held.front();
        learn(pipe, next.scalar_clock);
        if (const auto* access = std::get_if<Access>(&next.work)) {
          run(*access, &next.issued);
        } else if (const auto* barrier = std::get_if<Opcode>(&next.work)) {
          run(*barrier, &next.issued);
        } else if (run(std::get<Instruction>(next.work), &next.issued)) {
          --held_records_;
          progress = true;
        } else {
          break;
        }
      }
    }
  }
}

void CoreOrder::run(const Access& access, const PipeTimes* issued) {
  const Moment moment = next_moment(access.pipe, issued);
  if (access.space == Space::gm) {
    shared_.gm.access(access, moment);
  } else {
    ub_.access(access, moment);
  }
  if (access.pipe != Pipe::scalar) return;
  if (access.space == Space::ub) {
    if (access.mode == AccessMode::read) shared_.gm.on_scalar_ub_read(moment);
    if (shared_.options.auto_sync) return;  // nothing can race with it later, so it needs no time
  }
  finish_scalar_access();
}

void CoreOrder::finish_scalar_access() {
  PipeState& scalar = pipes_[Pipe::scalar];
  if (shared_.options.auto_sync) {
    Clock complete;
    complete.own[Pipe::scalar] = scalar.done + 1;
    learn(Pipe::scalar, complete);
  }
  scalar.issued = ++scalar.done;
}

void CoreOrder::run(Opcode barrier, const PipeTimes* issued) {
  ub_.memory_barrier(barrier, next_moment(Pipe::vector, issued));
}

// Returns false, having done nothing, if the instruction must wait.
bool CoreOrder::run(const Instruction& instruction, const PipeTimes* issued) {
  const Pipe pipe = instruction.pipe;
  const Instruction::Work& work = instruction.work;
  if (pipe == Pipe::vector && ub_.in_function()) ub_.end_function(next_moment(pipe, issued));
  if (const auto* set = std::get_if<SetFlag>(&work)) {
    flags_.fire(set->flag, clock_when_done(pipe));
  } else if (const auto* wait = std::get_if<WaitFlag>(&work)) {
    Clock clock;
    if (!flags_.take(wait->flag, clock)) return false;
    if (counts(instruction)) learn(pipe, clock);
  } else if (std::holds_alternative<Barrier>(work) && counts(instruction)) {
    if (pipe == Pipe::scalar) return drain();
    learn(pipe, clock_when_done(pipe));
  } else if (const auto* awaited = std::get_if<Await>(&work)) {
    if (!await(pipe, *awaited)) return false;
  } else if (const auto* flag = std::get_if<SetCrossCore>(&work)) {
    set_cross_core(instruction, *flag);
  } else if (std::holds_alternative<WaitCrossCore>(work)) {
    cross_core_wait_ = instruction;
  } else if (const auto* clean = std::get_if<CacheClean>(&work)) {
    shared_.gm.clean(*clean, next_moment(pipe, nullptr));
    finish_scalar_access();
  }
  if (pipe != Pipe::scalar) ++pipes_[pipe].done;
  return true;
}

bool CoreOrder::await(Pipe pipe, Await await) {
  const PipeState& source = pipes_[await.source];
  const Time time = await.source == Pipe::scalar ? source.done : source.block_start + await.count;
  if (source.done < time) return false;
  if (pipes_[pipe].clock.now().own[await.source] >= time) return true;
  Clock clock = source.clock.at(time);
  clock.own[await.source] = time;
  learn(pipe, clock);
  return true;
}

bool CoreOrder::drain() {
  if (held_records_ > 0) return false;
  for (const Pipe pipe : kPipes) learn(Pipe::scalar, clock_when_done(pipe));
  return true;
}

void CoreOrder::set_cross_core(const Instruction& instruction, SetCrossCore flag) {
  shared_.cross_core.set(block_, flag, clock_when_done(instruction.pipe).sent_from(core_));
  if (!shared_.options.hazards) return;
  cross_core_sets_[flag.id] = instruction.site;
  if (shared_.cross_core.lead(block_, flag.id) <= CrossCoreFlags::kCounterLimit) return;
  const auto describe = [&](Finding& finding) {
    finding.message = fmt::format(
        "{} sets cross-core flag {} more than {} times without a wait, which overflows its counter",
        instruction.call, flag.id, CrossCoreFlags::kCounterLimit);
    finding.notes = {
        {Site{}, "call CrossCoreWaitFlag for each set, before running this far ahead"}};
  };
  shared_.findings.add(FindingKind::event_limit, block_, instruction.site, Site{}, describe);
}

void CoreOrder::learn(Pipe pipe, const Clock& clock) {
  const bool news = pipes_[pipe].clock.learn(pipes_[pipe].done + 1, clock);
  if (news && pipe == Pipe::scalar) ++scalar_version_;
}

Clock CoreOrder::clock_when_done(Pipe pipe) const {
  Clock clock = pipes_[pipe].clock.now();
  clock.own[pipe] = pipes_[pipe].done;
  return clock;
}

Moment CoreOrder::next_moment(Pipe pipe, const PipeTimes* issued) const {
  return {core_, block_, pipes_[pipe].done + 1, &pipes_[pipe].clock.now(), issued};
}

std::vector<Note> CoreOrder::blocked_pipes() const {
  std::vector<Note> notes;
  const auto add = [&](const Instruction& wait, const std::string& what) {
    notes.push_back({wait.site, fmt::format("the {} pipe waits in {} for {}",
                                            ascsim::name_of(wait.pipe), wait.call, what)});
  };
  // The scalar pipe comes last, since it mostly just waits for one of the others.
  for (const Pipe pipe : {Pipe::mte2, Pipe::vector, Pipe::mte3, Pipe::scalar}) {
    if (pipes_[pipe].held.empty()) continue;
    const auto& wait = std::get<Instruction>(pipes_[pipe].held.front().work);
    if (const auto* flag = std::get_if<WaitFlag>(&wait.work)) {
      add(wait, fmt::format("{}, which is {}", name_of(flag->flag), flags_.why_down(flag->flag)));
    } else if (const auto* await = std::get_if<Await>(&wait.work)) {
      add(wait, fmt::format("the {} pipe", ascsim::name_of(await->source)));
    } else {
      add(wait, "all other pipes");
    }
  }
  if (cross_core_wait_ && waits_for_others()) {
    const int id = std::get<WaitCrossCore>(cross_core_wait_->work).id;
    add(*cross_core_wait_,
        fmt::format("cross-core flag {}, which {}", id, shared_.cross_core.missing(block_, id)));
  }
  return notes;
}

}  // namespace ascsim::check
