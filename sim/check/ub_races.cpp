#include "sim/check/ub_races.h"

#include <limits>

#include "sim/check/overlap.h"

namespace ascsim::check {
namespace {

constexpr Time kNever = std::numeric_limits<Time>::max();
constexpr std::size_t kOpenStreams = 16;

}  // namespace

void UbRaces::begin_block() {
  for (const Pipe pipe : kPipes) {
    reads_[pipe].clear();
    writes_[pipe].clear();
  }
}

void UbRaces::access(const Access& access, const Moment& moment) {
  if (access.vector_register == nullptr) return check_and_log(access, moment);
  const Range hull = access.footprint.hull();
  check_in_function(access, hull, moment);
  add_to_stream(access, hull, moment);
}

void UbRaces::check_and_log(const Access& access, const Moment& moment) {
  const Range hull = access.footprint.hull();
  const bool writes = access.mode != AccessMode::read;
  const bool in_order =
      access.pipe == Pipe::scalar || (access.pipe == Pipe::vector && vector_in_order_);
  for (const Pipe pipe : kPipes) {
    if (pipe == access.pipe && in_order) continue;
    check_against(writes_[pipe], pipe, access, hull, moment);
    if (writes) check_against(reads_[pipe], pipe, access, hull, moment);
  }
  if (access.pipe == Pipe::scalar && auto_sync_) return;  // all later work is ordered after it
  (writes ? writes_ : reads_)[access.pipe].append(access.footprint, hull, moment.time,
                                                  origins_.id_of(access));
}

[[gnu::always_inline]] inline void UbRaces::check_against(UbLog& log, Pipe pipe,
                                                          const Access& access, Range hull,
                                                          const Moment& moment) {
  const Time known = moment.clock->own[pipe];
  const Time after = moment.issued != nullptr ? std::min(known, (*moment.issued)[pipe]) : known;
  if (!log.has_any_after(after)) return;
  const Time before = pipe == access.pipe ? moment.time : kNever;
  if (const auto hit = log.newest(access.footprint, hull, after, before)) {
    report(hit->time > known ? Race::Cause::unordered : Race::Cause::ran_backwards, hit->origin,
           access, hit->bytes, moment);
  }
}

// The hardware keeps the order of two accesses through one register.
void UbRaces::check_in_function(const Access& access, Range hull, const Moment& moment) {
  for (const Stream& stream : streams_) {
    if (stream.access.mode == AccessMode::read || !stream.hull.overlaps(hull) ||
        stream.access.vector_register == access.vector_register) {
      continue;
    }
    const Range bytes = first_overlap(stream.access.footprint, access.footprint);
    if (bytes.empty()) continue;
    return report(Race::Cause::no_memory_barrier, origins_.id_of(stream.access), access, bytes,
                  moment);
  }
  const Time after = access.mode == AccessMode::read ? stores_.before_loads : stores_.before_stores;
  if (!stores_.log.has_any_after(after)) return;
  auto hit = stores_.log.newest(access.footprint, hull, after, kNever);
  while (hit && stores_.registers[hit->time - 1] == access.vector_register) {
    hit = stores_.log.newest(access.footprint, hull, after, hit->time);
  }
  if (hit) report(Race::Cause::no_memory_barrier, hit->origin, access, hit->bytes, moment);
}

void UbRaces::add_to_stream(const Access& access, Range hull, const Moment& moment) {
  for (Stream& stream : streams_) {
    const Access& open = stream.access;
    if (open.vector_register != access.vector_register || open.site != access.site ||
        open.mode != access.mode) {
      continue;
    }
    if (stream.access.footprint.extend(access.footprint)) {
      stream.hull = stream.hull | hull;
    } else {
      close(stream, moment);
      stream = {access, hull};
    }
    return;
  }
  if (streams_.size() == kOpenStreams) {
    close(streams_.back(), moment);
    streams_.pop_back();
  }
  streams_.push_back({access, hull});
}

void UbRaces::close(const Stream& stream, const Moment& moment) {
  check_and_log(stream.access, moment);
  if (stream.access.mode == AccessMode::read) return;
  stores_.registers.push_back(stream.access.vector_register);
  stores_.log.append(stream.access.footprint, stream.hull, stores_.registers.size(),
                     origins_.id_of(stream.access));
}

void UbRaces::memory_barrier(Opcode barrier, const Moment& moment) {
  if (barrier == Opcode::barrier_load_store) return;
  std::erase_if(streams_, [&](const Stream& stream) {
    if (stream.access.mode == AccessMode::read) return false;
    close(stream, moment);
    return true;
  });
  // A store that follows a store-load barrier is taken to depend on the load, as in an update.
  stores_.before_stores = stores_.registers.size();
  if (barrier != Opcode::barrier_store_store) stores_.before_loads = stores_.registers.size();
}

void UbRaces::end_function(const Moment& moment) {
  for (const Stream& stream : streams_) check_and_log(stream.access, moment);
  streams_.clear();
  stores_.log.clear();
  stores_.registers.clear();
  stores_.before_loads = stores_.before_stores = 0;
}

void UbRaces::report(Race::Cause cause, OriginId earlier, const Access& later, Range bytes,
                     const Moment& moment) {
  const OriginId later_id = origins_.id_of(later);
  report_.add({.cause = cause,
               .earlier = origins_[earlier],
               .later = origins_[later_id],
               .earlier_block = moment.block,
               .block = moment.block,
               .core = moment.core,
               .bytes = bytes});
}

}  // namespace ascsim::check
