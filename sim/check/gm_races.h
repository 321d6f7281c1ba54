// Finds races in GM, within a block and between blocks, including those that the scalar data caches
// cause.
#pragma once

#include <unordered_map>
#include <vector>

#include "sim/check/data_cache.h"
#include "sim/check/deferred_reads.h"
#include "sim/check/gm_log.h"
#include "sim/check/poll_rule.h"
#include "sim/check/seen_writes.h"
#include "sim/isa/instruction.h"

namespace ascsim::check {

class GmRaces {
 public:
  // Gives access to the clock of a writer, and merges it into the clock of a scalar unit that has
  // seen the writer's signal.
  class Clocks {
   public:
    virtual const Clock& clock_at(int core, Pipe pipe, Time time) const = 0;
    virtual void acquire(int core, int sender, const Clock& sent) = 0;

   protected:
    ~Clocks() = default;
  };

  GmRaces(int cores, Clocks& clocks, Origins& origins, RaceReport& report)
      : clocks_(clocks), origins_(origins), report_(report), polls_(cores), cores_(cores) {}

  void begin_block(int core);
  void end_launch() { polls_.release(report_); }

  void access(const Access& access, const AccessTime& when);
  void clean(const CacheClean& clean, const AccessTime& when);

  // A copy from GM may be a poll, whose value the scalar unit then reads from local memory.
  bool follows_copy(int core) const { return cores_[core].copy.time != 0; }
  void on_local_access(const Access& access, const AccessTime& when) {
    if (follows_copy(when.core)) follow_copy(access, when);
  }

 private:
  struct PlacedWrite {
    std::int64_t address;
    GmAccess write;
  };
  // A small read, and the small writes of other blocks that it saw.
  struct SmallRead {
    Time time = 0;  // 0 for none
    OriginId origin = 0;
    Range bytes{};
    std::vector<PlacedWrite> writes;
  };
  struct CoreView {
    CachedLines cache;
    bool has_cleaned = false;  // whether this block has cleaned the data cache
    SeenWrites seen;
    GmAccess latest_atomic{};
    SmallRead copy;  // the latest small copy, until the scalar unit reads its destination
    Range copy_destination{};
    bool copy_taken = false;
  };
  // The latest scalar atomic on one word, and the clock of its block. That clock includes the
  // clocks of all earlier atomics on the word, so the next atomic needs only this entry.
  struct AtomicWord {
    GmAccess latest{};
    Clock clock;
  };
  // The access that is being checked.
  struct Current {
    const Access& access;
    const AccessTime& when;
    GmAccess logged;
    const Clock* sees;  // for a cached read, the clock at the time when the line was fetched
    SmallRead* read;    // null unless it could be a poll
    int reported = -1;  // the origin that it last raced with
    int excused = -1;   // the last origin whose bytes it overwrote with equal values
  };

  void check_range(Current& current, Range range);
  void check_pair(Current& current, const GmAccess& earlier, std::int64_t page, Range bytes);
  void check_cache_lines(Current& current, Range range);
  std::optional<Origin> atomic_that_overtook(const GmAccess& access, const Clock& clock) const;
  bool is_issued_after(const GmAccess& logged, const GmAccess& other) const;
  Race race_of(const Current& current, const GmAccess& earlier, Race::Cause cause,
               Range bytes) const;
  void follow_copy(const Access& access, const AccessTime& when);
  void take_value(const SmallRead& read, const AccessTime& when);
  bool see(const PlacedWrite& placed, OriginId reader, const AccessTime& when);
  void chain_atomic(const Current& current);

  Clocks& clocks_;
  Origins& origins_;
  RaceReport& report_;
  PollRule polls_;
  GmLog log_;
  DeferredReads deferred_;
  std::vector<CoreView> cores_;
  SmallRead scalar_read_;
  std::unordered_map<std::int64_t, AtomicWord> atomic_words_;  // by address
  std::optional<Opcode> first_combination_;
  bool mixed_combinations_ = false;  // atomic copies of more than one kind have run
  bool any_cached_write_ = false;
};

}  // namespace ascsim::check
