#include "sim/runtime/signal_guard.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <system_error>

#include "sim/exec/operation.h"
#include "sim/runtime/deferred_handlers.h"
#include "sim/support/loaded_objects.h"

namespace ascsim {
namespace {

constexpr int kCrashSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
// Those that a program may handle for its own purposes.
constexpr int kHostSignals[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,   SIGALRM, SIGUSR1, SIGUSR2,
                                SIGCHLD, SIGTSTP, SIGXCPU, SIGVTALRM, SIGPROF, SIGWINCH};
constexpr int kMaxFrames = 12;
constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;
constexpr long kRetryNanoseconds = 1'000'000;

int timer_signal() { return SIGRTMAX - 3; }

std::atomic<DeferredHandlers> deferred_handlers = nullptr;
thread_local bool is_in_deferred_handler = false;

struct Guarded {
  struct sigaction previous[NSIG];
  stack_t previous_stack;
  timer_t timer;
  bool has_timer;
  std::int64_t deadline_ns;  // of the timeout; 0 if there is none
  bool intercepts[NSIG];
  bool on_main_thread;
  bool defers;      // the deferred handlers decide what a signal does
  Range c_library;  // which may hold a lock when a signal comes

  std::atomic<bool> handlers_due;
  std::atomic<bool> paused;  // the kernel waits for them, inside on_timer
  std::atomic<int> signal;   // the first one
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

std::int64_t now_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * kNanosecondsPerSecond + now.tv_nsec;
}

// A time of 0 stops the timer.
void start_timer_at(std::int64_t time_ns) {
  const itimerspec times{
      .it_interval = {0, kRetryNanoseconds},
      .it_value = {time_ns / kNanosecondsPerSecond, time_ns % kNanosecondsPerSecond}};
  if (guarded.has_timer) timer_settime(guarded.timer, TIMER_ABSTIME, &times, nullptr);
}

// The timer repeats until it finds the kernel in its own code, or the launch sees the signal.
// This runs on the stack that it interrupts, so that it can pause the kernel.
void on_timer(int signal, siginfo_t* /*info*/, void* context) {
  if (guarded.deadline_ns != 0 && now_ns() >= guarded.deadline_ns) {
    int none = 0;
    guarded.signal.compare_exchange_strong(none, signal);
  }
  Core* core = Core::current();
  const auto counter = reinterpret_cast<std::intptr_t>(program_counter(context));
  if (core == nullptr || !core->in_kernel_code() || guarded.frame_count != 0 || guarded.paused ||
      guarded.c_library.contains({counter, counter + 1})) {
    return;
  }
  if (guarded.signal != 0) leave_kernel(*core, context);
  if (guarded.handlers_due && core->fiber().reserves(__builtin_frame_address(0))) {
    guarded.paused = true;
    core->fiber().suspend();
    guarded.paused = false;
    if (guarded.signal != 0) leave_kernel(*core, context);
  }
}

// This may come on any thread; the timer's signal comes on the launch's.
void on_host_signal(int signal, siginfo_t* info, void* context) {
  if (guarded.defers || !guarded.on_main_thread) {  // the main thread must hear it too
    const struct sigaction& previous = guarded.previous[signal];
    if ((previous.sa_flags & SA_SIGINFO) != 0) {
      previous.sa_sigaction(signal, info, context);
    } else {
      previous.sa_handler(signal);
    }
  }
  if (guarded.defers) {
    guarded.handlers_due = true;
  } else {
    guarded.signal = signal;
  }
  start_timer_at(1);
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  // A handler that abandons a kernel never returns, so it must block no signal.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART | (handler != on_timer ? SA_ONSTACK : 0);
  if (handler == on_host_signal) sigaddset(&action.sa_mask, timer_signal());
  sigaction(signal, &action, &guarded.previous[signal]);
}

void restore(int signal) { sigaction(signal, &guarded.previous[signal], nullptr); }

// A signal that the program does not handle ends it, or is ignored, as always.
void intercept_host_signals() {
  for (const int signal : kHostSignals) {
    if (signal != SIGINT && !guarded.defers) continue;
    struct sigaction present {};
    sigaction(signal, nullptr, &present);
    if (present.sa_sigaction == on_host_signal) continue;
    guarded.intercepts[signal] = present.sa_handler != SIG_DFL && present.sa_handler != SIG_IGN;
    if (guarded.intercepts[signal]) handle(signal, on_host_signal);
  }
}

void release_host_signals() {
  for (const int signal : kHostSignals) {
    if (std::exchange(guarded.intercepts[signal], false)) restore(signal);
  }
}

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

void set_deferred_handlers(DeferredHandlers handlers) { deferred_handlers = handlers; }

bool has_deferred_handlers() { return deferred_handlers != nullptr; }

SignalGuard::SignalGuard(std::optional<double> timeout_s, double used_s) : timeout_s_(timeout_s) {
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
  guarded.defers = guarded.on_main_thread && has_deferred_handlers();
  guarded.handlers_due = guarded.paused = false;
  guarded.deadline_ns =
      timeout_s
          ? now_ns() + static_cast<std::int64_t>(std::clamp(*timeout_s - used_s, 0.0, 1e9) * 1e9)
          : 0;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_flags = 0, .ss_size = signal_stack.size()};
  sigaltstack(&stack, &guarded.previous_stack);
  for (const int signal : kCrashSignals) handle(signal, on_crash);

  handle(timer_signal(), on_timer);
  if (timeout_s) start_timer_at(guarded.deadline_ns);
  intercept_host_signals();
}

SignalGuard::~SignalGuard() {
  release_host_signals();
  if (std::exchange(guarded.has_timer, false)) timer_delete(guarded.timer);
  restore(timer_signal());
  for (const int signal : kCrashSignals) restore(signal);
  sigaltstack(&guarded.previous_stack, nullptr);
}

bool SignalGuard::triggered() const { return guarded.signal != 0; }

bool SignalGuard::run_due_handlers() const {
  while (guarded.handlers_due) {
    start_timer_at(guarded.deadline_ns);
    guarded.handlers_due = false;
    is_in_deferred_handler = true;
    const bool stops = deferred_handlers.load()();
    is_in_deferred_handler = false;
    intercept_host_signals();  // a handler may have installed another
    if (stops) guarded.signal = SIGINT;
  }
  return guarded.paused;
}

bool SignalGuard::is_in_handler() { return is_in_deferred_handler; }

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
