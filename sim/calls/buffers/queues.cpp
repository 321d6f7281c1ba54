// TQue: buffers that pass from pipe to pipe, with a flag for each hand-over.
#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim {
namespace {

using abi::Position;

constexpr int kMostAllocationsInARow = 8;

// Returns the end of the route at which the queue's buffers lie. CO2 is in GM on these chips.
Position position_on(abi::Route route) {
  const Space from = abi::memory_at(route.from);
  const Space to = abi::memory_at(route.to);
  return to == Space::gm || from == Space::l0c || from == to ? route.from : route.to;
}

// The pipe that fills a buffer on this route, and the one that drains it.
std::pair<Pipe, Pipe> pipes_on(abi::Route route) {
  const Space from = abi::memory_at(route.from);
  const Space to = abi::memory_at(route.to);
  switch (abi::memory_at(position_on(route))) {
    case Space::l1:
      return {from == Space::ub ? Pipe::mte3 : Pipe::mte2,
              to == Space::gm ? Pipe::mte3 : Pipe::mte1};
    case Space::l0a:
    case Space::l0b:
    case Space::bias:
      return {from == Space::gm ? Pipe::mte2 : Pipe::mte1, Pipe::mac};
    case Space::l0c:
      return {Pipe::mac, Pipe::fixpipe};
    case Space::scale:
      return {Pipe::fixpipe, Pipe::fixpipe};
    default:
      break;
  }
  if (from == Space::gm) return {Pipe::mte2, Pipe::vector};
  if (to == Space::gm) return {Pipe::vector, Pipe::mte3};
  if (route.from == Position::VECIN && route.to == Position::VECOUT)
    return {Pipe::mte2, Pipe::mte3};
  return {Pipe::vector, Pipe::vector};
}

std::vector<QueueBuffer>& buffers_in(const Operation& op, Space space) {
  return op.core.library.queues.by_region[index_of(space)];
}

Queue& queue_of(const Operation& op, abi::Handle handle) {
  std::vector<Queue>& queues = op.core.library.queues.queues;
  if (handle < 0 || handle >= std::ssize(queues)) {
    op.stop(FindingKind::queue_misuse,
            fmt::format("{} on a queue that has no buffers; call InitBuffer on it first", op.call));
  }
  return queues[handle];
}

void check_depth(const Operation& op, const Queue& queue, bool in_place) {
  if (queue.in_place == in_place) return;
  op.warn(FindingKind::queue_misuse, in_place ? "in this form needs a queue with a depth of 0"
                                              : "in this form needs a queue with a depth above 0");
}

int& allocations_in_a_row(const Operation& op, const Queue& queue) {
  return op.core.library.queues.allocations_in_a_row[static_cast<int>(position_on(queue.route))];
}

std::optional<Flag> hand_over(Operation& op, Pipe from, Pipe to, const abi::LocalRef& tensor) {
  op.issue_scalar(ScalarCall::Job::queue);
  if (from == to || !has_pipes(op.core, {from, to})) return std::nullopt;
  EventIds& ids = op.core.library.event_ids;
  const Flag flag = ids.find(op, from, to);
  ids.reserve(flag, op.call, op.site, tensor.region, tensor.space);
  op.issue(from, SetFlag{flag});
  return flag;
}

void take_over(Operation& op, std::optional<Flag>& flag) {
  if (!flag) return;
  op.issue(flag->to, WaitFlag{*flag});
  op.core.library.event_ids.release(*flag);
  flag.reset();
}

abi::LocalRef tensor_in(const Operation& op, const Queue& queue, std::int32_t region) {
  abi::LocalRef ref = op.core.state.layout(queue.space).ref_to(region);
  ref.position = static_cast<std::uint8_t>(position_on(queue.route));
  return ref;
}

// The tensor's buffer if the kernel still holds it; otherwise null, after a finding.
BufferRegion* held_region(const Operation& op, const abi::LocalRef& tensor) {
  BufferLayout& layout = op.core.state.layout(tensor.space);
  if (tensor.region < 0 || tensor.region >= layout.size()) {
    op.stop(FindingKind::queue_misuse,
            fmt::format("{} is given a tensor that no AllocTensor made", op.call));
  }
  BufferRegion& region = layout[tensor.region];
  if (!region.free) return &region;
  op.report(
      FindingKind::use_after_free,
      [&] { return fmt::format("{} is given {} after it was freed", op.call, region.name()); },
      {{region.freed_at, "it is freed here"}});
  return nullptr;
}

}  // namespace

