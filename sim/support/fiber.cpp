#include "sim/support/fiber.h"

// boost::context::fiber unwinds a stack that it drops, which would run a faulted kernel's
// destructors. The layer below it does not.
#include <boost/context/detail/fcontext.hpp>
#include <cstdlib>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define ASCSIM_TELL_ASAN(call) call
#else
#define ASCSIM_TELL_ASAN(call)
#endif

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define ASCSIM_TELL_TSAN(call) call
#else
#define ASCSIM_TELL_TSAN(call)
#endif

namespace ascsim {

namespace fcontext = boost::context::detail;

Fiber::Fiber() : stack_(kStackBytes, /*guard=*/128 << 10) {}

void Fiber::start(void (*entry)()) {
  ASCSIM_TELL_ASAN(__asan_unpoison_memory_region(stack_.data(), kStackBytes));
  // An abandoned run has left its frames in the old state's shadow stack.
  ASCSIM_TELL_TSAN(tsan_fiber_.reset(__tsan_create_fiber(0), __tsan_destroy_fiber));
  entry_ = entry;
  fake_stack_ = nullptr;
  context_ = fcontext::make_fcontext(stack_.data() + kStackBytes, kStackBytes,
                                     [](fcontext::transfer_t from) {
                                       auto& fiber = *static_cast<Fiber*>(from.data);
                                       fiber.arrive(from.fctx);
                                       fiber.entry_();
                                     });
}

void Fiber::resume() {
  [[maybe_unused]] void* fake_stack = nullptr;
  ASCSIM_TELL_ASAN(__sanitizer_start_switch_fiber(&fake_stack, stack_.data(), kStackBytes));
  ASCSIM_TELL_TSAN(tsan_host_ = __tsan_get_current_fiber());
  ASCSIM_TELL_TSAN(__tsan_switch_to_fiber(tsan_fiber_.get(), 0));
  context_ = fcontext::jump_fcontext(context_, this).fctx;
  ASCSIM_TELL_ASAN(__sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr));
}

void Fiber::arrive(void* host) {
  host_ = host;
  ASCSIM_TELL_ASAN(__sanitizer_finish_switch_fiber(fake_stack_, &host_stack_, &host_stack_bytes_));
}

void Fiber::suspend() {
  ASCSIM_TELL_ASAN(__sanitizer_start_switch_fiber(&fake_stack_, host_stack_, host_stack_bytes_));
  ASCSIM_TELL_TSAN(__tsan_switch_to_fiber(tsan_host_, 0));
  arrive(fcontext::jump_fcontext(host_, nullptr).fctx);
}

void Fiber::abandon() {
  ASCSIM_TELL_ASAN(__sanitizer_start_switch_fiber(nullptr, host_stack_, host_stack_bytes_));
  ASCSIM_TELL_TSAN(__tsan_switch_to_fiber(tsan_host_, 0));
  fcontext::jump_fcontext(host_, nullptr);
  std::abort();
}

}  // namespace ascsim
