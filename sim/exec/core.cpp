#include "sim/exec/core.h"

#include <fmt/core.h>

#include <cstdlib>

#include "sim/abi/system.h"
#include "sim/support/prefetch.h"

std::int64_t block_idx = 0;
std::int64_t block_num = 1;

namespace ascsim {
namespace {

bool is_wait(const Instruction::Work& work) {
  return std::holds_alternative<WaitFlag>(work) || std::holds_alternative<Await>(work) ||
         std::holds_alternative<Barrier>(work);
}

}  // namespace

std::size_t Core::new_state_slot() {
  static std::size_t used = 0;
  if (used == kStateSlots) std::abort();
  return used++;
}

void Core::begin_block(LaunchState& launch, int index, int block) {
  launch_ = &launch;
  arch_ = launch.chip.arch();
  checks_ = launch.options.checks;
  timed_ = launch.options.timing;
  batch_limit_ = launch.options.test_hooks.batch_size;
  index_ = index;
  block_ = block;
  operation_ = nullptr;
  in_body_ = false;
  last_site_ = Site{};
  vain_poll_.reset();
  ub_.reset(launch.chip.ub_bytes());
  layout_.clear();
  control_ = ControlRegister(launch.chip.saturates_float16());
  narrowed_fields_.clear();
  auto_sync_.reset();
  states_ = {};
  issued_ = awaited_ = {};
  signal_sites_ = {};
  runs_ahead_ = false;
  launch.checker->begin_block(index, block);
  fiber_.start(run_block);
}

void Core::run_block() {
  Core& core = *current_;
  try {
    core.in_body_ = true;
    core.launch_->kernel.body();
    core.in_body_ = false;
    core.then_ = Batch::Then::block_ends;
  } catch (const std::exception& error) {
    core.in_body_ = false;
    core.stop({FindingKind::crash, core.last_site_,
               fmt::format("the kernel threw an exception after this call: {}", error.what())});
  } catch (...) {
    core.in_body_ = false;
    core.stop(
        {FindingKind::crash, core.last_site_, "the kernel threw an exception after this call"});
  }
  core.abandon();
}

Batch Core::run(std::uint64_t cycle) {
  std::swap(batch_, last_batch_);
  batch_.instructions.clear();
  held_count_ = batch_weight_ = 0;
  cycle_ = cycle;
  then_ = Batch::Then::stop;  // unless the kernel says otherwise as it yields
  block_idx = block_;
  block_num = launch_->blocks;
  vain_poll_.reset();
  current_ = this;
  fiber_.resume();
  current_ = nullptr;
  if (!vain_poll_) ++launch_->progress;
  if (then_ == Batch::Then::block_ends) {
    record_budget();
    launch_->checker->end_block(index_);
    if (launch_->checker->stuck(index_)) stop(launch_->checker->deadlock());
  }
  return {batch_.instructions, then_};
}

void Core::yield(Batch::Then then) {
  then_ = then;
  runs_ahead_ = then == Batch::Then::more;
  fiber_.suspend();
}

void Core::wait_for_turn() { yield(Batch::Then::more_in_order); }

void Core::before_possible_signal(Site site) {
  if (!timed_ || launch_->cores == 1) return;
  SignalSite& last = signal_sites_[site.line % signal_sites_.size()];
  if (last.line == site.line && last.waits == scalar_waits_) return;
  last = {site.line, scalar_waits_};
  if (batch_weight_ > 0 || runs_ahead_) yield(Batch::Then::more_if_used);
}

void Core::note_vain_poll(Site site) { vain_poll_ = {site, launch_->progress}; }

std::optional<Site> Core::idle_at() const {
  if (!vain_poll_ || vain_poll_->second != launch_->progress) return std::nullopt;
  return vain_poll_->first;
}

void Core::issue(const Instruction& instruction) {
  ++issued_[instruction.pipe];
  ++batch_weight_;
  ++launch_->report.instructions;
  if (timed_) {
    batch_.instructions.push_back(instruction);
    prefetch(&batch_.instructions.back(), 4 * sizeof(Instruction), sizeof(Instruction));
    if (instruction.pipe == Pipe::scalar && is_wait(instruction.work)) ++scalar_waits_;
  }
  Checker& checker = *launch_->checker;
  checker.instruction(index_, instruction);
  if (checker.stuck(index_)) throw Fault{checker.deadlock()};
}

std::span<const RegisterOp> Core::hold(std::vector<RegisterOp>& ops) {
  if (held_count_ == batch_.held_ops.size()) batch_.held_ops.emplace_back();
  std::vector<RegisterOp>& held = batch_.held_ops[held_count_++];
  held.swap(ops);
  ops.clear();
  batch_weight_ += held.size() / 4;  // by their size in memory
  launch_->report.instructions += static_cast<std::int64_t>(held.size());
  return held;
}

void Core::await(const PerPipe<std::uint64_t>& counts, const char* call, Site site) {
  for (const Pipe pipe : {Pipe::vector, Pipe::mte2, Pipe::mte3}) {
    // An open vector function's accesses are noted before its record is issued.
    const std::uint64_t count = std::min(counts[pipe], issued_[pipe]);
    if (count <= awaited_[pipe]) continue;
    awaited_[pipe] = count;
    issue({call, site, Pipe::scalar, Await{pipe, count}});
  }
}

void Core::stop(Finding finding) {
  if (finding.block < 0 && finding.kind != FindingKind::deadlock) finding.block = block_;
  launch_->findings.add_stop(std::move(finding));
  launch_->stopped = true;
  then_ = Batch::Then::stop;
  record_budget();
}

void Core::record_budget() {
  const std::int64_t used = layout_.used_bytes();
  if (used <= launch_->budget_bytes) return;
  launch_->budget_bytes = used;
  launch_->report.ub_buffers = layout_.budget();
}

std::string Core::describe(Range bytes) const {
  if (bytes.begin < kFirstGmAddress) return layout_.describe(bytes);
  const GmBuffer* buffer = launch_->memory.at(bytes.begin);
  const std::int64_t origin = buffer != nullptr ? buffer->address : kFirstGmAddress;
  return fmt::format("bytes {}..{} of {}", bytes.begin - origin, bytes.end - 1 - origin,
                     buffer != nullptr ? buffer->name : "GM");
}

}  // namespace ascsim
