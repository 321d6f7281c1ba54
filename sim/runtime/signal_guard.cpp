#include "sim/runtime/signal_guard.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <system_error>

#include "sim/exec/operation.h"
#include "sim/support/loaded_objects.h"

namespace ascsim {
namespace {

constexpr int kCrashSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
constexpr int kMaxFrames = 12;
constexpr long kRetryNanoseconds = 1'000'000;

int timer_signal() { return SIGRTMAX - 3; }

struct Guarded {
  struct sigaction previous[NSIG];
  stack_t previous_stack;
  timer_t timer;
  bool has_timer;
  bool handles_interrupt;
  bool on_main_thread;
  Range c_library;  // which may hold a lock when a signal comes

  std::atomic<int> signal;  // the first one
  const void* fault_address;
  void* frames[kMaxFrames];
  int frame_count;
} guarded;

void* program_counter(void* context) {
  [[maybe_unused]] const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return reinterpret_cast<void*>(machine.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return reinterpret_cast<void*>(machine.pc);
#else
  return nullptr;
#endif
}

[[noreturn]] void leave_kernel(Core& core, void* context) {
  // Unwinding a wrecked stack may crash too, and then comes back here.
  if (guarded.frame_count == 0) {
    void* const counter = program_counter(context);
    guarded.frames[guarded.frame_count++] = counter;
    void* frames[kMaxFrames];
    void** const end = frames + backtrace(frames, kMaxFrames);
    for (void** frame = std::find(frames, end, counter); frame != end && ++frame != end;) {
      guarded.frames[guarded.frame_count++] = static_cast<char*>(*frame) - 1;  // inside the call
    }
  }
  core.abandon();
}

void on_crash(int signal, siginfo_t* info, void* context) {
  Core* core = Core::current();
  if (core == nullptr) {  // not ours
    sigaction(signal, &guarded.previous[signal], nullptr);
    if (info->si_code <= 0 || signal == SIGTRAP) raise(signal);  // the others fault again
    return;
  }
  if (guarded.frame_count == 0) {
    guarded.signal = signal;
    guarded.fault_address = info->si_addr;
  }
  leave_kernel(*core, context);
}

void start_timer(timespec delay) {
  const itimerspec times{.it_interval = {0, kRetryNanoseconds}, .it_value = delay};
  if (guarded.has_timer) timer_settime(guarded.timer, 0, &times, nullptr);
}

// The timer repeats until it finds the kernel in its own code, or the launch sees the signal.
void on_timer(int signal, siginfo_t* /*info*/, void* context) {
  int none = 0;
  guarded.signal.compare_exchange_strong(none, signal);
  Core* core = Core::current();
  const auto counter = reinterpret_cast<std::intptr_t>(program_counter(context));
  if (core != nullptr && core->in_kernel_code() && guarded.frame_count == 0 &&
      !guarded.c_library.contains({counter, counter + 1})) {
    leave_kernel(*core, context);
  }
}

// This may come on any thread; the timer's signal comes on the launch's.
void on_interrupt(int signal, siginfo_t* info, void* context) {
  guarded.signal = signal;
  start_timer({0, 1});
  if (guarded.on_main_thread) return;
  const struct sigaction& previous = guarded.previous[signal];  // the main thread must hear it too
  if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else {
    previous.sa_handler(signal);
  }
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  // No signal is blocked in a handler, since one that abandons a kernel never returns.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(signal, &action, &guarded.previous[signal]);
}

void restore(int signal) { sigaction(signal, &guarded.previous[signal], nullptr); }

std::string describe_crash(int signal, Core& core) {
  const void* address = guarded.fault_address;
  if (signal == SIGFPE) return "the kernel divided an integer by zero";
  if (signal == SIGABRT) return "the kernel aborted";
  if (signal == SIGILL || signal == SIGTRAP) return "the kernel trapped";
  if (core.fiber().reserves(address)) {
    return fmt::format(
        "the kernel overflowed its stack, which has {} KiB here and less on a device",
        Fiber::kStackBytes >> 10);
  }
  if (core.ub().reserves(address)) return "the kernel used a pointer that lies outside UB";
  return fmt::format("the kernel used a wild pointer ({})", address);
}

}  // namespace

SignalGuard::SignalGuard(std::optional<double> timeout_s) : timeout_s_(timeout_s) {
  static const Mapping& signal_stack = *[] {
    void* frame = nullptr;
    backtrace(&frame, 1);  // its first call loads a library
    guarded.c_library = loaded_segment_around(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"));
    return new Mapping(256 << 10, /*guard=*/1);
  }();
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = timer_signal();
  event._sigev_un._tid = gettid();
  guarded.has_timer = timer_create(CLOCK_MONOTONIC, &event, &guarded.timer) == 0;
  if (timeout_s && !guarded.has_timer) {
    throw std::system_error(errno, std::generic_category(), "cannot start the timeout's timer");
  }
  guarded.signal = 0;
  guarded.frame_count = 0;
  guarded.on_main_thread = gettid() == getpid();
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_flags = 0, .ss_size = signal_stack.size()};
  sigaltstack(&stack, &guarded.previous_stack);
  for (const int signal : kCrashSignals) handle(signal, on_crash);

  handle(timer_signal(), on_timer);
  if (timeout_s) {
    double seconds = 0;
    const double fraction = std::modf(std::clamp(*timeout_s, 1e-6, 1e9), &seconds);
    start_timer({static_cast<time_t>(seconds), static_cast<long>(fraction * 1e9)});
  }

  // A program that does not handle Ctrl-C is ended by it, as always.
  struct sigaction interrupt {};
  sigaction(SIGINT, nullptr, &interrupt);
  guarded.handles_interrupt = interrupt.sa_handler != SIG_DFL && interrupt.sa_handler != SIG_IGN;
  if (guarded.handles_interrupt) handle(SIGINT, on_interrupt);
}

SignalGuard::~SignalGuard() {
  if (guarded.handles_interrupt) restore(SIGINT);
  if (std::exchange(guarded.has_timer, false)) timer_delete(guarded.timer);
  restore(timer_signal());
  for (const int signal : kCrashSignals) restore(signal);
  sigaltstack(&guarded.previous_stack, nullptr);
}

bool SignalGuard::triggered() const { return guarded.signal != 0; }

Finding SignalGuard::finding(Core& core) const {
  const int signal = guarded.signal;
  Site site = core.last_site();
  if (core.operation() == nullptr || site.line == 0) {  // printf has no line of its own
    site = core.launch().code_sites.site_of({guarded.frames, guarded.frames + guarded.frame_count},
                                            site);
  }
  if (signal == SIGINT) return {FindingKind::interrupted, site, "the launch was interrupted here"};
  if (signal == timer_signal()) {
    return {FindingKind::timeout, site,
            fmt::format("the kernel was still running here at the timeout of {} s",
                        timeout_s_.value_or(0))};
  }
  return {FindingKind::crash, site, describe_crash(signal, core)};
}

}  // namespace ascsim
