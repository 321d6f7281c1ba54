// Finds races in one core's UB: between pipes, within a pipe and inside a vector function.
#pragma once

#include <vector>

#include "sim/check/race_report.h"
#include "sim/check/ub_log.h"

namespace ascsim::check {

class UbRaces {
 public:
  UbRaces(const CheckerOptions& options, Origins& origins, RaceReport& report)
      : auto_sync_(options.auto_sync),
        vector_in_order_(options.auto_sync || options.arch == Arch::dav_3510),
        origins_(origins),
        report_(report) {}

  void begin_block();
  void access(const Access& access, const Moment& moment);

  // A vector function's loads and stores all happen at one moment of the vector pipe.
  bool in_function() const { return !streams_.empty() || !stores_.registers.empty(); }
  void memory_barrier(Opcode barrier, const Moment& moment);
  void end_function(const Moment& moment);

 private:
  // The accesses of one load or store in a loop, as long as they advance by even steps.
  struct Stream {
    Access access;
    Range hull;
  };
  // Stores of this function that have left `streams_`. Their times count them.
  struct ClosedStores {
    UbLog log;
    std::vector<const void*> registers;  // by time - 1
    Time before_loads = 0;               // the last that a barrier has ordered before loads
    Time before_stores = 0;
  };

  void check_and_log(const Access& access, const Moment& moment);
  void check_against(UbLog& log, Pipe pipe, const Access& access, Range hull, const Moment& moment);
  void check_in_function(const Access& access, Range hull, const Moment& moment);
  void add_to_stream(const Access& access, Range hull, const Moment& moment);
  void close(const Stream& stream, const Moment& moment);
  void report(Race::Cause cause, OriginId earlier, const Access& later, Range bytes,
              const Moment& moment);

  bool auto_sync_;
  bool vector_in_order_;
  Origins& origins_;
  RaceReport& report_;
  PerPipe<UbLog> reads_;
  PerPipe<UbLog> writes_;
  std::vector<Stream> streams_;
  ClosedStores stores_;
};

}  // namespace ascsim::check
