// SystemC's state is process-wide, so launches, and replays of them, run one at a time.
#pragma once

namespace ascsim {

// A fork waits for another thread's lock, so that the child does not inherit half of a launch.
class LaunchLock {
 public:
  // Throws std::invalid_argument if this thread has the lock, as in a launch's signal handler.
  LaunchLock();
  LaunchLock(const LaunchLock&) = delete;
  LaunchLock& operator=(const LaunchLock&) = delete;
  ~LaunchLock();
};

}  // namespace ascsim
