#include "sim/check/pipe_order.h"

#include <fmt/core.h>

#include <stdexcept>

namespace ascsim::check {
namespace {

// No real queue holds this many records, so the scalar unit of a device would have stalled behind
// the blocked pipe.
constexpr std::size_t kMostHeldRecords = 4096;

}  // namespace

PipeOrder::PipeOrder(int core, const CoreKind& kind, CrossCoreClocks& cross_core, Checker* checker,
                     DirectedFlags* directed)
    : core_(core),
      kind_(kind),
      cross_core_(cross_core),
      directed_(directed),
      findings_(checker != nullptr ? &checker->findings() : nullptr),
      hazards_(checker != nullptr ? &checker->add_core(core, kind) : nullptr),
      flags_(kind, findings_) {}

void PipeOrder::begin_block(int block) {
  block_ = block;
  finished_records_ = {};
  flags_.begin_block(block);
  cross_core_sets_.clear();
  if (hazards_ != nullptr) hazards_->begin_block(block);
}

void PipeOrder::end_block() {
  if (waits_for_others() || !is_free(Pipe::scalar) || all_held_records_ > 0) {
    stuck_ = true;
    return;
  }
  flags_.end_block();
  for (const auto& set : cross_core_sets_) {
    if (cross_core_.unmatched_sets(block_, set.first) <= 0) continue;
    const auto describe = [&](Finding& finding) {
      finding.message = fmt::format("cross-core flag {} is set but never waited for", set.first);
      finding.notes = {{Site{}, "every block that sets it must also call CrossCoreWaitFlag"}};
    };
    findings_->add(FindingKind::flag_left_set, block_, set.second, Site{}, describe);
  }
}

bool PipeOrder::waits_for_others() const {
  return cross_core_wait_ &&
         !cross_core_.is_up(block_, std::get<WaitCrossCore>(cross_core_wait_->work).id);
}

void PipeOrder::end_cross_core_wait() {
  const auto wait = std::get<WaitCrossCore>(cross_core_wait_.value().work);
  const std::optional<FlagRound> round = cross_core_.take(block_, wait.id);
  if (!round) throw std::logic_error("a core ran past a cross-core wait");
  if (hazards_ != nullptr) {
    if (round->directed_from.size() > 0) {
      hazards_->start_record(wait.holds, nullptr);
      directed_->wait(block_, round->directed_from, wait, *hazards_);
    }
    hazards_->learn(wait.holds, {round->complete.of(core_), round->complete});
  }
  cross_core_wait_.reset();
}

void PipeOrder::run_or_hold(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  if (const auto* set = std::get_if<SetFlag>(&instruction.work)) {
    flags_.issue_set(set->flag, instruction);
  } else if (const auto* wait = std::get_if<WaitFlag>(&instruction.work)) {
    flags_.issue_wait(wait->flag);
  }
  if (is_free(pipe) && can_run(instruction)) {
    run(instruction, nullptr);
    if (all_held_records_ > 0) run_held_work();
    return;
  }
  hold(pipe, instruction);
  ++held_records_[pipe];
  stuck_ |= pipe == Pipe::scalar || ++all_held_records_ > kMostHeldRecords;
}

void PipeOrder::hold(Pipe pipe, const Work& work) {
  if (stuck_) return;
  held_[pipe].push_back(
      {work, hazards_ != nullptr ? hazards_->issue_point(held_records_) : IssuePoint{}});
}

void PipeOrder::run_held_work() {
  for (bool progress = true; std::exchange(progress, false);) {
    for (const PipeSpec& spec : kind_.pipes) {
      for (std::list<HeldWork>& held = held_[spec.pipe]; !held.empty(); held.pop_front()) {
        const HeldWork& next = held.front();
        if (const auto* access = std::get_if<Access>(&next.work)) {
          hazards_->access(*access, &next.issued);
        } else if (const auto* barrier = std::get_if<Opcode>(&next.work)) {
          hazards_->memory_barrier(*barrier, &next.issued);
        } else if (const auto& record = std::get<Instruction>(next.work); can_run(record)) {
          run(record, &next.issued);
          --held_records_[spec.pipe];
          --all_held_records_;
          progress = true;
        } else {
          break;
        }
      }
    }
  }
}

inline bool PipeOrder::can_run(const Instruction& instruction) const {
  const Instruction::Work& work = instruction.work;
  if (const auto* wait = std::get_if<WaitFlag>(&work)) return flags_.is_up(wait->flag);
  if (const auto* await = std::get_if<Await>(&work)) {
    return await->source == Pipe::scalar || finished_records_[await->source] >= await->count;
  }
  const bool drains_all = instruction.pipe == Pipe::scalar && std::holds_alternative<Barrier>(work);
  return !drains_all || all_held_records_ == 0;
}

inline void PipeOrder::run(const Instruction& instruction, const IssuePoint* held) {
  const Pipe pipe = instruction.pipe;
  const Instruction::Work& work = instruction.work;
  const bool checks = hazards_ != nullptr;
  if (checks) hazards_->start_record(pipe, held);
  if (const auto* set = std::get_if<SetFlag>(&work)) {
    flags_.fire(set->flag, checks ? hazards_->clock_when_done(pipe) : Clock{});
  } else if (const auto* wait = std::get_if<WaitFlag>(&work)) {
    const Clock clock = flags_.take(wait->flag);
    if (checks) hazards_->learn(pipe, clock);
  } else if (const auto* flag = std::get_if<SetCrossCore>(&work)) {
    set_cross_core(instruction, *flag);
  } else if (std::holds_alternative<WaitCrossCore>(work)) {
    // The same wait also has a record on another pipe. Only the chip model needs that record.
    if (pipe == Pipe::scalar) cross_core_wait_ = instruction;
  } else if (checks && std::holds_alternative<Barrier>(work)) {
    hazards_->barrier(pipe);
  } else if (const auto* await = std::get_if<Await>(&work); checks && await != nullptr) {
    hazards_->await(pipe, *await);
  } else if (const auto* clean = std::get_if<CacheClean>(&work); checks && clean != nullptr) {
    hazards_->clean_cache(*clean);
  }
  ++finished_records_[pipe];
  if (checks) hazards_->finish_record(pipe);
}

void PipeOrder::set_cross_core(const Instruction& instruction, SetCrossCore flag) {
  const FlagRoute route = route_of(flag, block_, cross_core_.layout());
  const bool is_kernels = flag.id < MatmulCounters::kDoorbell;
  const bool directed = is_kernels && route.is_directed();
  if (directed && directed_ != nullptr) directed_->set(block_, route, instruction, *hazards_);
  cross_core_.set(block_, flag, [&](FlagRound& round) {
    if (hazards_ == nullptr) return;
    const Clock sent = hazards_->clock_when_done(instruction.pipe);
    round.complete.join(sent.others);
    round.complete.join(core_, sent.own);
    if (directed) round.directed_from = route.senders;
  });
  if (findings_ == nullptr || directed || !is_kernels) return;
  cross_core_sets_[flag.id] = instruction.site;
  if (cross_core_.unmatched_sets(block_, flag.id) <= kCrossCoreCounterLimit) return;
  const auto describe = [&](Finding& finding) {
    finding.message = fmt::format(
        "{} sets cross-core flag {} more than {} times without a wait, which overflows its counter",
        instruction.call, flag.id, kCrossCoreCounterLimit);
    finding.notes = {
        {Site{}, "call CrossCoreWaitFlag for each set, before running this far ahead"}};
  };
  findings_->add(FindingKind::event_limit, block_, instruction.site, Site{}, describe);
}

// For example, "block 3 has not set".
std::string PipeOrder::late_senders(int id) const {
  const std::vector<int> late = cross_core_.late_senders(block_, id);
  if (late.empty()) return "no block has set";
  if (late.size() == 1) return name_of_block(late.front()) + " has not set";
  return fmt::format("{} and {} more have not set", name_of_block(late.front()), late.size() - 1);
}

std::vector<Note> PipeOrder::blocked_pipes() const {
  std::vector<Note> notes;
  const auto add = [&](const Instruction& wait, const std::string& what) {
    notes.push_back({wait.site, fmt::format("the {} pipe waits in {} for {}",
                                            ascsim::name_of(wait.pipe), wait.call, what)});
  };
  // The scalar pipe comes last, since it mostly just waits for one of the others.
  std::vector<PipeSpec> pipes = kind_.queued_pipes();
  pipes.push_back(kind_.pipes.front());
  for (const PipeSpec& spec : pipes) {
    if (held_[spec.pipe].empty()) continue;
    const auto& wait = std::get<Instruction>(held_[spec.pipe].front().work);
    if (const auto* flag = std::get_if<WaitFlag>(&wait.work)) {
      add(wait, fmt::format("{}, which is {}", name_of(flag->flag), flags_.why_down(flag->flag)));
    } else if (const auto* await = std::get_if<Await>(&wait.work)) {
      add(wait, fmt::format("the {} pipe", ascsim::name_of(await->source)));
    } else {
      add(wait, "all other pipes");
    }
  }
  if (cross_core_wait_ && waits_for_others()) {
    const auto wait = std::get<WaitCrossCore>(cross_core_wait_->work);
    if (wait.id >= MatmulCounters::kDoorbell) {
      add(*cross_core_wait_, wait.id >= MatmulCounters::kFirstReply
                                 ? "its cube core's reply"
                                 : "its vector cores to send a message or to end");
      return notes;
    }
    const bool is_mode_4 = wait.id >= kFirstPartnerCounter;
    Instruction shown = *cross_core_wait_;
    shown.pipe = wait.holds;
    add(shown, fmt::format("cross-core flag {}{}, which {}{}",
                           wait.id - (is_mode_4 ? kFirstPartnerCounter : 0),
                           is_mode_4 ? " of mode 4" : "", late_senders(wait.id),
                           wait.holds == Pipe::scalar
                               ? ""
                               : "; ascsim computes values in program order, so it has run "
                                 "nothing after that pipe's next call"));
  }
  return notes;
}

}  // namespace ascsim::check
