// Finds races in GM, within a block and between blocks, and what the scalar data caches add.
#pragma once

#include <vector>

#include "sim/check/data_cache.h"
#include "sim/check/gm_log.h"
#include "sim/check/signals.h"
#include "sim/isa/instruction.h"

namespace ascsim::check {

class GmRaces {
 public:
  // Reads the clocks of writers, and tells a reader's scalar unit what a signal has taught it.
  class Clocks {
   public:
    virtual const Clock& clock_at(int core, Pipe pipe, Time time) const = 0;
    virtual void acquire(int core, const Clock& clock) = 0;

   protected:
    ~Clocks() = default;
  };

  GmRaces(int cores, Clocks& clocks, Origins& origins, RaceReport& report)
      : clocks_(clocks), origins_(origins), report_(report), signals_(cores), cores_(cores) {}

  void begin_block(int core);
  void end_launch() { signals_.release(report_); }

  void access(const Access& access, const AccessTime& when);
  void clean(const CacheClean& clean, const AccessTime& when);

  // The scalar unit reads UB, where it may find the word that a copy has polled.
  void on_scalar_ub_read(const AccessTime& when) {
    const Read& copy = cores_[when.core].copy;
    if (copy.time != 0 && copy.time <= when.clock->own[Pipe::mte2]) take_copied_value(when);
  }

 private:
  // A small read, and the small writes of other blocks that it saw.
  struct Read {
    Time time = 0;
    OriginId origin = 0;
    std::int64_t address = 0;
    std::vector<GmAccess> writes;
  };
  struct CoreCaches {
    CachedLines cache;
    Read copy;  // the last one, until the scalar unit looks at UB
  };
  // The access that is being checked.
  struct Current {
    const Access& access;
    const AccessTime& when;
    GmAccess logged;
    const Clock* sees;  // older than that of the access, for a read from the data cache
    Read* read;         // null unless it could be a poll
    int reported = -1;  // the origin that it last raced with
  };

  void check_range(Current& current, Range range);
  void check_pair(Current& current, const GmAccess& earlier, Range bytes);
  void check_cache_lines(Current& current, Range range);
  bool is_issued_after(const GmAccess& logged, const GmAccess& other) const;
  Race race_of(const Current& current, const GmAccess& earlier, Race::Cause cause,
               Range bytes) const;
  void take_value(Read& read, const AccessTime& when);
  void take_copied_value(const AccessTime& when) { take_value(cores_[when.core].copy, when); }

  Clocks& clocks_;
  Origins& origins_;
  RaceReport& report_;
  Signals signals_;
  GmLog log_;
  std::vector<CoreCaches> cores_;
  Read scalar_read_;
  std::optional<Opcode> first_combination_;
  bool mixed_combinations_ = false;  // atomic copies of more than one kind have run
  bool any_cached_write_ = false;
};

}  // namespace ascsim::check
