#include "sim/calls/vector/overlap.h"

#include <fmt/core.h>

#include <vector>

namespace ascsim::vector {
namespace {

// What the result has put in one block of UB so far, as a bit for each byte.
struct BlockWrites {
  std::uint32_t earlier = 0;
  std::uint32_t latest = 0;
  std::int64_t repeat = 0;  // the repeat that wrote `latest`
  int piece = 0;            // which of that repeat's data blocks this is

  std::uint32_t before(std::int64_t now) const {
    return now == repeat ? earlier : earlier | latest;
  }
  void add(std::int64_t now, int as_piece, std::uint32_t bytes) {
    *this = {before(now), now == repeat ? latest | bytes : bytes, now, as_piece};
  }
};

// Calls visit(block of UB, piece of the repeat, a bit for each active byte) within `blocks`.
template <class Visit>
void for_each_block(const Stream& stream, std::int64_t repeat, Range blocks, Visit&& visit) {
  const ByteMask active = stream.active_bytes(repeat);
  const int block_lanes = 8 * kBlockBytes / stream.bits();
  for (int piece = 0; piece * kBlockBytes < stream.repeat_bytes(); ++piece) {
    const auto bytes = static_cast<std::uint32_t>(active.words[piece / 2] >> 32 * (piece % 2));
    const std::int64_t address = stream.address(repeat, piece * block_lanes);
    const std::int64_t block = address / kBlockBytes;
    if (bytes != 0 && blocks.contains({block, block + 1})) {
      visit(block, piece, bytes << (address & (kBlockBytes - 1)));
    }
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
  // Only lanes of equal size can coincide, so the rule for overlap within a repeat applies only to
  // calls with such lanes.
  const bool alike = result.bits() == source.bits() && &result.repeats() == &source.repeats();
  const std::int64_t first = shared.begin / kBlockBytes;
  const std::int64_t end = ceil_div(shared.end, kBlockBytes);
  thread_local std::vector<BlockWrites> kept;
  kept.assign(end - first, {});
  BlockWrites* const blocks = kept.data();

  // If both operands advance in step, it is enough to check the first repeat.
  const std::int64_t repeats = result.in_step_with(source) ? 1 : result.repeats().count;
  for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
    for_each_block(result, repeat, {first, end},
                   [&](std::int64_t block, int piece, std::uint32_t bytes) {
                     blocks[block - first].add(repeat, piece, bytes);
                   });
    std::int64_t faulty = -1;
    bool across_repeats = false;
    for_each_block(
        source, repeat, {first, end}, [&](std::int64_t block, int piece, std::uint32_t bytes) {
          const BlockWrites& writes = blocks[block - first];
          const bool stale = (writes.before(repeat) & bytes) != 0;
          if (!stale && !(alike && (writes.latest & bytes) != 0 && writes.piece != piece)) return;
          faulty = block;
          across_repeats = stale;
        });
    if (faulty >= 0) return report_overlap(op, result, source, repeat, faulty, across_repeats);
  }
}

void check_apart(const Operation& op, const char* result_role, Range result,
                 const char* source_role, Range source, Severity severity) {
  if (!result.overlaps(source)) return;
  const auto message = [&] {
    return fmt::format("{}: {} and {} share {}, and this call needs them apart", op.call,
                       result_role, source_role, op.core.describe(result & source));
  };
  op.report(FindingKind::operand_overlap, message, {}, severity);
}

void expect_apart(const Operation& op, const Stream& result, const char* source_role,
                  Range source) {
  if (!op.core.checks() || !result.hull().overlaps(source)) return;
  result.repeats().for_each_run(8 * kBlockBytes / result.bits(),
                                [&](std::int64_t repeat, int lane, int count) {
                                  check_apart(op, result.role(), result.range(repeat, lane, count),
                                              source_role, source, Severity::warning);
                                });
}

}  // namespace ascsim::vector
