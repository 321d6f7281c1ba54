#include "sim/calls/sync/events.h"

#include <fmt/core.h>

#include <bit>

#include "sim/calls/library_state.h"

namespace ascsim {

Pipe pipe_of(const Operation& op, pipe_t pipe) {
  switch (pipe) {
    case PIPE_S:
      return Pipe::scalar;
    case PIPE_V:
      return Pipe::vector;
    case PIPE_MTE2:
      return Pipe::mte2;
    case PIPE_MTE3:
      return Pipe::mte3;
    case PIPE_MTE1:
      return Pipe::mte1;
    case PIPE_M:
      return Pipe::mac;
    case PIPE_FIX:
      return Pipe::fixpipe;
    default:
      op.stop(FindingKind::invalid_argument, fmt::format("{} does not take PIPE_ALL", op.call));
  }
}

Flag EventIds::find(const Operation& op, Pipe from, Pipe to) const {
  const auto free_id = static_cast<std::uint8_t>(std::countr_one(in_use_[from][to]));
  if (free_id < kFlagIds) return {from, to, free_id};
  std::vector<Note> notes;
  for (std::uint8_t id = 0; id < kFlagIds; ++id) {
    const Holder& holder = *std::ranges::find(holders_, Flag{from, to, id}, &Holder::flag);
    notes.push_back(
        {holder.site, fmt::format("id {} is held by this {}", notes.size(), holder.call)});
    if (holder.region >= 0)
      notes.back().message += " of " + op.core.state.layout(holder.space)[holder.region].name();
  }
  notes.push_back(
      {Site{}, "merge buffers that travel together, or release ids that are done with"});
  op.stop(
      FindingKind::event_limit,
      fmt::format("{} needs another {}_{} event id, but all {} are in use; the device would hang",
                  op.call, event_name_of(from), event_name_of(to), kFlagIds),
      std::move(notes));
}

void EventIds::release_allocated() {
  for (const Holder& holder : std::vector(holders_)) {
    if (holder.region < 0) release(holder.flag);
  }
}

namespace abi {
namespace {

Flag flag_of(const Operation& op, Event event, std::int64_t id) {
  if (id < 0 || id >= kFlagIds) {
    op.stop(FindingKind::event_limit, fmt::format("{}: the event id is {}, and must lie in 0..{}",
                                                  op.call, id, kFlagIds - 1));
  }
  return {pipe_of(op, event.from), pipe_of(op, event.to), static_cast<std::uint8_t>(id)};
}

}  // namespace

// A flag from a pipe to itself is a barrier at its wait.
void set_flag(Event event, std::int64_t id, Site site) {
  perform("SetFlag", site, [&](Operation& op) {
    const Flag flag = flag_of(op, event, id);
    if (flag.from != flag.to && has_pipes(op.core, flag)) op.issue(flag.from, SetFlag{flag});
  });
}

void wait_flag(Event event, std::int64_t id, Site site) {
  perform("WaitFlag", site, [&](Operation& op) {
    const Flag flag = flag_of(op, event, id);
    if (!has_pipes(op.core, flag)) return;
    if (flag.from != flag.to) return op.issue(flag.to, WaitFlag{flag});
    if (flag.to != Pipe::scalar) op.issue(flag.to, Barrier{});
  });
}

void pipe_barrier(pipe_t pipe, Site site) {
  perform("PipeBarrier", site, [&](Operation& op) {
    if (pipe == PIPE_S) {
      op.stop(FindingKind::invalid_argument,
              "PipeBarrier<PIPE_S> is a hardware error; the scalar pipe is always in order");
    }
    if (pipe == PIPE_ALL) return drain_pipes(op);
    if (op.core.gates.has(pipe_of(op, pipe))) op.issue(pipe_of(op, pipe), Barrier{});
  });
}

std::int8_t find_event_id(Event event, bool reserve, Site site) {
  return perform(reserve ? "AllocEventID" : "FetchEventID", site, [&](Operation& op) {
    EventIds& ids = op.core.library.event_ids;
    const Flag flag = ids.find(op, pipe_of(op, event.from), pipe_of(op, event.to));
    if (reserve) ids.reserve(flag, op.call, site);
    op.issue_scalar();
    return static_cast<std::int8_t>(flag.id);
  });
}

void release_event_id(Event event, std::int64_t id, Site site) {
  perform("ReleaseEventID", site, [&](Operation& op) {
    EventIds& ids = op.core.library.event_ids;
    const Flag flag = flag_of(op, event, id);
    if (!ids.is_reserved(flag)) {
      op.warn(FindingKind::invalid_argument, "is given an id that AllocEventID has not reserved");
    }
    ids.release(flag);
    op.issue_scalar();
  });
}

}  // namespace abi
}  // namespace ascsim
