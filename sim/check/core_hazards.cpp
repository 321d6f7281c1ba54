#include "sim/check/core_hazards.h"

namespace ascsim::check {

CoreHazards::CoreHazards(int core, const CoreKind& kind, const CheckerOptions& options,
                         Origins& origins, RaceReport& report, GmRaces& gm,
                         const std::vector<std::unique_ptr<CoreHazards>>& cores)
    : core_(core),
      specs_(kind.pipes),
      scalar_ordered_(options.scalar_accesses_ordered),
      gm_(gm),
      cores_(cores),
      last_milestone_{core, kind.is_cube() ? Pipe::vector : Pipe::mac},
      local_(kind, options, origins, report) {}

void CoreHazards::begin_block(int block) {
  block_ = block;
  for (const PipeSpec& spec : specs_) {
    PipeClock& pipe = pipes_[spec.pipe];
    pipe.block_start = ++pipe.done;
    pipe.clock.forget_all(pipe.done);
  }
  local_.begin_block();
  gm_.begin_block(core_);
}

IssuePoint CoreHazards::issue_point(const PerPipe<std::uint64_t>& held_records) const {
  IssuePoint point{pipes_[Pipe::scalar].clock.now()};
  for (const Pipe pipe : kAllPipes) point.issued[pipe] = pipes_[pipe].done + held_records[pipe];
  return point;
}

void CoreHazards::check(const Access& access, const IssuePoint* held) {
  start(access.pipe, held);
  const AccessTime when = next_time(access.pipe, held);
  if (access.space == Space::gm) {
    if (access.mode != AccessMode::read) pipes_[access.pipe].clock.publish(when.time);
    gm_.access(access, when);
  } else if (access.owner >= 0) {
    CoreHazards& owner = *cores_[access.owner];
    owner.local_.visit(access, when, access.owner, owner.block_);
  } else {
    local_.access(access, when);
    gm_.on_local_access(access, when);
  }
  if (access.pipe != Pipe::scalar) return;
  // No later access can race with an ordered access to local memory, so its time need not advance.
  if (access.space != Space::gm && scalar_ordered_) return;
  finish_scalar_access();
}

void CoreHazards::finish_scalar_access() {
  PipeClock& scalar = pipes_[Pipe::scalar];
  if (scalar_ordered_) {
    Clock complete;
    complete.own[Pipe::scalar] = scalar.done + 1;
    learn(Pipe::scalar, complete);
  }
  ++scalar.done;
}

void CoreHazards::memory_barrier(Opcode barrier, const IssuePoint* held) {
  start(Pipe::vector, held);
  local_.memory_barrier(barrier, next_time(Pipe::vector, held));
}

void CoreHazards::barrier(Pipe pipe) {
  if (pipe != Pipe::scalar) return learn(pipe, clock_when_done(pipe));
  Clock drained;
  for (const PipeSpec& spec : specs_) {
    drained.join(pipes_[spec.pipe].clock.now());
    drained.own[spec.pipe] = pipes_[spec.pipe].done;
  }
  learn(Pipe::scalar, drained);
}

void CoreHazards::await(Pipe pipe, Await await) {
  const PipeClock& source = pipes_[await.source];
  const Time time = await.source == Pipe::scalar ? source.done : source.block_start + await.count;
  if (pipes_[pipe].clock.now().own[await.source] >= time) return;
  Clock clock = source.clock.at(time);
  clock.own[await.source] = time;
  learn(pipe, clock);
}

Milestone CoreHazards::mark(Pipe pipe) {
  Clock passed;
  passed.own[last_milestone_.lane] = ++last_milestone_.time;
  learn(pipe, passed);
  return last_milestone_;
}

void CoreHazards::clean_cache(const CacheClean& clean) {
  const AccessTime when = next_time(Pipe::scalar, nullptr);
  pipes_[Pipe::scalar].clock.publish(when.time);
  gm_.clean(clean, when);
  finish_scalar_access();
}

}  // namespace ascsim::check
