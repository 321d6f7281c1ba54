#include "sim/host/operators/guarded_call.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <stdexcept>

namespace ascsim::operators {
namespace {

// Collects what is written to a standard stream. If the system refuses, it collects nothing.
class CapturedStream {
 public:
  explicit CapturedStream(std::FILE* stream) : stream_(stream) {
    flush();
    if (original_ >= 0 && store_ >= 0) dup2(store_, fileno(stream_));
  }
  CapturedStream(const CapturedStream&) = delete;
  CapturedStream& operator=(const CapturedStream&) = delete;
  ~CapturedStream() {
    for (const int descriptor : {original_, store_}) {
      if (descriptor >= 0) close(descriptor);
    }
  }

  std::string release() {
    if (original_ < 0 || store_ < 0) return "";
    flush();
    dup2(original_, fileno(stream_));
    std::string text(std::max<off_t>(lseek(store_, 0, SEEK_END), 0), '\0');
    text.resize(std::max<ssize_t>(pread(store_, text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  void flush() {
    std::cout.flush();
    std::fflush(stream_);
  }

  std::FILE* stream_;
  int original_ = dup(fileno(stream_));
  int store_ = memfd_create("ascsim-log", MFD_CLOEXEC);
};

constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

std::array<struct sigaction, NSIG> earlier_actions;
thread_local sigjmp_buf* crash_target = nullptr;
thread_local std::uintptr_t crash_address = 0;

void on_host_crash(int signal, siginfo_t* info, void* /*context*/) {
  if (crash_target == nullptr) {  // Another thread crashed, so the earlier handler decides.
    sigaction(signal, &earlier_actions[signal], nullptr);
    if (info->si_code <= 0) std::raise(signal);  // A fault comes again by itself.
    return;
  }
  crash_address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  siglongjmp(*crash_target, signal);
}

std::string describe_crash(int signal) {
  if (signal == SIGFPE) return "divided by zero";
  if (signal == SIGABRT) return "aborted";
  if (signal == SIGILL) return "ran into a trap, such as the end of a function without a return";
  if (crash_address < kDeviceOnlyAddress) return "used a null pointer";
  if (crash_address < 2 * kDeviceOnlyAddress) {
    return "read a tensor's data, which is on the device; an input needs ValueDepend for that";
  }
  return "used a wild pointer";
}

std::string describe_result(const std::function<ge::graphStatus()>& function) {
  try {
    const ge::graphStatus status = function();
    if (status == ge::GRAPH_SUCCESS) return "";
    return status == ge::GRAPH_FAILED ? "returned GRAPH_FAILED"
                                      : fmt::format("returned the status {}", status);
  } catch (const std::exception& error) {
    return fmt::format("threw an exception: {}", error.what());
  } catch (...) {
    return "threw an exception";
  }
}

// How the function failed, or nothing. A crash abandons its frames without unwinding them.
std::string failure_of(const std::function<ge::graphStatus()>& function) {
  struct sigaction action {};
  action.sa_sigaction = on_host_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : kCrashSignals) sigaction(signal, &action, &earlier_actions[signal]);
  sigjmp_buf target;
  crash_target = &target;
  const int crash = sigsetjmp(target, 1);
  std::string failure = crash == 0 ? describe_result(function) : describe_crash(crash);
  crash_target = nullptr;
  for (const int signal : kCrashSignals) sigaction(signal, &earlier_actions[signal], nullptr);
  return failure;
}

}  // namespace

void call_guarded(const std::string& name, const std::function<ge::graphStatus()>& function) {
  static std::mutex mutex;  // The streams and the signals' handlers belong to the whole process.
  const std::lock_guard lock(mutex);
  CapturedStream output(stdout);
  CapturedStream errors(stderr);
  const std::string failure = failure_of(function);
  const std::string printed = output.release();
  const std::string logged = errors.release();
  if (failure.empty()) {
    std::fwrite(printed.data(), 1, printed.size(), stdout);
    std::fwrite(logged.data(), 1, logged.size(), stderr);
    std::fflush(stdout);
    return;
  }
  std::string log = printed + logged;
  log.erase(log.find_last_not_of('\n') + 1);
  throw std::invalid_argument(
      fmt::format("{} {}{}{}", name, failure, log.empty() ? "" : ". Its log:\n", log));
}

}  // namespace ascsim::operators
