#include "models/core/core_probe.h"

#include <utility>

#include "sim/isa/block_layout.h"

namespace ascsim::models {
namespace {

using State = Waves::State;

// What the instruction's own pipe does while it stands at that instruction.
State state_at(const Instruction& instruction) {
  const Instruction::Work& work = instruction.work;
  if (std::holds_alternative<WaitFlag>(work)) return State::flag;
  if (std::holds_alternative<Barrier>(work)) return State::barrier;
  if (std::holds_alternative<Await>(work)) return State::auto_sync;
  if (std::holds_alternative<WaitCrossCore>(work)) return State::cross_core;
  const bool sets =
      std::holds_alternative<SetFlag>(work) || std::holds_alternative<SetCrossCore>(work);
  return sets ? State::idle : State::busy;
}

State scalar_state_at(const Instruction& instruction) {
  if (instruction.pipe != Pipe::scalar) return State::queue_full;
  const auto* call = std::get_if<ScalarCall>(&instruction.work);
  const bool awaits_sum = call != nullptr && call->job == ScalarCall::Job::store_sum;
  return awaits_sum ? State::auto_sync : state_at(instruction);
}

}  // namespace

void CoreProbe::begin_block(int block, double start) {
  if (signals_ == nullptr) return;
  if (in_block_) end_block(start);  // that of a launch which stopped
  in_block_ = true;
  waves_.set(signals_->block, ps_in(std::max(start, latest_)), index_in_kind(block) + 1);
}

void CoreProbe::end_block(double end) {
  if (signals_ == nullptr) return;
  in_block_ = false;
  const std::int64_t time = ps_in(latest_ = std::max(end, latest_));
  waves_.set(signals_->block, time, 0);
  for (const PipeSpec& spec : kind_.pipes) {
    const Waves::PipeSignals& own = signals_->pipes[spec.pipe];
    const PipeTrack track = std::exchange(tracks_[spec.pipe], {});
    waves_.set(own.state, time, 0);
    waves_.add(own.state, time, -track.running * Waves::kOneRunning);
    if (track.queued != 0) waves_.add(own.queue, time, -track.queued);
    for (const int flags : own.flags_from) {
      if (flags >= 0) waves_.set(flags, time, 0);
    }
  }
}

void CoreProbe::show(Pipe pipe, State state, double cycle) {
  latest_ = std::max(latest_, cycle);
  waves_.set(signals_->pipes[pipe].state, ps_in(cycle), static_cast<std::uint64_t>(state));
}

void CoreProbe::show_line(Pipe pipe, const Instruction& instruction, double cycle) {
  waves_.set(signals_->pipes[pipe].line, ps_in(cycle), instruction.site.line);
}

void CoreProbe::change_flag(Flag flag, int sign, double cycle) {
  const int signal = signals_->pipes[flag.to].flags_from[flag.from];
  if (flag.from == flag.to || signal < 0) return;
  waves_.add(signal, ps_in(cycle), sign * (1 << flag.id % kFlagIds));
}

void CoreProbe::enqueue(Pipe pipe, double issued) {
  if (signals_ == nullptr) return;
  ++tracks_[pipe].queued;
  waves_.add(signals_->pipes[pipe].queue, ps_in(issued), 1);
}

void CoreProbe::reach(const Instruction& instruction, double cycle) {
  const Pipe pipe = instruction.pipe;
  if (signals_ == nullptr || std::exchange(tracks_[pipe].reached, true)) return;
  const State state = state_at(instruction);
  if (state == State::idle) return;
  show_line(pipe, instruction, cycle);
  if (state != State::busy) return show(pipe, state, cycle);
  ++tracks_[pipe].running;
  latest_ = std::max(latest_, cycle);
  waves_.add(signals_->pipes[pipe].state, ps_in(cycle), Waves::kOneRunning);
}

void CoreProbe::start(const Instruction& instruction, double start, double left_queue) {
  if (signals_ == nullptr) return;
  const Pipe pipe = instruction.pipe;
  tracks_[pipe].reached = false;
  --tracks_[pipe].queued;
  waves_.add(signals_->pipes[pipe].queue, ps_in(left_queue), -1);
  const State state = state_at(instruction);
  if (state != State::idle && state != State::busy) show(pipe, State::idle, left_queue);
  if (const auto* wait = std::get_if<WaitFlag>(&instruction.work))
    change_flag(wait->flag, -1, start);
}

void CoreProbe::complete(const Instruction& instruction, double end) {
  if (signals_ == nullptr) return;
  const Pipe pipe = instruction.pipe;
  if (const auto* set = std::get_if<SetFlag>(&instruction.work)) change_flag(set->flag, 1, end);
  if (state_at(instruction) != State::busy) return;
  --tracks_[pipe].running;
  latest_ = std::max(latest_, end);
  waves_.add(signals_->pipes[pipe].state, ps_in(end), -Waves::kOneRunning);
}

void CoreProbe::block_scalar(const Instruction& instruction, double cycle) {
  if (signals_ == nullptr || std::exchange(tracks_[Pipe::scalar].reached, true)) return;
  show(Pipe::scalar, scalar_state_at(instruction), cycle);
  show_line(Pipe::scalar, instruction, cycle);
}

void CoreProbe::run_scalar(const Instruction& instruction, double reached, double start,
                           double end) {
  if (signals_ == nullptr) return;
  block_scalar(instruction, reached);
  tracks_[Pipe::scalar].reached = false;
  show(Pipe::scalar, State::busy, start);
  show(Pipe::scalar, State::idle, end);
  if (instruction.pipe != Pipe::scalar) return;
  if (const auto* set = std::get_if<SetFlag>(&instruction.work)) change_flag(set->flag, 1, end);
  if (const auto* wait = std::get_if<WaitFlag>(&instruction.work)) {
    change_flag(wait->flag, -1, start);
  }
}

void CoreProbe::run_plain_code(const PlainCode& code, double start) {
  for (const PlainCode::Line& line : code.lines) {
    run_scalar({kPlainCodeCall, line.site, Pipe::scalar, ScalarWork{}}, start, start,
               start + line.cycles);
    start += line.cycles;
  }
}

void CoreProbe::send(const MemoryRequest& request, const AccessExtension& result, double cycle) {
  const Waves::MemorySignals& memory = waves_.memory();
  const auto count = [&](int signal, std::int64_t bytes) {
    if (bytes != 0) waves_.add(signal, ps_in(cycle), bytes);
  };
  count(memory.bytes_in_flight, request.bytes);
  count(request.write ? memory.written_bytes : memory.read_bytes, request.bytes);
  count(memory.hit_bytes, request.write ? 0 : result.hit_bytes);
  count(memory.gm_read_bytes, result.gm_read_bytes);
  count(memory.gm_written_bytes, result.gm_written_bytes);
}

void CoreProbe::receive(std::int64_t bytes, double cycle) {
  waves_.add(waves_.memory().bytes_in_flight, ps_in(cycle), -bytes);
}

}  // namespace ascsim::models
