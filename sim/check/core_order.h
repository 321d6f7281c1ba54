// The order among one core's pipes. Work comes in program order. A pipe that waits for a flag not
// yet set holds its later work back, so accesses are checked in an order that the device allows.
#pragma once

#include <list>
#include <optional>
#include <variant>

#include "sim/check/cross_core_flags.h"
#include "sim/check/gm_races.h"
#include "sim/check/pipe_flags.h"
#include "sim/check/ub_races.h"

namespace ascsim::check {

// What the cores of a launch have in common.
struct Shared {
  const CheckerOptions& options;
  Findings& findings;
  Origins& origins;
  RaceReport& report;
  GmRaces& gm;
  CrossCoreFlags& cross_core;
};

class CoreOrder {
 public:
  CoreOrder(int core, const Shared& shared);

  void begin_block(int block);
  void end_block();
  int block() const { return block_; }

  // The next thing in the program. An Opcode is a LocalMemBar.
  void issue(const Access& access);
  void issue(const Instruction& instruction);
  void issue(Opcode barrier);

  bool stuck() const { return stuck_; }
  bool waits_for_others() const;
  // A line for each blocked pipe, which says what it waits for.
  std::vector<Note> blocked_pipes() const;

  const Clock& clock_at(Pipe pipe, Time time) const { return pipes_[pipe].clock.at(time); }
  void acquire(const Clock& clock) { learn(Pipe::scalar, clock); }

 private:
  using Work = std::variant<Instruction, Access, Opcode>;
  struct HeldWork {
    Work work;
    Clock scalar_clock;  // as it was issued
    PipeTimes issued;
  };
  struct PipeState {
    ClockHistory clock;
    Time done = 0;    // records, or on the scalar pipe, accesses
    Time issued = 0;  // those held back too
    Time block_start = 0;
    std::uint64_t scalar_version = 0;  // of the scalar clock that it last took in
    std::list<HeldWork> held;          // the first is the wait that blocks it
  };

  bool prepare(Pipe pipe);
  void hold(Pipe pipe, const Work& work);
  void run_held_work();
  void run(const Access& access, const PipeTimes* issued);
  void run(Opcode barrier, const PipeTimes* issued);
  bool run(const Instruction& instruction, const PipeTimes* issued);
  bool await(Pipe pipe, Await await);
  bool drain();
  bool counts(const Instruction& wait) const {
    return !shared_.options.disregards || !shared_.options.disregards(wait);
  }
  void end_cross_core_wait();
  void finish_scalar_access();
  void set_cross_core(const Instruction& instruction, SetCrossCore flag);
  void learn(Pipe pipe, const Clock& clock);
  Clock clock_when_done(Pipe pipe) const;
  Moment next_moment(Pipe pipe, const PipeTimes* issued) const;

  int core_;
  int block_ = -1;
  Shared shared_;
  PerPipe<PipeState> pipes_;
  PipeFlags flags_;
  UbRaces ub_;
  std::uint64_t scalar_version_ = 0;
  std::size_t held_records_ = 0;
  bool stuck_ = false;
  std::optional<Instruction> cross_core_wait_;
  std::map<int, Site> cross_core_sets_;  // the last of each id
};

}  // namespace ascsim::check
