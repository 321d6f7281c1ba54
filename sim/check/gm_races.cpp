#include "sim/check/gm_races.h"

namespace ascsim::check {
namespace {

bool is_small(const Access& access) {
  const Footprint& footprint = access.footprint;
  return access.signal || footprint.bytes * footprint.inner.count * footprint.outer.count <=
                              (access.mode == AccessMode::read ? kLargestPoll : kLargestSignal);
}

// Whether a clock of `block` has the access as complete, in the data cache at least.
bool knows(const Clock& clock, int block, const Touch& touch) {
  return touch.time <= (touch.block == block ? clock.own : clock.of_core(touch.core))[touch.pipe()];
}

Range shifted(Range range, std::int64_t by) { return {range.begin + by, range.end + by}; }

}  // namespace

void GmRaces::begin_block(int core) {
  signals_.begin_block(core);
  cores_[core].cache.drop_all();
  cores_[core].copy.time = 0;
}

void GmRaces::access(const Access& access, const Moment& moment) {
  CoreState& core = cores_[moment.core];
  const bool scalar = access.pipe == Pipe::scalar;
  const bool cached = scalar && access.cached && access.mode != AccessMode::atomic;
  const std::int64_t address = access.footprint.address;
  Current current{access, moment, {}, moment.clock, nullptr};
  Touch& touch = current.touch;
  touch.time = moment.time;
  touch.core = moment.core;
  touch.pipe_index = index_of(access.pipe);
  touch.dirty = cached && access.mode == AccessMode::write;
  touch.small = is_small(access);
  touch.block = static_cast<std::uint16_t>(moment.block);
  touch.origin = origins_.id_of(access);

  DataCache::Line* line = cached ? &core.cache.fetch(address, moment) : nullptr;
  if (touch.dirty) {
    core.cache.mark_dirty(access.footprint.hull());
    any_cached_write_ = true;
  } else if (cached) {
    current.sees = &line->clock;
    touch.time = line->time;
  }
  if (access.mode == AccessMode::write) signals_.on_write(moment.core);
  if (access.combination) {
    if (!first_combination_) first_combination_ = access.combination;
    mixed_combinations_ |= access.combination != first_combination_;
  }
  if (access.signal) signals_.mark_as_poll(touch.origin);
  if (touch.small && (scalar ? access.mode != AccessMode::write : access.pipe == Pipe::mte2)) {
    current.read = scalar ? &scalar_read_ : &core.copy;
    current.read->time = moment.time;
    current.read->origin = touch.origin;
    current.read->address = address;
    current.read->writes.clear();
  }

  if (!access.constant) {
    access.footprint.for_each_range([&](Range range) { check_range(current, range); });
  }

  if (current.read != nullptr && (scalar || access.signal)) take_value(*current.read, moment);
  if (cached && line->time == moment.time) line->clock = *moment.clock;  // with what it acquired
}

void GmRaces::check_range(Current& current, Range range) {
  const AccessMode mode = current.access.mode;
  if (any_cached_write_ && mode != AccessMode::read) check_cache_lines(current, range);
  log_.for_each_page(range, [&](GmLog::Page& page, std::int64_t base, Range part) {
    const auto check = [&](const Touch& earlier) {
      check_pair(current, earlier, shifted(earlier.range() & part, base));
    };
    page.search(AccessMode::write, part, check);
    if (mode != AccessMode::read) page.search(AccessMode::read, part, check);
    if (mode != AccessMode::atomic || current.read != nullptr || mixed_combinations_) {
      page.search(AccessMode::atomic, part, check);
    }
    page.append(mode, part, current.touch);
  });
}

void GmRaces::check_pair(Current& current, const Touch& earlier, Range bytes) {
  const Moment& moment = current.moment;
  const Access& access = current.access;
  const Origin& origin = origins_[earlier.origin];
  const bool own = earlier.block == moment.block;
  const bool same_pipe = own && earlier.pipe() == access.pipe;
  if (same_pipe && (access.pipe == Pipe::scalar || earlier.time == moment.time)) return;

  const bool ordered = knows(*moment.clock, moment.block, earlier);
  const bool safe = ordered && !earlier.dirty && knows(*current.sees, moment.block, earlier);
  const bool maybe_signal = !own && earlier.small && current.touch.small;
  if (maybe_signal && !ordered && origin.writes() && current.read != nullptr) {
    current.read->writes.push_back(earlier);
  }
  const bool commute =
      !origin.combination || !access.combination || origin.combination == access.combination;
  if (origin.mode == AccessMode::atomic && access.mode == AccessMode::atomic && commute) return;

  const Signals::Heard* heard = own ? nullptr : signals_.heard_from(moment.core, earlier);
  if (heard != nullptr && heard->reader == current.touch.origin) heard = nullptr;
  if (heard != nullptr && heard->could_poll && (ordered || !maybe_signal) &&
      earlier.time > heard->known_before[earlier.pipe()]) {
    signals_.mark_as_poll(heard->reader);
  }

  if (safe) {
    if (own && moment.issued != nullptr && earlier.time > (*moment.issued)[earlier.pipe()]) {
      report_.add(race_of(current, earlier, Race::Cause::ran_backwards, bytes));
    }
    return;
  }
  if (std::exchange(current.reported, earlier.origin) == earlier.origin) return;
  Race race = race_of(current, earlier, Race::Cause::unordered, bytes);
  if (ordered) {
    race.cause = earlier.dirty ? Race::Cause::not_written_back : Race::Cause::stale_line;
  } else if (origin.cached && origin.writes() && !own &&
             moment.clock->of_core(earlier.core) != PipeTimes{}) {
    race.cause = Race::Cause::not_written_back;  // the blocks did synchronise, but before the clean
  } else if (heard != nullptr && !is_issued_after(earlier, heard->write)) {
    race.signal = origins_[heard->write.origin];
  }
  if (maybe_signal) return signals_.hold(earlier.origin, current.touch.origin, race);
  report_.add(race);
}

// Of two accesses by one block. False where their clocks do not tell.
bool GmRaces::is_issued_after(const Touch& touch, const Touch& other) const {
  if (touch.pipe() == other.pipe()) return touch.time > other.time;
  return clocks_.clock_at(touch.core, touch.pipe(), touch.time).own[other.pipe()] >= other.time;
}

// Looks at the rest of the lines that a write touches. Its own bytes are a matter of races.
void GmRaces::check_cache_lines(Current& current, Range range) {
  const Range lines = cache_lines_of(range);
  const Moment& moment = current.moment;
  bool found = false;
  for (const Range rest : {Range{lines.begin, range.begin}, Range{range.end, lines.end}}) {
    if (rest.empty()) continue;
    log_.for_each_page(rest, [&](GmLog::Page& page, std::int64_t /*base*/, Range part) {
      const auto check = [&](const Touch& earlier) {
        // A block's own cache loses only what goes past it while the line is dirty.
        const bool own = earlier.block == moment.block;
        if (found || (own && (!earlier.dirty || current.touch.dirty))) return;
        if (!current.touch.dirty && !origins_[earlier.origin].cached) return;
        found = earlier.dirty || !knows(*moment.clock, moment.block, earlier);
        if (found) report_.add(race_of(current, earlier, Race::Cause::shared_line, range));
      };
      page.search(AccessMode::write, part, check);
      page.search(AccessMode::atomic, part, check);
    });
  }
}

Race GmRaces::race_of(const Current& current, const Touch& earlier, Race::Cause cause,
                      Range bytes) const {
  return {.cause = cause,
          .earlier = origins_[earlier.origin],
          .later = origins_[current.touch.origin],
          .earlier_block = earlier.block,
          .block = current.moment.block,
          .core = current.moment.core,
          .bytes = bytes};
}

// A block that has seen a signal is ordered after all that was complete when it was sent.
void GmRaces::take_value(Read& read, const Moment& moment) {
  const bool cached = origins_[read.origin].cached;
  signals_.on_value(moment.core, read.origin, cached, read.address);
  for (const Touch& write : read.writes) {
    if (!signals_.hear(moment.core, read.origin, cached, write, *moment.clock)) continue;
    Clock sent = clocks_.clock_at(write.core, write.pipe(), write.time);
    if (write.pipe() == Pipe::scalar) sent.own[Pipe::scalar] = write.time;
    clocks_.acquire(moment.core, sent.sent_from(write.core).received_on(moment.core));
  }
  read.time = 0;
}

// A cached write reaches GM when its line is cleaned, so from then on that is its time.
void GmRaces::clean(const CacheClean& clean, const Moment& moment) {
  DataCache& cache = cores_[moment.core].cache;
  signals_.on_cache_clean(moment.core);
  const Range dirty = clean.entire ? cache.drop_all() : cache.drop_line(clean.address);
  if (dirty.empty()) return;
  log_.for_each_page(dirty, [&](GmLog::Page& page, std::int64_t /*base*/, Range part) {
    page.search(AccessMode::write, part, [&](Touch& touch) {
      if (!touch.dirty || touch.block != moment.block) return;
      touch.dirty = false;
      touch.time = moment.time;
    });
  });
}

}  // namespace ascsim::check
