#include "sim/exec/init_tracking.h"

#include <fmt/core.h>

#include "sim/exec/flow.h"

namespace ascsim {
namespace {

// "this Add reads", or "this pointer access reads".
std::string with_this(std::string_view text) {
  return fmt::format("this {}", text.substr(text.starts_with("a ") ? 2 : 0));
}

}  // namespace

void PendingResults::commit(const CallContext& op) {
  for (const auto& [buffer, footprint] : results_) {
    if (buffer != nullptr) {
      footprint.for_each_range([buffer = buffer](Range range) {
        buffer->unwritten.erase(shifted(range, -buffer->address));
      });
      continue;
    }
    const Range hull = footprint.hull();
    const Space space = space_of(hull.begin);
    const std::int64_t base = first_address_of(space);
    WrittenBits& written = op.core.state.memory(space).written();
    if (footprint.dense()) {
      written.assign(shifted(hull, -base), true);
    } else if (!written.all(shifted(hull, -base))) {  // the many ranges are mostly written already
      footprint.for_each_range([&](Range range) { written.assign(shifted(range, -base), true); });
    }
  }
  bool reported = false;
  for (const UninitRange& uninit : uninit_) {
    const Range bytes = uninit.bytes;
    if (const Space space = space_of(bytes.begin); space != Space::gm) {
      op.core.state.memory(space).write_uninit(shifted(bytes, -first_address_of(space)),
                                               uninit.origin);
    } else if (GmBuffer& buffer = *op.core.launch().memory.at(bytes.begin); buffer.scratch) {
      buffer.unwritten.insert(shifted(bytes, -buffer.address) & Range{0, buffer.bytes});
    } else if (!std::exchange(reported, true)) {
      report_uninit(
          op, fmt::format("{} stores never-written data in {}", op.call, op.core.describe(bytes)),
          uninit);
    }
  }
  clear();
}

void report_uninit_in(const CallContext& op, Range bytes) {
  std::vector<UninitRange> found;
  Flow(op, found).compute(bytes, {bytes});
  if (found.empty()) return;
  report_uninit(
      op, fmt::format("{} reads never-written data from {}", op.call, op.core.describe(bytes)),
      found.front());
}

void report_uninit(const CallContext& op, const std::string& message, const UninitRange& uninit) {
  const UninitOrigin& origin = uninit.origin;
  if (origin.cause == UninitOrigin::Cause::overrun) {
    const auto overrun = [&] {
      return fmt::format("{} reads {}, past the end of any buffer there, and the excess is used",
                         origin.call, op.core.describe(origin.source));
    };
    return CallContext(op.core, origin.call, origin.site)
        .report(FindingKind::out_of_bounds, overrun, {{op.site, with_this(message)}});
  }
  if (origin.cause == UninitOrigin::Cause::race) {
    const auto race = [&] {
      return fmt::format(
          "{} reads {}, which an earlier store of its vector function may not have written yet, "
          "and those lanes are used",
          origin.call, op.core.describe(origin.source));
    };
    return CallContext(op.core, origin.call, origin.site)
        .report(FindingKind::race, race,
                {{op.site, fmt::format("this {} uses them", op.call)},
                 {Site{},
                  "put Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>() between "
                  "the store and the load"}});
  }
  const std::string note =
      origin.cause == UninitOrigin::Cause::empty_register
          ? fmt::format("this {} reads a register that its vector function has not written",
                        origin.call)
      : origin.source.empty()
          ? fmt::format("this {} left them undefined", origin.call)
          : fmt::format("{} reads {}, which nothing has written", with_this(origin.call),
                        op.core.describe(origin.source));
  const auto text = [&] { return message; };
  if (origin.source == uninit.bytes && origin.call == op.call) {
    op.report(FindingKind::uninitialized, text);
  } else {
    op.report(FindingKind::uninitialized, text, {{origin.site, note}});
  }
}

}  // namespace ascsim
