// The 950's pipe mutexes. They pass from pipe to pipe in program order.
#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim::abi {
namespace {

constexpr int kAllocatableMutexIds = 28;

PipeMutex& mutex_numbered(const Operation& op, std::int64_t id) {
  op.require(Arch::dav_3510);
  return op.core.state.mutexes[op.in_range("id", id, 0, kMutexIds - 1)];
}

}  // namespace

std::uint8_t allocate_mutex(Site site) {
  return perform("AllocMutexID", site, [&](Operation& op) {
    op.issue_scalar();
    for (std::uint8_t id = 0; id < kAllocatableMutexIds; ++id) {
      if (!std::exchange(mutex_numbered(op, id).allocated, true)) return id;
    }
    op.stop(FindingKind::event_limit,
            fmt::format("all {} mutex ids are in use; call ReleaseMutexID", kAllocatableMutexIds));
  });
}

void release_mutex(std::int64_t id, Site site) {
  perform("ReleaseMutexID", site, [&](Operation& op) {
    mutex_numbered(op, id).allocated = false;
    op.issue_scalar();
  });
}

void lock_mutex(pipe_t locker, std::int64_t id, Site site) {
  perform("Mutex::Lock", site, [&](Operation& op) {
    PipeMutex& mutex = mutex_numbered(op, id);
    const Pipe pipe = pipe_of(op, locker);
    if (!op.core.gates.has(pipe)) return;
    if (mutex.locked) {
      op.stop(FindingKind::deadlock, fmt::format("mutex {} is locked again before its Unlock", id),
              {{mutex.locked_at, "it is locked here"}});
    }
    if (!mutex.allocated && op.core.library.pools.pipe() != nullptr) {
      op.warn(FindingKind::invalid_argument,
              "needs an id from AllocMutexID beside a TPipe, whose queues use mutexes too");
    }
    if (mutex.pipe == pipe || mutex.pipe == Pipe::scalar) {
      op.issue_scalar();
    } else {
      op.issue(pipe, Await{mutex.pipe, mutex.instructions});
    }
    mutex = {mutex.allocated, true, pipe, 0, site};
  });
}

void unlock_mutex(pipe_t locker, std::int64_t id, Site site) {
  perform("Mutex::Unlock", site, [&](Operation& op) {
    PipeMutex& mutex = mutex_numbered(op, id);
    const Pipe pipe = pipe_of(op, locker);
    if (!op.core.gates.has(pipe)) return;
    if (!mutex.locked || mutex.pipe != pipe) {
      op.stop(
          FindingKind::invalid_argument,
          fmt::format("Mutex::Unlock: PIPE_{} does not hold mutex {}", event_name_of(pipe), id));
    }
    op.on(pipe);
    mutex.locked = false;
    mutex.instructions = op.core.stream.issued(pipe);
    op.issue_scalar();
  });
}

}  // namespace ascsim::abi
