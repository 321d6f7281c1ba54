// The rules on a result that shares bytes with a source.
#include <fmt/core.h>

#include <utility>
#include <vector>

#include "sim/runtime/calls/vector/stream.h"

namespace ascsim::vector {
namespace {

// What the result has put in one block of UB so far.
struct BlockWrites {
  std::uint32_t earlier = 0;  // a bit for each byte that earlier repeats wrote
  std::uint32_t now = 0;      // and this repeat
  int piece = 0;              // where the block lies within this repeat
};

// Calls visit(block of UB, piece of the repeat, a bit for each active byte).
template <class Visit>
void for_each_block(const Stream& stream, std::int64_t repeat, Visit&& visit) {
  const ByteMask active = stream.active_bytes(repeat);
  for (int piece = 0; piece * kBlockBytes < stream.repeat_bytes(); ++piece) {
    const auto bytes = static_cast<std::uint32_t>(active.words[piece / 2] >> 32 * (piece % 2));
    const std::int64_t address = stream.address(repeat, piece * 8 * kBlockBytes / stream.bits());
    if (bytes != 0) visit(address / kBlockBytes, piece, bytes << address % kBlockBytes);
  }
}

void report_overlap(const Operation& op, const Stream& result, const Stream& source,
                    std::int64_t repeat, std::int64_t block, bool across_repeats) {
  op.report(FindingKind::operand_overlap, [&] {
    const std::string bytes = op.core.describe({block * kBlockBytes, (block + 1) * kBlockBytes});
    return across_repeats
               ? fmt::format(
                     "{}: repeat {} reads {} as {} after an earlier repeat wrote them as "
                     "{}; use a separate destination",
                     op.call, repeat, bytes, source.role(), result.role())
               : fmt::format(
                     "{}: {} and {} overlap in {} without being the same; within a "
                     "repeat they must coincide exactly or not at all",
                     op.call, result.role(), source.role(), bytes);
  });
}

}  // namespace

void check_overlap(const Operation& op, const Stream& result, const Stream& source) {
  const Range shared = result.hull() & source.hull();
  if (shared.empty() || !op.core.checks()) return;
  if (source.is_scalar()) {
    return check_apart(op, result.role(), result.hull(), source.role(), source.hull());
  }
  // Only lanes of one size can coincide, so the rule within a repeat binds no other calls.
  const bool alike = result.bits() == source.bits() && &result.repeats() == &source.repeats();
  const std::int64_t first = shared.begin / kBlockBytes;
  thread_local std::vector<BlockWrites> blocks;
  blocks.assign(ceil_div(shared.end, kBlockBytes) - first, {});
  const auto in_shared = [&](auto&& visit) {
    return [&, visit](std::int64_t block, int piece, std::uint32_t bytes) {
      if (block < first || block >= first + std::ssize(blocks)) return;
      visit(blocks[block - first], block, piece, bytes);
    };
  };

  bool found = false;
  for (std::int64_t repeat = 0; repeat < result.repeats().count && !found; ++repeat) {
    for_each_block(result, repeat, in_shared([](BlockWrites& writes, auto, int piece, auto bytes) {
                     writes.now |= bytes;
                     writes.piece = piece;
                   }));
    for_each_block(
        source, repeat, in_shared([&](BlockWrites& writes, auto block, int piece, auto bytes) {
          const bool across_repeats = (writes.earlier & bytes) != 0;
          const bool within = alike && (writes.now & bytes) != 0 && writes.piece != piece;
          if ((across_repeats || within) && !std::exchange(found, true)) {
            report_overlap(op, result, source, repeat, block, across_repeats);
          }
        }));
    for_each_block(result, repeat, in_shared([](BlockWrites& writes, auto...) {
                     writes.earlier |= std::exchange(writes.now, 0);
                   }));
  }
}

void check_apart(const Operation& op, const char* result_role, Range result,
                 const char* source_role, Range source) {
  if (!result.overlaps(source)) return;
  op.report(FindingKind::operand_overlap, [&] {
    return fmt::format("{}: {} and {} share {}, and this call needs them apart", op.call,
                       result_role, source_role, op.core.describe(result & source));
  });
}

void warn(const Operation& op, FindingKind kind, const char* message) {
  if (!op.core.checks()) return;
  op.core.launch().findings.add(kind, op.core.block(), op.site, Site{}, [&](Finding& finding) {
    finding.severity = Severity::warning;
    finding.message = fmt::format("{} {}", op.call, message);
  });
}

}  // namespace ascsim::vector
