#include "sim/advice/more_buffers.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <tuple>

#include "sim/advice/uses.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

// One wait of an earlier pipe for a later one.
struct Return {
  std::size_t wait = 0;     // the index of its record
  std::size_t signal = 0;   // the index of the last record that it waits for
  std::uint64_t count = 0;  // as in an Await
  Pipe source = Pipe::scalar;
};

PerPipe<int> stages_of(const CoreKind& kind) {
  PerPipe<int> stages{};
  int stage = 0;
  for (const PipeSpec& spec : kind.queued_pipes()) stages[spec.pipe] = ++stage;
  return stages;
}

std::vector<Return> returns_in(const BlockStream& block) {
  const PerPipe<int> stages = stages_of(*block.kind);
  const auto goes_back = [&](Pipe from, Pipe to) {
    return 0 < stages[to] && stages[to] < stages[from];
  };
  PerPipe<std::vector<std::size_t>> indices;
  std::map<FlagKey, std::deque<std::uint64_t>> sets;
  std::vector<Return> returns;
  for (std::size_t at = 0; at < block.records.size(); ++at) {
    const Instruction& record = block.records[at];
    indices[record.pipe].push_back(at);
    const auto note = [&](Pipe source, std::uint64_t count) {
      count = std::min<std::uint64_t>(count, indices[source].size());
      if (count > 0) returns.push_back({at, indices[source][count - 1], count, source});
    };
    if (const auto* set = std::get_if<SetFlag>(&record.work)) {
      sets[key_of(set->flag)].push_back(indices[record.pipe].size());
    } else if (const auto* wait = std::get_if<WaitFlag>(&record.work)) {
      const Flag flag = wait->flag;
      if (!goes_back(flag.from, flag.to)) continue;
      std::deque<std::uint64_t>& pending = sets[key_of(flag)];
      if (pending.empty()) return {};  // an Await cannot stand for a wait that precedes its set
      note(flag.from, pending.front());
      pending.pop_front();
    } else if (const auto* await = std::get_if<Await>(&record.work)) {
      if (goes_back(await->source, record.pipe)) note(await->source, await->count);
    }
  }
  return returns;
}

// The few copies on a record's pipe that come next after it, or before it if `step` is -1.
std::vector<const Transfer*> copies_beside(const Records& records, std::size_t from, int step) {
  constexpr std::size_t kMostRecords = 64;
  std::vector<const Transfer*> copies;
  for (std::size_t at = from, seen = 0; at < records.size() && seen < kMostRecords; at += step) {
    ++seen;
    if (records[at].pipe != records[from].pipe) continue;
    if (const Transfer* copy = gm_transfer_of(records[at])) {
      copies.push_back(copy);
    } else if (!copies.empty()) {
      break;
    }
  }
  return copies;
}

// Such a wait is for data, and no buffer can stand in for it.
bool reads_what_was_stored(const std::vector<const Transfer*>& loads,
                           const std::vector<const Transfer*>& stores) {
  return std::ranges::any_of(loads, [&](const Transfer* load) {
    return std::ranges::any_of(
        stores, [&](const Transfer* store) { return gm_hull(*load).overlaps(gm_hull(*store)); });
  });
}

void note_wait(std::vector<BufferWait>& waits, BufferWait wait) {
  auto known = std::ranges::find_if(waits, [&](const BufferWait& other) {
    return other.path == wait.path && other.site == wait.site;
  });
  if (known == waits.end()) known = waits.insert(known, {wait.path, wait.site, wait.call});
  for (const UbBuffer* buffer : wait.buffers) add_unique(known->buffers, buffer);
}

