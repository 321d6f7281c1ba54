// Finds races in one core's local memories: between pipes, within a pipe and inside a vector
// function.
#pragma once

#include <vector>

#include "sim/check/local_log.h"
#include "sim/check/race_report.h"
#include "sim/isa/core_kind.h"
#include "sim/isa/quiet_pages.h"

namespace ascsim::check {

class LocalRaces {
 public:
  LocalRaces(const CoreKind& kind, const CheckerOptions& options, Origins& origins,
             RaceReport& report)
      : pipes_(kind.pipes),
        scalar_ordered_(options.scalar_accesses_ordered),
        vector_in_order_(options.vector_in_order),
        origins_(origins),
        report_(report) {}

  void begin_block();
  void access(const Access& access, const AccessTime& when);
  // A quick test for scalar loops. If it holds, nothing so far races with this scalar access.
  // `known` is the clock of the scalar unit.
  bool cannot_race(const Access& access, const PipeTimes& known) {
    return all_complete_ || find_no_race(access, known);
  }
  // Checks an access by another core of the group. `owner` is the core that has these memories.
  void visit(const Access& access, const AccessTime& when, int owner, int owners_block);

  // A vector function's loads and stores all happen at one time of the vector pipe.
  bool in_function() const { return !streams_.empty() || !stores_.registers.empty(); }
  void memory_barrier(Opcode barrier, const AccessTime& when);
  void end_function(const AccessTime& when);

 private:
  // The accesses of one load or store call in a loop, merged while their stride stays the same.
  struct StridedAccess {
    Access access;
    Range hull;
  };
  // The stores of this function that are no longer in `streams_`. The time of each is its position
  // in this list, starting at 1.
  struct ClosedStores {
    LocalLog log;
    std::vector<const void*> registers;  // by time - 1
    Time before_loads = 0;               // the last that a barrier has ordered before loads
    Time before_stores = 0;
  };

  // The accesses that one pipe of another core has made to these memories.
  struct Visitor {
    int core = 0;
    int block = 0;
    Pipe pipe = Pipe::scalar;
    LocalLog reads{};
    LocalLog writes{};
  };

  bool find_no_race(const Access& access, const PipeTimes& known);
  bool is_quiet(Range bytes, bool write, const PipeTimes& known);
  void check_visitors(const Access& access, const AccessTime& when, int owner);
  // Checks against the accesses of one pipe of `block`. Those up to the time `known` are complete.
  void check_across(LocalLog& log, int block, Time known, const Access& access,
                    const AccessTime& when, int owner);
  void check_and_log(const Access& access, const AccessTime& when);
  void check_against(LocalLog& log, Pipe pipe, const Access& access, Range hull,
                     const AccessTime& when);
  void check_in_function(const Access& access, Range hull, const AccessTime& when);
  void add_to_stream(const Access& access, Range hull, const AccessTime& when);
  void close(const StridedAccess& stream, const AccessTime& when);
  void report(Race::Cause cause, OriginId earlier, const Access& later, Range bytes,
              const AccessTime& when);

  std::vector<PipeSpec> pipes_;
  bool scalar_ordered_;
  bool vector_in_order_;
  Origins& origins_;
  RaceReport& report_;
  PerPipe<LocalLog> reads_;
  PerPipe<LocalLog> writes_;
  PipeTimes last_logged_{};
  bool all_complete_ = false;  // the scalar unit's clock covers all logged accesses
  QuietPages quiet_;
  std::vector<Visitor> visitors_;
  std::vector<StridedAccess> streams_;
  ClosedStores stores_;
};

}  // namespace ascsim::check
