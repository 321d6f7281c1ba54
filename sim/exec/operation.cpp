// An operation's findings, and the written bit of its results.
#include "sim/exec/operation.h"

#include <fmt/core.h>

#include <stdexcept>

#include "sim/watch/watch.h"

namespace ascsim {
namespace {

// "this Add reads", or "this pointer access reads".
std::string with_this(std::string_view text) {
  return fmt::format("this {}", text.substr(text.starts_with("a ") ? 2 : 0));
}

}  // namespace

void fail_outside_kernel(const char* call, Site site) {
  throw std::logic_error(
      fmt::format("{}:{}: {} is called outside a kernel launch", site.file, site.line, call));
}

void stop_for_exception(const Operation& operation) {
  try {
    throw;
  } catch (Fault& fault) {
    operation.core.stop(std::move(fault.finding));
  } catch (const std::exception& error) {
    operation.core.stop({FindingKind::crash, operation.site,
                         fmt::format("{} failed: {}", operation.call, error.what())});
  }
}

void Operation::stop(FindingKind kind, std::string message, std::vector<Note> notes) const {
  throw Fault{{kind, site, std::move(message), std::move(notes)}};
}

void Operation::stop_for_arch(Arch needed, const char* what) const {
  stop(FindingKind::unsupported,
       fmt::format("{} exists on {} only, not on {}", what != nullptr ? what : call,
                   name_of(needed), name_of(arch())));
}

void Operation::stop_for_range(const char* name, std::int64_t value, std::int64_t low,
                               std::int64_t high) const {
  stop(FindingKind::invalid_argument,
       fmt::format("{}: {} is {}, and must lie in {}..{}", call, name, value, low, high));
}

void Operation::report_overflow(const char* name, std::int64_t value, std::int64_t kept, int bits,
                                const char* advice) const {
  report(FindingKind::field_overflow, [&] {
    return fmt::format("{}: {} {} does not fit {} bits and becomes {}{}{}", call, name, value, bits,
                       kept, *advice != '\0' ? "; " : "", advice);
  });
}

void Operation::show_to_watch(const char* role, DataType type, const Footprint& footprint,
                              AccessMode mode) {
  Watch& watch = *core.launch().watch;
  if (!std::exchange(watched_, true)) watch.begin_call(core.index());
  if (mode != AccessMode::write) watch.add_operand(core, {role, type, false, footprint});
  if (mode != AccessMode::read) watch.add_operand(core, {role, type, true, footprint});
  has_results_ |= mode != AccessMode::read;
}

void Operation::mark_results() {
  if (watched_) core.launch().watch->commit(core, call, site);
  Pending& pending = this->pending();
  for (const auto& [buffer, footprint] : pending.results) {
    // A sparse footprint has many ranges, and they are mostly written already.
    if (buffer == nullptr && !footprint.dense() && core.ub().written().all(footprint.hull()))
      continue;
    footprint.for_each_range([&, buffer = buffer](Range range) {
      if (buffer == nullptr) return core.ub().written().assign(range, true);
      buffer->unwritten.erase({range.begin - buffer->address, range.end - buffer->address});
    });
  }
  bool reported = false;
  for (const Flow::Garbage& garbage : pending.garbage) {
    const Range bytes = garbage.bytes;
    if (bytes.begin < kFirstGmAddress) {
      core.ub().write_garbage(bytes, garbage.origin);
    } else if (GmBuffer& buffer = *core.launch().memory.at(bytes.begin); buffer.scratch) {
      buffer.unwritten.insert(Range{bytes.begin - buffer.address, bytes.end - buffer.address} &
                              Range{0, buffer.bytes});
    } else if (!std::exchange(reported, true)) {
      report_garbage(fmt::format("{} stores never-written data in {}", call, core.describe(bytes)),
                     garbage);
    }
  }
  pending.results.clear();
  pending.garbage.clear();
  has_results_ = reads_garbage_ = false;
}

void Operation::report_garbage_in(Range bytes) {
  std::vector<Flow::Garbage> found;
  Flow(core, call, site, found).compute(bytes, {bytes});
  if (found.empty()) return;
  report_garbage(fmt::format("{} reads never-written data from {}", call, core.describe(bytes)),
                 found.front());
}

void Operation::report_garbage(const std::string& message, const Flow::Garbage& garbage) const {
  const GarbageOrigin& origin = garbage.origin;
  if (origin.cause == GarbageOrigin::Cause::overrun) {
    const auto overrun = [&] {
      return fmt::format("{} reads {}, past the end of any buffer there, and the excess is used",
                         origin.call, core.describe(origin.source));
    };
    return Operation(core, origin.call, origin.site)
        .report(FindingKind::out_of_bounds, overrun, {{site, with_this(message)}});
  }
  const std::string note =
      origin.cause == GarbageOrigin::Cause::empty_register
          ? fmt::format("this {} reads a register that its vector function has not written",
                        origin.call)
      : origin.source.empty() ? fmt::format("this {} left them undefined", origin.call)
                              : fmt::format("{} reads {}, which nothing has written",
                                            with_this(origin.call), core.describe(origin.source));
  const auto text = [&] { return message; };
  if (origin.source == garbage.bytes && origin.call == call) {
    report(FindingKind::uninitialized, text);
  } else {
    report(FindingKind::uninitialized, text, {{origin.site, note}});
  }
}

}  // namespace ascsim
