#include "sim/exec/call_context.h"

#include <fmt/core.h>

#include <stdexcept>

namespace ascsim {

void fail_outside_kernel(const char* call, Site site) {
  throw std::logic_error(
      fmt::format("{}:{}: {} is called outside a kernel launch", site.file, site.line, call));
}

void handle_exception(const CallContext& operation) {
  try {
    throw;
  } catch (const ForeignCall&) {
    Core& core = operation.core;
    core.pending_results.clear();
    core.launch().foreign_calls.note_skipped(operation.call, operation.site, core.block());
  } catch (Fault& fault) {
    operation.core.stop(std::move(fault.finding));
  } catch (const std::exception& error) {
    operation.core.stop({FindingKind::crash, operation.site,
                         fmt::format("{} failed: {}", operation.call, error.what())});
  }
}

void leave_failed_call(Core& core) {
  if (core.launch().stopped) core.abandon();
  core.leave(nullptr, /*may_yield=*/false);
}

void CallContext::stop(FindingKind kind, std::string message, std::vector<Note> notes) const {
  throw Fault{{kind, site, std::move(message), std::move(notes)}};
}

void CallContext::stop_for_arch(Arch needed, const char* what) const {
  stop(FindingKind::unsupported,
       fmt::format("{} exists on {} only, not on {}", what != nullptr ? what : call,
                   name_of(needed), name_of(arch())));
}

void CallContext::stop_for_range(const char* name, std::int64_t value, std::int64_t low,
                                 std::int64_t high) const {
  stop(FindingKind::invalid_argument,
       fmt::format("{}: {} is {}, and must lie in {}..{}", call, name, value, low, high));
}

void CallContext::report_overflow(const char* name, std::int64_t value, std::int64_t kept, int bits,
                                  const char* advice) const {
  report(FindingKind::field_overflow, [&] {
    return fmt::format("{}: {} {} does not fit {} bits and becomes {}{}{}", call, name, value, bits,
                       kept, *advice != '\0' ? "; " : "", advice);
  });
}

}  // namespace ascsim
