#include "sim/check/poll_rule.h"

#include <algorithm>
#include <utility>

namespace ascsim::check {

void PollRule::begin_block(int core) {
  for (ReadRun& run : cores_[core].runs) end_run(cores_[core], run);
  cores_[core].runs.clear();
}

void PollRule::on_read(int core, OriginId reader, bool cached, Range bytes) {
  CoreReads& reads = cores_[core];
  auto run = std::ranges::find(reads.runs, reader, &ReadRun::reader);
  if (run == reads.runs.end()) run = reads.runs.insert(run, {reader});
  if (run->first < 0) {
    run->first = bytes.begin;
    run->cleans = reads.cleans;
  } else if ((bytes.begin == run->first || bytes.begin == run->latest.begin) &&
             (!cached || run->cleans != reads.cleans)) {  // a cached line never changes by itself
    run->repeated = true;
    run->writes_seen = reads.writes_seen;
  }
  run->latest = bytes;
}

void PollRule::on_write(int core, OriginId writer, Range bytes) {
  for (ReadRun& run : cores_[core].runs) {
    end_run(cores_[core], run);
    if (!run.latest.overlaps(bytes)) continue;
    line(run.reader).written_back = true;
    line(writer).updates.insert(run.reader);
  }
}

void PollRule::end_run(const CoreReads& core, ReadRun& run) {
  run.first = -1;
  if (!std::exchange(run.repeated, false)) return;
  (core.writes_seen > run.writes_seen ? line(run.reader).waited : line(run.reader).gave_up) = true;
}

bool PollRule::is_poll(OriginId reader) {
  const LineFacts facts = line(reader);
  if (facts.waits()) return true;
  const auto sends_signal = [&](OriginId writer) {
    const std::set<OriginId> updates = line(writer).updates;
    return !facts.written_back || updates.empty() ||
           std::ranges::any_of(updates, [&](OriginId read) { return line(read).waits(); });
  };
  return facts.reaches_scalar && std::ranges::any_of(facts.guards, sends_signal);
}

void PollRule::hold(OriginId earlier, OriginId later, const Race& race) {
  ++held_.try_emplace({earlier, later}, HeldRace{race}).first->second.count;
}

void PollRule::release(RaceReport& report) {
  for (int core = 0; core < std::ssize(cores_); ++core) begin_block(core);
  for (const auto& [lines, held] : held_) {
    if (!is_poll(lines.first) && !is_poll(lines.second)) report.add(held.race, held.count);
  }
  held_.clear();
}

}  // namespace ascsim::check
