#include "sim/check/gm_races.h"

namespace ascsim::check {
namespace {

bool is_small(const Access& access) {
  const Footprint& footprint = access.footprint;
  return access.signal || footprint.bytes * footprint.inner.count * footprint.outer.count <=
                              (access.mode == AccessMode::read ? kLargestPoll : kLargestSignal);
}

// Whether a clock of `block` has the access as complete, in the data cache at least.
bool knows(const Clock& clock, int block, const GmAccess& logged) {
  return logged.time <=
         (logged.block == block ? clock.own : clock.of_core(logged.core))[logged.pipe()];
}

}  // namespace

void GmRaces::begin_block(int core) {
  signals_.begin_block(core);
  cores_[core].cache.drop_all();
  cores_[core].copy.time = 0;
}

void GmRaces::access(const Access& access, const AccessTime& when) {
  CoreCaches& core = cores_[when.core];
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
  logged.block = static_cast<std::uint16_t>(when.block);
  logged.origin = origins_.id_of(access);

  CachedLines::FetchedLine* line = cached ? &core.cache.fetch(address, when) : nullptr;
  if (logged.dirty) {
    core.cache.mark_dirty(access.footprint.hull());
    any_cached_write_ = true;
  } else if (cached) {
    current.sees = &line->clock;
    logged.time = line->time;
  }
  if (access.mode == AccessMode::write) signals_.on_write(when.core);
  if (access.combination) {
    if (!first_combination_) first_combination_ = access.combination;
    mixed_combinations_ |= access.combination != first_combination_;
  }
  if (access.signal) signals_.mark_as_poll(logged.origin);
  if (logged.small && (scalar ? access.mode != AccessMode::write : access.pipe == Pipe::mte2)) {
    current.read = scalar ? &scalar_read_ : &core.copy;
    current.read->time = when.time;
    current.read->origin = logged.origin;
    current.read->address = address;
    current.read->writes.clear();
  }

  if (!access.constant) {
    access.footprint.for_each_range([&](Range range) { check_range(current, range); });
  }

  if (current.read != nullptr && (scalar || access.signal)) take_value(*current.read, when);
  if (cached && line->time == when.time) line->clock = *when.clock;  // with what it acquired
}

void GmRaces::check_range(Current& current, Range range) {
  const AccessMode mode = current.access.mode;
  if (any_cached_write_ && mode != AccessMode::read) check_cache_lines(current, range);
  log_.for_each_page(range, [&](GmLog::Page& page, std::int64_t base, Range part) {
    const auto check = [&](const GmAccess& earlier) {
      check_pair(current, earlier, shifted(earlier.range() & part, base));
    };
    page.search(AccessMode::write, part, check);
    if (mode != AccessMode::read) page.search(AccessMode::read, part, check);
    if (mode != AccessMode::atomic || current.read != nullptr || mixed_combinations_) {
      page.search(AccessMode::atomic, part, check);
    }
    page.append(mode, part, current.logged);
  });
}

void GmRaces::check_pair(Current& current, const GmAccess& earlier, Range bytes) {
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
    current.read->writes.push_back(earlier);
  }
  const bool commute =
      !origin.combination || !access.combination || origin.combination == access.combination;
  if (origin.mode == AccessMode::atomic && access.mode == AccessMode::atomic && commute) return;

  const Signals::ObservedWrite* observed =
      own ? nullptr : signals_.observed_from(when.core, earlier);
  if (observed != nullptr && observed->reader == current.logged.origin) observed = nullptr;
  if (observed != nullptr && observed->could_poll && (ordered || !maybe_signal) &&
      earlier.time > observed->known_before[earlier.pipe()]) {
    signals_.mark_as_poll(observed->reader);
  }

  if (safe) {
    if (own && when.issued != nullptr && earlier.time > (*when.issued)[earlier.pipe()]) {
      report_.add(race_of(current, earlier, Race::Cause::ran_backwards, bytes));
    }
    return;
  }
  if (std::exchange(current.reported, earlier.origin) == earlier.origin) return;
  Race race = race_of(current, earlier, Race::Cause::unordered, bytes);
  if (ordered) {
    race.cause = earlier.dirty ? Race::Cause::not_written_back : Race::Cause::stale_line;
  } else if (origin.cached && origin.writes() && !own &&
             when.clock->of_core(earlier.core) != PipeTimes{}) {
    race.cause = Race::Cause::not_written_back;  // the blocks did synchronise, but before the clean
  } else if (observed != nullptr && !is_issued_after(earlier, observed->write)) {
    race.signal = origins_[observed->write.origin];
  }
  if (maybe_signal) return signals_.hold(earlier.origin, current.logged.origin, race);
  report_.add(race);
}

// Of two accesses by one block. False where their clocks do not tell.
bool GmRaces::is_issued_after(const GmAccess& logged, const GmAccess& other) const {
  if (logged.pipe() == other.pipe()) return logged.time > other.time;
  return clocks_.clock_at(logged.core, logged.pipe(), logged.time).own[other.pipe()] >= other.time;
}

// Looks at the rest of the lines that a write touches. Its own bytes are a matter of races.
void GmRaces::check_cache_lines(Current& current, Range range) {
  const Range lines = cache_lines_of(range);
  const AccessTime& when = current.when;
  bool found = false;
  for (const Range rest : {Range{lines.begin, range.begin}, Range{range.end, lines.end}}) {
    if (rest.empty()) continue;
    log_.for_each_page(rest, [&](GmLog::Page& page, std::int64_t /*base*/, Range part) {
      const auto check = [&](const GmAccess& earlier) {
        // A block's own cache loses only what goes past it while the line is dirty.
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
          .earlier_block = earlier.block,
          .block = current.when.block,
          .core = current.when.core,
          .bytes = bytes};
}

// A block that has seen a signal is ordered after all that was complete when it was sent.
void GmRaces::take_value(Read& read, const AccessTime& when) {
  const bool cached = origins_[read.origin].cached;
  signals_.on_value(when.core, read.origin, cached, read.address);
  for (const GmAccess& write : read.writes) {
    if (!signals_.observe(when.core, read.origin, cached, write, *when.clock)) continue;
    Clock sent = clocks_.clock_at(write.core, write.pipe(), write.time);
    if (write.pipe() == Pipe::scalar) sent.own[Pipe::scalar] = write.time;
    clocks_.acquire(when.core, sent.sent_from(write.core).received_on(when.core));
  }
  read.time = 0;
}

// A cached write reaches GM when its line is cleaned, so from then on that is its time.
void GmRaces::clean(const CacheClean& clean, const AccessTime& when) {
  CachedLines& cache = cores_[when.core].cache;
  signals_.on_cache_clean(when.core);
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
