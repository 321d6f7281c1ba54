// A stack that a kernel runs on, and that can be left for good without unwinding it.
#pragma once

#include <cstddef>
#include <memory>

#include "sim/support/mapping.h"

namespace ascsim {

class Fiber {
 public:
  static constexpr std::size_t kStackBytes = 1 << 20;

  Fiber();

  // The next resume() calls `entry`, which must end in abandon(). What ran before is forgotten.
  void start(void (*entry)());
  void resume();

  // These return from resume(). abandon() may also be called from a signal handler.
  void suspend();
  [[noreturn]] void abandon();

  // Whether the address lies in the stack or in the guard pages around it.
  bool reserves(const void* address) const { return stack_.reserves(address); }

 private:
  void arrive(void* host);

  Mapping stack_;
  void (*entry_)() = nullptr;
  void* context_ = nullptr;
  void* host_ = nullptr;
  // For AddressSanitizer.
  void* fake_stack_ = nullptr;
  const void* host_stack_ = nullptr;
  std::size_t host_stack_bytes_ = 0;
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer's states of this fiber, and of the fiber or thread that resumed it.
  std::shared_ptr<void> tsan_fiber_;
  void* tsan_host_ = nullptr;
#endif
};

}  // namespace ascsim
