// Tells signals through GM from races. Blocks may synchronise by writing a word that another
// polls, and those two accesses are unordered by design. So a race between small accesses is held
// back until the launch ends, and dropped if its read has proved to be a poll: a block repeated
// it while waiting, or went on to use data that the write announced.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "sim/check/gm_log.h"
#include "sim/check/race_report.h"

namespace ascsim::check {

class Signals {
 public:
  // The last write of some core that a block has seen without being ordered after it.
  struct Heard {
    Touch write{};
    OriginId reader = 0;
    bool could_poll = false;
    PipeTimes known_before{};  // of the writer's core
  };

  explicit Signals(int cores) : listeners_(cores) {}

  void begin_block(int core) { listeners_[core] = {}; }
  void on_write(int core) { listeners_[core].reads.clear(); }
  void on_cache_clean(int core) { ++listeners_[core].cleans; }

  // The scalar unit now has the value that `reader` read at `address`.
  void on_value(int core, OriginId reader, bool cached, std::int64_t address);
  // That value came from `write`. Returns false if the block has heard of it before.
  bool hear(int core, OriginId reader, bool cached, const Touch& write, const Clock& clock);
  // What the block on `core` has heard from the block that made `touch`, by another write.
  const Heard* heard_from(int core, const Touch& touch) const;

  void mark_as_poll(OriginId reader) { polls_.insert(reader); }
  void hold(OriginId earlier, OriginId later, const Race& race);
  // Reports the races held back that no poll explains.
  void release(RaceReport& report);

 private:
  struct Read {
    OriginId reader;
    std::int64_t address;
    std::uint64_t cleans;
  };
  struct Listener {
    std::vector<Read> reads;   // each place's first since the block last wrote to GM
    std::vector<Heard> heard;  // by the writer's core
    std::uint64_t cleans = 0;
  };
  struct Held {
    Race race;
    std::int64_t count = 0;
  };

  std::vector<Listener> listeners_;
  std::set<OriginId> polls_;
  std::map<std::pair<OriginId, OriginId>, Held> held_;
};

}  // namespace ascsim::check
