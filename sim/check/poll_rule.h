// Decides which source lines poll for a signal in GM.
//
// Blocks may synchronise by writing a word that another block polls. Those two accesses are
// unordered by design. So a race between small accesses is held back until the launch ends, and is
// dropped only if one of them is a poll. A line that reads GM is a poll in these cases:
//
// 1. It is part of a call such as IBWait.
// 2. It waits. A block repeats the read without writing to GM, and stops once it has seen a new
//    write. No block repeats the read and then stops without having seen one.
// 3. It guards data. The scalar unit takes the value, and the block then uses bytes that only this
//    signal has ordered. This does not count where both blocks read the word and write it back
//    without waiting, because they are updating it.
//
// Two plain writes are never held back.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "sim/check/race_report.h"

namespace ascsim::check {

class PollRule {
 public:
  explicit PollRule(int cores) : cores_(cores) {}

  // ---- What the block on a core does.

  void begin_block(int core);
  // The value of a small read is now available to the scalar unit.
  void on_read(int core, OriginId reader, bool cached, Range bytes);
  // That read has seen a write which the block had not seen before.
  void on_new_write_seen(int core) { ++cores_[core].writes_seen; }
  void on_write(int core, OriginId writer, Range bytes);
  void on_cache_clean(int core) { ++cores_[core].cleans; }

  // ---- What is known of a line.

  void declare_poll(OriginId reader) { line(reader).declared = true; }
  void note_scalar_use(OriginId reader) { line(reader).reaches_scalar = true; }
  // The line saw a write by `writer`, and its block then used data that this write protects.
  void note_guarded_data(OriginId reader, OriginId writer) { line(reader).guards.insert(writer); }

  void hold(OriginId earlier, OriginId later, const Race& race);
  // Reports the races held back that no poll explains.
  void release(RaceReport& report);

 private:
  struct LineFacts {
    bool declared = false;
    bool waited = false;   // some repeated reads ended with a new write
    bool gave_up = false;  // some ended without one
    bool reaches_scalar = false;
    bool written_back = false;   // a block wrote the bytes that it had read here
    std::set<OriginId> guards;   // the writers whose data it has guarded
    std::set<OriginId> updates;  // for a write, the source lines that had read the same bytes

    bool waits() const { return declared || (waited && !gave_up); }
  };

  // The reads of one source line since its block last wrote to GM. A loop may poll one word or scan
  // several words, so a read counts as repeated if it has the first or the latest address.
  struct ReadRun {
    OriginId reader = 0;
    std::int64_t first = -1;  // -1 if there is none
    Range latest{};
    std::uint64_t cleans = 0;  // of the data cache, before the first read
    bool repeated = false;
    std::uint64_t writes_seen = 0;  // by the block, before the latest repeated read
  };
  struct CoreReads {
    std::vector<ReadRun> runs;
    std::uint64_t cleans = 0;
    std::uint64_t writes_seen = 0;
  };
  struct HeldRace {
    Race race;
    std::int64_t count = 0;
  };

  LineFacts& line(OriginId id) {
    if (id >= lines_.size()) lines_.resize(id + 1);
    return lines_[id];
  }
  void end_run(const CoreReads& core, ReadRun& run);
  bool is_poll(OriginId reader);

  std::vector<CoreReads> cores_;
  std::vector<LineFacts> lines_;
  std::map<std::pair<OriginId, OriginId>, HeldRace> held_;
};

}  // namespace ascsim::check
