#include "sim/check/local_races.h"

#include <limits>

#include "sim/check/overlap.h"

namespace ascsim::check {
namespace {

constexpr Time kNever = std::numeric_limits<Time>::max();
constexpr std::size_t kOpenStreams = 16;

}  // namespace

void LocalRaces::begin_block() {
  for (const auto [pipe, role] : pipes_) {
    reads_[pipe].clear();
    writes_[pipe].clear();
  }
  last_logged_ = {};
  quiet_.forget();
  visitors_.clear();
}

void LocalRaces::access(const Access& access, const AccessTime& when) {
  if (access.vector_register == nullptr) return check_and_log(access, when);
  const Range hull = access.footprint.hull();
  check_in_function(access, hull, when);
  add_to_stream(access, hull, when);
}

bool LocalRaces::find_no_race(const Access& access, const PipeTimes& known) {
  if (!visitors_.empty()) return false;
  all_complete_ = std::ranges::all_of(
      pipes_, [&](PipeSpec spec) { return last_logged_[spec.pipe] <= known[spec.pipe]; });
  const bool write = access.mode != AccessMode::read;
  return all_complete_ || quiet_.contain(access.footprint.hull(), write,
                                         [&](Range page) { return is_quiet(page, write, known); });
}

bool LocalRaces::is_quiet(Range bytes, bool write, const PipeTimes& known) {
  return std::ranges::none_of(pipes_, [&](PipeSpec spec) {
    const auto meets = [&](LocalLog& log) {
      return log.newest({bytes.begin, bytes.size()}, bytes, known[spec.pipe], kNever).has_value();
    };
    return meets(writes_[spec.pipe]) || (write && meets(reads_[spec.pipe]));
  });
}

void LocalRaces::check_and_log(const Access& access, const AccessTime& when) {
  const Range hull = access.footprint.hull();
  const bool writes = access.mode != AccessMode::read;
  const bool in_order = access.in_order || access.pipe == Pipe::scalar ||
                        (access.pipe == Pipe::vector && vector_in_order_);
  for (const auto [pipe, role] : pipes_) {
    if (pipe == access.pipe && in_order) continue;
    check_against(writes_[pipe], pipe, access, hull, when);
    if (writes) check_against(reads_[pipe], pipe, access, hull, when);
  }
  if (!visitors_.empty()) check_visitors(access, when, when.core);
  if (access.pipe == Pipe::scalar && scalar_ordered_) return;  // all later work is ordered after it
  last_logged_[access.pipe] = when.time;
  all_complete_ = false;
  quiet_.forget();
  (writes ? writes_ : reads_)[access.pipe].append(access.footprint, hull, when.time,
                                                  origins_.id_of(access));
}

[[gnu::always_inline]] inline void LocalRaces::check_against(LocalLog& log, Pipe pipe,
                                                             const Access& access, Range hull,
                                                             const AccessTime& when) {
  const Time known = when.clock->own[pipe];
  const Time after = when.issued != nullptr ? std::min(known, (*when.issued)[pipe]) : known;
  if (!log.has_any_after(after)) return;
  const Time before = pipe == access.pipe ? when.time : kNever;
  if (const auto hit = log.newest(access.footprint, hull, after, before)) {
    report(hit->time > known ? Race::Cause::unordered : Race::Cause::ran_backwards, hit->origin,
           access, hit->bytes, when);
  }
}

void LocalRaces::visit(const Access& access, const AccessTime& when, int owner, int owners_block) {
  const bool writes = access.mode != AccessMode::read;
  const PipeTimes known = when.clock->of_core(owner);
  for (const auto [pipe, role] : pipes_) {
    check_across(writes_[pipe], owners_block, known[pipe], access, when, owner);
    if (writes) check_across(reads_[pipe], owners_block, known[pipe], access, when, owner);
  }
  check_visitors(access, when, owner);
  all_complete_ = false;
  auto own = std::ranges::find_if(visitors_, [&](const Visitor& visitor) {
    return visitor.core == when.core && visitor.pipe == access.pipe;
  });
  if (own == visitors_.end()) own = visitors_.insert(own, {when.core, when.block, access.pipe});
  (writes ? own->writes : own->reads)
      .append(access.footprint, access.footprint.hull(), when.time, origins_.id_of(access));
}

void LocalRaces::check_visitors(const Access& access, const AccessTime& when, int owner) {
  for (Visitor& visitor : visitors_) {
    const Clock& clock = *when.clock;
    const Time known =
        (visitor.core == when.core ? clock.own : clock.of_core(visitor.core))[visitor.pipe];
    check_across(visitor.writes, visitor.block, known, access, when, owner);
    if (access.mode == AccessMode::read) continue;
    check_across(visitor.reads, visitor.block, known, access, when, owner);
  }
}

void LocalRaces::check_across(LocalLog& log, int block, Time known, const Access& access,
                              const AccessTime& when, int owner) {
  if (!log.has_any_after(known)) return;
  const Time before = block == when.block ? when.time : kNever;
  const auto hit = log.newest(access.footprint, access.footprint.hull(), known, before);
  if (!hit) return;
  const OriginId later = origins_.id_of(access);
  report_.add({.earlier = origins_[hit->origin],
               .later = origins_[later],
               .earlier_block = block,
               .block = when.block,
               .core = owner,
               .bytes = hit->bytes});
}

// The hardware keeps the order of two accesses through one register.
void LocalRaces::check_in_function(const Access& access, Range hull, const AccessTime& when) {
  for (const StridedAccess& stream : streams_) {
    if (stream.access.mode == AccessMode::read || !stream.hull.overlaps(hull) ||
        stream.access.vector_register == access.vector_register) {
      continue;
    }
    const Range bytes = first_overlap(stream.access.footprint, access.footprint);
    if (bytes.empty()) continue;
    return report(Race::Cause::no_memory_barrier, origins_.id_of(stream.access), access, bytes,
                  when);
  }
  const Time after = access.mode == AccessMode::read ? stores_.before_loads : stores_.before_stores;
  if (!stores_.log.has_any_after(after)) return;
  auto hit = stores_.log.newest(access.footprint, hull, after, kNever);
  while (hit && stores_.registers[hit->time - 1] == access.vector_register) {
    hit = stores_.log.newest(access.footprint, hull, after, hit->time);
  }
  if (hit) report(Race::Cause::no_memory_barrier, hit->origin, access, hit->bytes, when);
}

void LocalRaces::add_to_stream(const Access& access, Range hull, const AccessTime& when) {
  for (StridedAccess& stream : streams_) {
    const Access& open = stream.access;
    if (open.vector_register != access.vector_register || open.site != access.site ||
        open.mode != access.mode) {
      continue;
    }
    if (stream.access.footprint.extend(access.footprint)) {
      stream.hull = stream.hull | hull;
    } else {
      close(stream, when);
      stream = {access, hull};
    }
    return;
  }
  if (streams_.size() == kOpenStreams) {
    close(streams_.back(), when);
    streams_.pop_back();
  }
  streams_.push_back({access, hull});
}

void LocalRaces::close(const StridedAccess& stream, const AccessTime& when) {
  check_and_log(stream.access, when);
  if (stream.access.mode == AccessMode::read) return;
  stores_.registers.push_back(stream.access.vector_register);
  stores_.log.append(stream.access.footprint, stream.hull, stores_.registers.size(),
                     origins_.id_of(stream.access));
}

void LocalRaces::memory_barrier(Opcode barrier, const AccessTime& when) {
  if (barrier == Opcode::barrier_load_store) return;
  std::erase_if(streams_, [&](const StridedAccess& stream) {
    if (stream.access.mode == AccessMode::read) return false;
    close(stream, when);
    return true;
  });
  // A store after a store-load barrier is assumed to depend on the load, as in a read-modify-write.
  stores_.before_stores = stores_.registers.size();
  if (barrier != Opcode::barrier_store_store) stores_.before_loads = stores_.registers.size();
}

void LocalRaces::end_function(const AccessTime& when) {
  for (const StridedAccess& stream : streams_) check_and_log(stream.access, when);
  streams_.clear();
  stores_.log.clear();
  stores_.registers.clear();
  stores_.before_loads = stores_.before_stores = 0;
}

void LocalRaces::report(Race::Cause cause, OriginId earlier, const Access& later, Range bytes,
                        const AccessTime& when) {
  const OriginId later_id = origins_.id_of(later);
  report_.add({.cause = cause,
               .earlier = origins_[earlier],
               .later = origins_[later_id],
               .earlier_block = when.block,
               .block = when.block,
               .core = when.core,
               .bytes = bytes});
}

}  // namespace ascsim::check
