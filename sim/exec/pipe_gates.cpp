#include "sim/exec/pipe_gates.h"

#include "sim/exec/core.h"

namespace ascsim {
namespace {

WaitCrossCore wait_in(const Instruction& record) { return std::get<WaitCrossCore>(record.work); }

void wait_now(Core& core, const Instruction& record) {
  const WaitCrossCore wait = wait_in(record);
  core.stream.issue(record);
  core.scheduler().after_cross_core_wait(core);
  if (wait.holds == Pipe::scalar) return;
  // The set has been issued, but it may stand behind a WaitFlag whose SetFlag is yet to come.
  while (core.launch().sync->waits_for_others(core.index())) {
    core.scheduler().wait_a_little(core);
  }
  core.stream.issue({record.call, record.site, wait.holds, wait});
}

}  // namespace

void PipeGates::begin_block(const CoreKind& kind) {
  lacking_ = ~0U;
  for (const PipeSpec& spec : kind.pipes) lacking_ &= ~bit_of(spec.pipe);
  closed_ = lacking_;
  waits_.clear();
}

void PipeGates::wait(Core& core, const char* call, Site site, WaitCrossCore wait) {
  const auto same = std::ranges::find_if(
      waits_, [&](const Instruction& earlier) { return wait_in(earlier).id == wait.id; });
  if (same != waits_.end()) finish_wait(core, same - waits_.begin());
  const Instruction record{call, site, Pipe::scalar, wait};
  if (wait.holds == Pipe::scalar) return wait_now(core, record);
  waits_.push_back(record);
  closed_ |= bit_of(wait.holds);
}

void PipeGates::open(Core& core, Pipe pipe) {
  if (!has(pipe)) throw ForeignCall{};
  for (std::size_t index = 0; index < waits_.size();) {
    if (wait_in(waits_[index]).holds == pipe) {
      finish_wait(core, index);
    } else {
      ++index;
    }
  }
}

void PipeGates::finish_wait(Core& core, std::size_t index) {
  const Instruction record = waits_[index];
  waits_.erase(waits_.begin() + static_cast<std::ptrdiff_t>(index));
  closed_ = lacking_;
  for (const Instruction& other : waits_) closed_ |= bit_of(wait_in(other).holds);
  wait_now(core, record);
}

}  // namespace ascsim
