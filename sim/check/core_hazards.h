// Keeps a vector clock for each pipe of one core, and checks each access against those clocks.
#pragma once

#include "sim/check/gm_races.h"
#include "sim/check/local_races.h"

namespace ascsim::check {

// The state of the core when a piece of work was issued. It is kept for work that a blocked pipe
// holds back.
struct IssuePoint {
  Clock scalar_clock;
  PipeTimes issued{};  // how much work each pipe had been given
};

// A point in a core's work. Milestones are counted in the clock entry of a pipe that the core does
// not have, so they do not affect the order of any access.
struct Milestone {
  int core = 0;
  Pipe lane = Pipe::scalar;
  Time time = 0;
};

// The caller passes the work in an order that the device allows. `held` is null unless a blocked
// pipe had held the work back.
class CoreHazards {
 public:
  CoreHazards(int core, const CoreKind& kind, const CheckerOptions& options, Origins& origins,
              RaceReport& report, GmRaces& gm,
              const std::vector<std::unique_ptr<CoreHazards>>& cores);

  void begin_block(int block);
  // `held_records` counts the records that each pipe holds back.
  IssuePoint issue_point(const PerPipe<std::uint64_t>& held_records) const;

  void access(const Access& access, const IssuePoint* held) {
    if (held != nullptr || !cannot_race(access)) return check(access, held);
    if (gm_.follows_copy(core_)) gm_.on_local_access(access, next_time(Pipe::scalar, nullptr));
  }
  void memory_barrier(Opcode barrier, const IssuePoint* held);
  // For each record, call start_record(), then any of the ordering functions below, and then
  // finish_record().
  void start_record(Pipe pipe, const IssuePoint* held) {
    start(pipe, held);
    if (pipe == Pipe::vector && local_.in_function()) local_.end_function(next_time(pipe, held));
  }
  void finish_record(Pipe pipe) {
    if (pipe != Pipe::scalar) ++pipes_[pipe].done;
  }

  // Orders the pipe's next work after all the work that `clock` knows to be complete.
  void learn(Pipe pipe, const Clock& clock) {
    const bool news = pipes_[pipe].clock.learn(pipes_[pipe].done + 1, clock);
    if (news && pipe == Pipe::scalar) ++scalar_version_;
  }
  // The same for the scalar unit, which has seen a signal that a block on `sender` sent.
  void acquire(int sender, const Clock& sent) {
    PipeClock& scalar = pipes_[Pipe::scalar];
    if (scalar.clock.receive(scalar.done + 1, sent, sender, core_)) ++scalar_version_;
  }
  // What is complete once the pipe has finished all its work so far.
  Clock clock_when_done(Pipe pipe) const {
    Clock clock = pipes_[pipe].clock.now();
    clock.own[pipe] = pipes_[pipe].done;
    return clock;
  }
  const Clock& clock_at(Pipe pipe, Time time) const { return pipes_[pipe].clock.at(time); }
  void barrier(Pipe pipe);
  void await(Pipe pipe, Await await);
  void clean_cache(const CacheClean& clean);

  // Marks this point in the pipe's work, so that others can tell whether they come after it.
  Milestone mark(Pipe pipe);
  // Whether the pipe's next work comes after a point in another core's work.
  bool has_seen(Pipe pipe, Milestone point) const {
    return pipes_[pipe].clock.now().of_core(point.core)[point.lane] >= point.time;
  }

 private:
  struct PipeClock {
    ClockHistory clock;
    Time done = 0;  // counts records or, on the scalar pipe, accesses
    Time block_start = 0;
    std::uint64_t scalar_version = 0;  // of the scalar clock that was last merged into `clock`
  };

  // The scalar unit issues all work, so work starts after all that the scalar unit has waited for.
  void start(Pipe pipe, const IssuePoint* held) {
    if (held != nullptr) return learn(pipe, held->scalar_clock);
    if (pipe == Pipe::scalar || pipes_[pipe].scalar_version == scalar_version_) return;
    pipes_[pipe].scalar_version = scalar_version_;
    learn(pipe, pipes_[Pipe::scalar].clock.now());
  }
  AccessTime next_time(Pipe pipe, const IssuePoint* held) const {
    return {core_, block_, pipes_[pipe].done + 1, &pipes_[pipe].clock.now(),
            held != nullptr ? &held->issued : nullptr};
  }
  // Whether a scalar access to local memory cannot race with anything. This is usually true for the
  // whole of a scalar loop, so such a loop skips the checks.
  bool cannot_race(const Access& access) {
    return access.pipe == Pipe::scalar && access.space != Space::gm && scalar_ordered_ &&
           access.owner < 0 && local_.cannot_race(access, pipes_[Pipe::scalar].clock.now().own);
  }
  void check(const Access& access, const IssuePoint* held);
  void finish_scalar_access();

  int core_;
  int block_ = -1;
  std::vector<PipeSpec> specs_;
  bool scalar_ordered_;
  GmRaces& gm_;
  const std::vector<std::unique_ptr<CoreHazards>>& cores_;  // all of the launch
  Milestone last_milestone_;
  LocalRaces local_;
  PerPipe<PipeClock> pipes_;
  std::uint64_t scalar_version_ = 0;  // goes up whenever the scalar clock changes
};

}  // namespace ascsim::check
