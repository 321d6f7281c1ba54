#include "sim/support/launch_lock.h"

#include <pthread.h>

#include <mutex>
#include <stdexcept>

namespace ascsim {
namespace {

constinit std::mutex launch_mutex;
constinit thread_local bool has_launch_lock = false;

void lock_for_fork() {
  if (!has_launch_lock) launch_mutex.lock();
}

void unlock_after_fork() {
  if (!has_launch_lock) launch_mutex.unlock();
}

}  // namespace

LaunchLock::LaunchLock() {
  [[maybe_unused]] static const int registered =
      pthread_atfork(lock_for_fork, unlock_after_fork, unlock_after_fork);
  if (has_launch_lock) throw std::invalid_argument("nothing else can be timed during a launch");
  launch_mutex.lock();
  has_launch_lock = true;
}

LaunchLock::~LaunchLock() {
  has_launch_lock = false;
  launch_mutex.unlock();
}

}  // namespace ascsim
