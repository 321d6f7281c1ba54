#include "sim/check/gm_races.h"

namespace ascsim::check {
namespace {

bool is_small(const Access& access) {
  const Footprint& footprint = access.footprint;
  return access.signal || footprint.bytes * footprint.inner.count * footprint.outer.count <=
                              (access.mode == AccessMode::read ? kLargestPoll : kLargestSignal);
}

// Whether a clock of `block` knows the access to be complete. A write may still be in a data cache.
bool knows(const Clock& clock, int block, const GmAccess& logged) {
  return logged.time <=
         (logged.block == block ? clock.own : clock.of_core(logged.core))[logged.pipe()];
}

}  // namespace

void GmRaces::begin_block(int core) {
  polls_.begin_block(core);
  cores_[core].seen.clear();
  cores_[core].has_cleaned = false;
  cores_[core].cache.drop_all();
  cores_[core].copy.time = 0;
}

void GmRaces::access(const Access& access, const AccessTime& when) {
  if (access.constant) return;  // no block can write it, so nothing races with it
  CoreView& core = cores_[when.core];
  const bool scalar = access.pipe == Pipe::scalar;
  const bool cached = scalar && access.cached && access.mode != AccessMode::atomic;
  const std::int64_t address = access.footprint.address;
  Current current{access, when, {}, when.clock, nullptr};
  GmAccess& logged = current.logged;
  logged.time = when.time;
  logged.core = when.core;
  logged.pipe_index = index_of(access.pipe);
  logged.dirty = cached && access.mode == AccessMode::write;
  logged.small = is_small(access);
  logged.block = when.block;
  logged.origin = origins_.id_of(access);
  if (access.mode != AccessMode::read) {
    deferred_.before_write(access, log_);
  } else if (deferred_.take(access, logged)) {
    return;
  }

  CachedLines::FetchedLine* line = cached ? &core.cache.fetch(address, when) : nullptr;
  if (logged.dirty) {
    core.cache.mark_dirty(access.footprint.hull());
    any_cached_write_ = true;
  } else if (cached) {
    current.sees = &line->clock;
    logged.time = line->time;
  }
  if (access.mode == AccessMode::write)
    polls_.on_write(when.core, logged.origin, access.footprint.hull());
  if (access.combination) {
    if (!first_combination_) first_combination_ = access.combination;
    mixed_combinations_ |= access.combination != first_combination_;
  }
  if (access.signal) polls_.declare_poll(logged.origin);
  if (logged.small &&
      (scalar ? access.mode != AccessMode::write : access.mode == AccessMode::read)) {
    current.read = scalar ? &scalar_read_ : &core.copy;
    current.read->time = when.time;
    current.read->origin = logged.origin;
    current.read->bytes = access.footprint.hull();
    current.read->writes.clear();
    if (!scalar) core.copy_taken = false;
  }

  access.footprint.for_each_range([&](Range range) { check_range(current, range); });

  if (current.read != nullptr && scalar) {
    polls_.note_scalar_use(logged.origin);
    take_value(*current.read, when);
    if (access.mode == AccessMode::atomic) chain_atomic(current);
  }
  if (cached && line->time == when.time) line->clock = *when.clock;  // including new signals
}

void GmRaces::check_range(Current& current, Range range) {
  const AccessMode mode = current.access.mode;
  if (any_cached_write_ && mode != AccessMode::read) check_cache_lines(current, range);
  log_.for_each_page(range, [&](GmLog::Page& page, std::int64_t base, Range part) {
    const auto check = [&](const GmAccess& earlier) {
      check_pair(current, earlier, base, shifted(earlier.range() & part, base));
    };
    page.search(AccessMode::write, part, check);
    if (mode != AccessMode::read) page.search(AccessMode::read, part, check);
    // Scalar atomics find each other through atomic_words_.
    if (mode != AccessMode::atomic || (current.read != nullptr && first_combination_) ||
        mixed_combinations_) {
      page.search(AccessMode::atomic, part, check);
    }
    page.append(mode, part, current.logged);
  });
}

void GmRaces::check_pair(Current& current, const GmAccess& earlier, std::int64_t page,
                         Range bytes) {
  const AccessTime& when = current.when;
  const Access& access = current.access;
  const Origin& origin = origins_[earlier.origin];
  const bool own = earlier.block == when.block;
  const bool same_pipe = own && earlier.pipe() == access.pipe;
  if (same_pipe && (access.pipe == Pipe::scalar || earlier.time == when.time)) return;

  const bool ordered = knows(*when.clock, when.block, earlier);
  const bool safe = ordered && !earlier.dirty && knows(*current.sees, when.block, earlier);
  const bool maybe_signal = !own && earlier.small && current.logged.small;
  if (maybe_signal && !ordered && origin.writes() && current.read != nullptr) {
    current.read->writes.push_back({page + earlier.first, earlier});
  }
  const bool commute =
      !origin.combination || !access.combination || origin.combination == access.combination;
  if (origin.mode == AccessMode::atomic && access.mode == AccessMode::atomic && commute) return;

  const SeenWrites& seen_writes = cores_[when.core].seen;
  const SeenWrites::Latest* signal = own ? nullptr : seen_writes.from_block_of(earlier);
  if (signal != nullptr && signal->reader == current.logged.origin) signal = nullptr;
  if (signal != nullptr && signal->could_poll && (ordered || !maybe_signal) &&
      earlier.time > signal->known_before[earlier.pipe()]) {
    polls_.note_guarded_data(signal->reader, signal->write.origin);
  }

  if (safe) {
    if (own && when.issued != nullptr && earlier.time > (*when.issued)[earlier.pipe()]) {
      report_.add(race_of(current, earlier, Race::Cause::ran_backwards, bytes));
    }
    return;
  }
  const bool both_write = origin.mode == AccessMode::write && access.mode == AccessMode::write;
  // A block may overwrite a value that it has read. Whether that read races is checked separately.
  if (both_write && seen_writes.contains(page + earlier.first, earlier)) return;
  if (both_write && !earlier.dirty && report_.keeps_values(when.core, bytes)) {
    if (std::exchange(current.excused, earlier.origin) == earlier.origin) return;
    return report_.add(race_of(current, earlier, Race::Cause::equal_values, bytes));
  }
  if (std::exchange(current.reported, earlier.origin) == earlier.origin) return;
  Race race = race_of(current, earlier, Race::Cause::unordered, bytes);
  if (ordered) {
    race.cause = earlier.dirty ? Race::Cause::not_written_back : Race::Cause::stale_line;
  } else if (origin.cached && origin.writes() && !own &&
             when.clock->of_core(earlier.core) != PipeTimes{}) {
    race.cause = Race::Cause::not_written_back;  // the blocks did synchronise, but before the clean
  } else if (signal != nullptr && !is_issued_after(earlier, signal->write)) {
    race.signal = origins_[signal->write.origin];
  }
  if (!ordered && !own && signal == nullptr && race.cause == Race::Cause::unordered) {
    race.signal = atomic_that_overtook(earlier, *when.clock);
  }
  if (maybe_signal && !both_write) return polls_.hold(earlier.origin, current.logged.origin, race);
  report_.add(race);
}

// The scalar atomic, if any, with which the block of `access` signalled other blocks before
// `access` was complete.
std::optional<Origin> GmRaces::atomic_that_overtook(const GmAccess& access,
                                                    const Clock& clock) const {
  const GmAccess& atomic = cores_[access.core].latest_atomic;
  if (atomic.time == 0 || atomic.block != access.block || is_issued_after(access, atomic) ||
      clock.of_core(atomic.core)[Pipe::scalar] < atomic.time) {
    return std::nullopt;
  }
  return origins_[atomic.origin];
}

// Both accesses must be by one block. Returns false if their clocks do not show the order.
bool GmRaces::is_issued_after(const GmAccess& logged, const GmAccess& other) const {
  if (logged.pipe() == other.pipe()) return logged.time > other.time;
  return clocks_.clock_at(logged.core, logged.pipe(), logged.time).own[other.pipe()] >= other.time;
}

// Checks the other bytes of the cache lines that a write touches. The written bytes themselves are
// checked by check_pair().
void GmRaces::check_cache_lines(Current& current, Range range) {
  const Range lines = cache_lines_of(range);
  const AccessTime& when = current.when;
  bool found = false;
  for (const Range rest : {Range{lines.begin, range.begin}, Range{range.end, lines.end}}) {
    if (rest.empty()) continue;
    log_.for_each_page(rest, [&](GmLog::Page& page, std::int64_t /*base*/, Range part) {
      const auto check = [&](const GmAccess& earlier) {
        // Within one block, only a write that bypasses the cache while the line is dirty can be
        // lost.
        const bool own = earlier.block == when.block;
        if (found || (own && (!earlier.dirty || current.logged.dirty))) return;
        if (!current.logged.dirty && !origins_[earlier.origin].cached) return;
        found = earlier.dirty || !knows(*when.clock, when.block, earlier);
        if (found) report_.add(race_of(current, earlier, Race::Cause::shared_line, range));
      };
      page.search(AccessMode::write, part, check);
      page.search(AccessMode::atomic, part, check);
    });
  }
}

Race GmRaces::race_of(const Current& current, const GmAccess& earlier, Race::Cause cause,
                      Range bytes) const {
  return {.cause = cause,
          .earlier = origins_[earlier.origin],
          .later = origins_[current.logged.origin],
          .earlier_block = static_cast<int>(earlier.block),
          .block = current.when.block,
          .core = current.when.core,
          .bytes = bytes};
}

// The first scalar read of local memory after a copy may already see the copied value, even at
// another address, because a vector instruction may have moved it there.
void GmRaces::follow_copy(const Access& access, const AccessTime& when) {
  CoreView& core = cores_[when.core];
  const Pipe copier = origins_[core.copy.origin].pipe;
  if (access.pipe == copier && when.time == core.copy.time) {
    core.copy_destination = access.footprint.hull();
  } else if (access.pipe == Pipe::scalar && access.mode == AccessMode::read &&
             core.copy.time <= when.clock->own[copier]) {
    if (!std::exchange(core.copy_taken, true)) take_value(core.copy, when);
    if (!core.copy_destination.overlaps(access.footprint.hull())) return;
    polls_.note_scalar_use(core.copy.origin);
    core.copy.time = 0;
  }
}

// A block that has seen a signal is ordered after all work that was complete when the signal was
// sent.
void GmRaces::take_value(const SmallRead& read, const AccessTime& when) {
  polls_.on_read(when.core, read.origin, origins_[read.origin].cached, read.bytes);
  for (const PlacedWrite& placed : read.writes) {
    const GmAccess& write = placed.write;
    if (!see(placed, read.origin, when) || knows(*when.clock, when.block, write)) continue;
    Clock sent = clocks_.clock_at(write.core, write.pipe(), write.time);
    if (write.pipe() == Pipe::scalar) sent.own[Pipe::scalar] = write.time;
    clocks_.acquire(when.core, write.core, sent);
  }
}

// Returns whether the write is new to the block.
bool GmRaces::see(const PlacedWrite& placed, OriginId reader, const AccessTime& when) {
  CoreView& core = cores_[when.core];
  const bool could_poll = !origins_[reader].cached || core.has_cleaned;
  const bool is_new = core.seen.add(
      placed.address, {placed.write, reader, could_poll, when.clock->of_core(placed.write.core)});
  if (is_new) polls_.on_new_write_seen(when.core);
  return is_new;
}

void GmRaces::chain_atomic(const Current& current) {
  const AccessTime& when = current.when;
  const std::int64_t address = current.access.footprint.address;
  AtomicWord& word = atomic_words_[address];
  if (word.latest.time != 0 && !knows(*when.clock, when.block, word.latest) &&
      word.latest.block != when.block) {
    see({address, word.latest}, current.logged.origin, when);
    clocks_.acquire(when.core, word.latest.core, word.clock);
  }
  cores_[when.core].latest_atomic = current.logged;
  word = {current.logged, *when.clock};
  word.clock.own[Pipe::scalar] = when.time;
}

// A cached write reaches GM when its line is cleaned, so the write gets the time of the clean.
void GmRaces::clean(const CacheClean& clean, const AccessTime& when) {
  CachedLines& cache = cores_[when.core].cache;
  polls_.on_cache_clean(when.core);
  cores_[when.core].has_cleaned = true;
  const Range dirty = clean.entire ? cache.drop_all() : cache.drop_line(clean.address);
  if (dirty.empty()) return;
  log_.for_each_page(dirty, [&](GmLog::Page& page, std::int64_t /*base*/, Range part) {
    page.search(AccessMode::write, part, [&](GmAccess& logged) {
      if (!logged.dirty || logged.block != when.block) return;
      logged.dirty = false;
      logged.time = when.time;
    });
  });
}

}  // namespace ascsim::check
