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
  struct ObservedWrite {
    GmAccess write{};
    OriginId reader = 0;
    bool could_poll = false;
    PipeTimes known_before{};  // of the writer's core
  };

  explicit Signals(int cores) : observers_(cores) {}

  void begin_block(int core) { observers_[core] = {}; }
  void on_write(int core) { observers_[core].reads.clear(); }
  void on_cache_clean(int core) { ++observers_[core].cleans; }

  // The scalar unit now has the value that `reader` read at `address`.
  void on_value(int core, OriginId reader, bool cached, std::int64_t address);
  // That value came from `write`. Returns false if the block has observed it before.
  bool observe(int core, OriginId reader, bool cached, const GmAccess& write, const Clock& clock);
  // What the block on `core` has observed from the block that made `logged`, by another write.
  const ObservedWrite* observed_from(int core, const GmAccess& logged) const;

  void mark_as_poll(OriginId reader) { polls_.insert(reader); }
  void hold(OriginId earlier, OriginId later, const Race& race);
  // Reports the races held back that no poll explains.
  void release(RaceReport& report);

 private:
  struct FirstRead {
    OriginId reader;
    std::int64_t address;
    std::uint64_t cleans;
  };
  struct Observer {
    std::vector<FirstRead> reads;         // each place's first since the block last wrote to GM
    std::vector<ObservedWrite> observed;  // by the writer's core
    std::uint64_t cleans = 0;
  };
  struct Held {
    Race race;
    std::int64_t count = 0;
  };

  std::vector<Observer> observers_;
  std::set<OriginId> polls_;
  std::map<std::pair<OriginId, OriginId>, Held> held_;
};

}  // namespace ascsim::check