void drain_queues(Operation& op, Space space, Range bytes) {
  std::vector<QueueBuffer>& buffers = buffers_in(op, space);
  const BufferLayout& layout = op.core.state.layout(space);
  for (std::int32_t region = 0; region < std::ssize(buffers); ++region) {
    if (bytes.contains(layout[region].bytes)) take_over(op, buffers[region].drained);
  }
}

namespace abi {

Handle make_queue(Handle pool, Route route, int depth, std::int64_t count, std::int64_t bytes,
                  const std::int64_t* placements, Site site) {
  return perform("InitBuffer", site, [&](Operation& op) {
    const Space space = require_memory_at(op, position_on(route));
    BufferLayout& layout = op.core.state.layout(space);
    Queues& state = op.core.library.queues;
    Queue queue{route, space, depth > 0 ? depth : INT32_MAX, depth == 0};
    BufferRegion region{.kind = BufferRegion::Kind::queue, .site = site, .free = true};
    region.count = static_cast<int>(op.in_range("num", count, 1, UINT8_MAX));
    for (; region.number < count; ++region.number) {
      if (placements == nullptr) {
        queue.regions.push_back(op.core.library.pools.place(op, pool, space, region, bytes));
        continue;
      }
      const std::int64_t* placement = placements + 2 * region.number;
      const std::int64_t address = op.in_range("addr", placement[0], 0, UINT32_MAX);
      region.bytes = {address, address + op.in_range("len", placement[1], 0, UINT32_MAX)};
      queue.regions.push_back(layout.add(region));
      if (region.bytes.end > capacity_of(op, space)) Pools::stop_for_overflow(op, site, space);
    }
    buffers_in(op, space).resize(layout.size());
    op.issue_scalar(ScalarCall::Job::setup);
    // A queue that is set up again after a Reset takes its old place.
    auto place = std::ranges::find_if(state.queues, [&](const Queue& old) {
      return old.space == space && old.regions == queue.regions;
    });
    if (place == state.queues.end()) place = state.queues.insert(place, queue);
    *place = std::move(queue);
    return static_cast<Handle>(place - state.queues.begin());
  });
}

LocalRef allocate_tensor(Handle handle, bool in_place, Site site) {
  return perform("AllocTensor", site, [&](Operation& op) {
    op.core.library.pools.require_fit(op);
    Queue& queue = queue_of(op, handle);
    BufferLayout& layout = op.core.state.layout(queue.space);
    check_depth(op, queue, in_place);
    if (++allocations_in_a_row(op, queue) > kMostAllocationsInARow) {
      op.warn(FindingKind::queue_misuse,
              "takes more than 8 tensors in a row at one position; merge some of the buffers");
    }
    if (const BufferRegion& first = layout[queue.regions.front()]; first.released) {
      op.report(
          FindingKind::use_after_free,
          [] {
            return "AllocTensor follows a Reset or Destroy of the queue's pool; call InitBuffer "
                   "again";
          },
          {{first.freed_at, "its memory is given back here"}}, Severity::warning);
    }
    std::vector<QueueBuffer>& buffers = buffers_in(op, queue.space);
    for (std::size_t tried = 0; tried < queue.regions.size(); ++tried) {
      const std::int32_t region = queue.regions[queue.next];
      if (++queue.next == queue.regions.size()) queue.next = 0;
      if (!std::exchange(layout[region].free, false)) continue;
      op.issue_scalar(ScalarCall::Job::queue);
      take_over(op, buffers[region].drained);
      buffers[region].allocated_at = site;
      return tensor_in(op, queue, region);
    }
    std::vector<Note> notes;
    for (const std::int32_t region : queue.regions) {
      notes.push_back({buffers[region].allocated_at,
                       layout[region].name() + " is allocated here, and not freed"});
    }
    op.stop(
        FindingKind::queue_misuse,
        "AllocTensor finds no free buffer, and the device would hang; call FreeTensor first, or "
        "give InitBuffer more buffers",
        std::move(notes));
  });
}

bool enqueue(Handle handle, Route route, const LocalRef& tensor, Site site) {
  return perform("EnQue", site, [&](Operation& op) {
    Queue& queue = queue_of(op, handle);
    held_region(op, tensor);
    if (tensor.space != queue.space) {
      op.stop(FindingKind::queue_misuse,
              fmt::format("EnQue is given a tensor in {}, but the queue is in {}",
                          name_of(tensor.space), name_of(queue.space)));
    }
    allocations_in_a_row(op, queue) = 0;
    if (std::ssize(queue.queued) >= queue.depth) {
      op.report(
          FindingKind::queue_misuse,
          [&] {
            return fmt::format(
                "EnQue on a full queue returns false and queues nothing; its "
                "depth is {}",
                queue.depth);
          },
          {}, Severity::warning);
      return false;
    }
    const auto [filler, drainer] = pipes_on(route);
    queue.queued.push_back({tensor.region, hand_over(op, filler, drainer, tensor), drainer});
    return true;
  });
}

LocalRef dequeue(Handle handle, bool in_place, Site site) {
  return perform("DeQue", site, [&](Operation& op) {
    Queue& queue = queue_of(op, handle);
    check_depth(op, queue, in_place);
    if (queue.queued.empty()) op.stop(FindingKind::queue_misuse, "DeQue on an empty queue");
    QueuedBuffer first = queue.queued.front();
    queue.queued.erase(queue.queued.begin());
    op.issue_scalar(ScalarCall::Job::queue);
    if (!first.filled && op.core.state.kind->has(queue.space)) op.issue(first.reader, Barrier{});
    take_over(op, first.filled);
    return tensor_in(op, queue, first.region);
  });
}

void free_tensor(Handle handle, const LocalRef& tensor, Site site) {
  perform("FreeTensor", site, [&](Operation& op) {
    const Queue& queue = queue_of(op, handle);
    const auto [filler, drainer] = pipes_on(queue.route);
    allocations_in_a_row(op, queue) = 0;
    BufferRegion* region = held_region(op, tensor);
    if (region == nullptr) return;
    if (region->kind != BufferRegion::Kind::queue) {
      return op.report(FindingKind::queue_misuse, [&] {
        return fmt::format("FreeTensor is given {}, which is not a queue's buffer", region->name());
      });
    }
    if (tensor.space != queue.space ||
        std::ranges::find(queue.regions, tensor.region) == queue.regions.end()) {
      const auto message = [&] {
        return fmt::format("FreeTensor is given {}, which belongs to another queue",
                           region->name());
      };
      op.report(FindingKind::queue_misuse, message, {}, Severity::warning);
    }
    region->free = true;
    region->freed_at = site;
    ++region->generation;
    buffers_in(op, tensor.space)[tensor.region].drained = hand_over(op, drainer, filler, tensor);
  });
}

void free_events(Handle handle, Site site) {
  perform("FreeAllEvent", site, [&](Operation& op) {
    op.issue_scalar(ScalarCall::Job::queue);
    const Queue& queue = queue_of(op, handle);
    for (const std::int32_t region : queue.regions) {
      take_over(op, buffers_in(op, queue.space)[region].drained);
    }
  });
}

QueueCounts count_queue(Handle handle, Site site) {
  return perform("a queue query", site, [&](Operation& op) {
    const Queue& queue = queue_of(op, handle);
    check_depth(op, queue, false);
    const auto queued = static_cast<int>(queue.queued.size());
    const BufferLayout& layout = op.core.state.layout(queue.space);
    const auto idle = std::ranges::count_if(
        queue.regions, [&](std::int32_t region) { return layout[region].free; });
    op.issue_scalar();
    return QueueCounts{queued, queue.depth - queued, static_cast<int>(idle)};
  });
}

}  // namespace abi
}  // namespace ascsim