void add_buffers(const Retimer& retimer, BlockStream& block, const std::set<ReturnPath>& unchanged,
                 std::vector<BufferWait>& waits) {
  // One line serves several queues if it is in a function that each of them calls.
  using QueueKey =
      std::tuple<ReturnPath, std::uint32_t, std::uint32_t, const char*, const UbBuffer*>;
  std::map<QueueKey, std::uint64_t> earlier_counts;
  for (const Return& one : returns_in(block)) {
    Instruction& record = block.records[one.wait];
    BufferWait wait{{one.source, record.pipe}, record.site, record.call};
    if (unchanged.contains(wait.path)) continue;
    // Every wait on the path becomes an Await, because the flags no longer pair up.
    Await& await = record.work.emplace<Await>(Await{one.source, one.count});
    const auto loads = copies_beside(block.records, one.wait, 1);
    const auto stores = copies_beside(block.records, one.signal, -1);
    if (reads_what_was_stored(loads, stores) || ends_tpipe(record)) continue;
    for (const Transfer* copy : loads.empty() ? stores : loads) {
      const UbBuffer* buffer = retimer.buffer_at(copy->local_address);
      if (buffer != nullptr && copy->local == Space::ub) wait.buffers.push_back(buffer);
    }
    const QueueKey key{wait.path, record.site.line, record.site.caller, record.site.file,
                       wait.buffers.empty() ? nullptr : wait.buffers.front()};
    std::uint64_t& earlier = earlier_counts[key];
    if (earlier > 0) note_wait(waits, std::move(wait));
    await.count = std::exchange(earlier, one.count);
  }
}

// A kernel may divide one buffer into two or three tiles by hand.
std::int64_t bytes_of_one_more(const Retimer& retimer, const UbBuffer& buffer) {
  constexpr std::size_t kMostTiles = 3;
  std::set<std::uint32_t> tiles;
  for (const Instruction& shape : retimer.recording().shapes) {
    const auto* copy = std::get_if<Transfer>(&shape.work);
    if (copy == nullptr || copy->local != Space::ub) continue;
    if (retimer.buffer_at(copy->local_address) == &buffer) tiles.insert(copy->local_address);
  }
  const bool is_divided = buffer.count == 1 && tiles.size() > 1 && tiles.size() <= kMostTiles;
  return is_divided ? buffer.bytes / std::ssize(tiles) : buffer.bytes;
}

}  // namespace

MoreBuffers with_more_buffers(const Retimer& retimer, const LaunchStreams& streams, bool cube,
                              const std::set<ReturnPath>& unchanged) {
  MoreBuffers more{streams};
  for (BlockStream& block : more.streams.blocks) {
    if (block.kind->is_cube() == cube) add_buffers(retimer, block, unchanged, more.waits);
  }
  return more;
}

double gain_beyond_buffers_us(const Retimer& retimer, const LaunchStreams& both, bool cube) {
  const double gain_us = retimer.gain_us(both);
  if (!retimer.matters(gain_us)) return 0;
  const double alone_us =
      retimer.gain_us(with_more_buffers(retimer, retimer.streams(), cube).streams);
  return gain_us > kFactorForMoreEffort * alone_us ? gain_us : 0;
}

bool holds_one_tile(const Retimer& retimer, const UbBuffer& buffer) {
  return buffer.count == 1 && bytes_of_one_more(retimer, buffer) == buffer.bytes;
}

std::string request_for_buffers(const Retimer& retimer, const std::vector<BufferWait>& waits) {
  std::vector<const UbBuffer*> buffers;
  for (const BufferWait& wait : waits) {
    for (const UbBuffer* buffer : wait.buffers) add_unique(buffers, buffer);
  }
  if (buffers.empty()) return "Double-buffer, so that the next tile need not wait for this one.";
  std::vector<std::string> names;
  std::int64_t needed = 0;
  bool single = true;
  for (const UbBuffer* buffer : buffers) {
    names.push_back(fmt::format("'{}' ({})", buffer->name, place_of(buffer->site)));
    needed += bytes_of_one_more(retimer, *buffer);
    single = single && holds_one_tile(retimer, *buffer);
  }
  const std::int64_t free = retimer.free_ub_bytes();
  return fmt::format(
      "{} {}. That takes {} of UB, {}.", single ? "Double-buffer" : "Add one buffer to",
      wording::listed(names), wording::size_text(needed),
      needed <= free
          ? fmt::format("and {} is free", wording::size_text(free))
          : fmt::format("but only {} is free, so use smaller tiles too", wording::size_text(free)));
}

}  // namespace ascsim::advice
