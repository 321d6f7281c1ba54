// Which API call is running, and how it reports what is wrong with its arguments.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "sim/exec/core.h"

namespace ascsim {

class CallContext {
 public:
  CallContext(Core& core, const char* call, Site site) : core(core), call(call), site(site) {}

  Core& core;
  const char* const call;  // never freed
  const Site site;

  Arch arch() const { return core.arch(); }

  // Reports a fault that the kernel can survive, unless checks are off. message() gives the text,
  // and is called only for the first finding of its kind at this line.
  template <class Message>
  void report(FindingKind kind, Message&& message, std::initializer_list<Note> notes = {},
              std::optional<Severity> severity = {}) const {
    if (!core.checks()) return;
    const Site other = notes.size() > 0 ? notes.begin()->site : Site{};
    const auto describe = [&](Finding& finding) {
      finding.message = message();
      finding.notes = notes;
    };
    core.launch().findings.add(kind, core.block(), site, other, describe, severity);
  }
  // Warns of a use that works here, but that the vendor does not promise. The message follows the
  // name of the call.
  void warn(FindingKind kind, const char* message) const {
    report(
        kind, [&] { return call + (" " + std::string(message)); }, {}, Severity::warning);
  }
  // Ends the launch.
  [[noreturn]] void stop(FindingKind kind, std::string message, std::vector<Note> notes = {}) const;

  // Stops with `unsupported` on the other architecture. `what` defaults to the call's name.
  void require(Arch needed, const char* what = nullptr) const {
    if (arch() != needed) stop_for_arch(needed, what);
  }
  // Stops with `invalid-argument` outside [low, high].
  std::int64_t in_range(const char* name, std::int64_t value, std::int64_t low,
                        std::int64_t high) const {
    if (value < low || value > high) stop_for_range(name, value, low, high);
    return value;
  }
  // What the device sees of `value` in a field of `bits` bits; a change is a `field-overflow`.
  template <class Field>
  Field narrow(const char* name, std::int64_t value, const char* advice = "",
               int bits = 8 * sizeof(Field)) const {
    const auto kept = static_cast<Field>(
        bits < 64 && std::is_unsigned_v<Field> ? value & ((std::int64_t{1} << bits) - 1) : value);
    if (static_cast<std::int64_t>(kept) != value) report_overflow(name, value, kept, bits, advice);
    return kept;
  }

  // Notes in the report that this call's instructions are our guess at the vendor's.
  void approximate(const char* name = nullptr) const {
    core.launch().report.approximate_calls.emplace(name != nullptr ? name : call);
  }

 private:
  [[noreturn]] void stop_for_arch(Arch needed, const char* what) const;
  [[noreturn]] void stop_for_range(const char* name, std::int64_t value, std::int64_t low,
                                   std::int64_t high) const;
  void report_overflow(const char* name, std::int64_t value, std::int64_t kept, int bits,
                       const char* advice) const;
};

// Throws std::logic_error, which names the call, unless this thread is running a kernel.
[[noreturn]] void fail_outside_kernel(const char* call, Site site);
// To be called in a handler. Unless the exception in flight is a ForeignCall, it stops the launch.
void handle_exception(const CallContext& operation);
// To be called after that handler. It returns only if the launch has not stopped.
void leave_failed_call(Core& core);

}  // namespace ascsim
