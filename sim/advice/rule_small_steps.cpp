// A loop takes steps so small that the start of each instruction costs more than its work.
#include <fmt/core.h>

#include <span>

#include "sim/advice/loops.h"
#include "sim/advice/rules.h"
#include "sim/advice/uses.h"
#include "sim/isa/address_map.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

constexpr std::size_t kLeastIterations = 4;
constexpr std::size_t kMostUsesOfALine = 4;  // in one iteration

// Iterations that make the same calls, each as the indices of its records without plain C++.
using Iteration = std::vector<std::size_t>;
using EvenLoop = std::vector<Iteration>;

bool is_same_iteration(const Records& records, const Iteration& a, const Iteration& b) {
  return std::ranges::equal(
      a, b, [&](std::size_t x, std::size_t y) { return is_same_step(records[x], records[y]); });
}

// An iteration begins at every `period`th record of the anchor's call.
std::vector<EvenLoop> even_loops(const Records& records, const CallProfile& anchor,
                                 std::size_t period) {
  std::vector<EvenLoop> loops;
  Iteration open;
  std::size_t seen = 0;
  for (std::size_t at = 0; at < records.size(); ++at) {
    const Instruction& record = records[at];
    if (is_any<ScalarWork>(record)) continue;
    const bool is_anchor = is_any<Transfer, VectorOp>(record) && record.site == anchor.site &&
                           record.pipe == anchor.pipe;
    if (is_anchor && seen++ % period == 0 && !open.empty()) {
      if (loops.empty() || !is_same_iteration(records, loops.back().back(), open))
        loops.emplace_back();
      loops.back().push_back(std::exchange(open, {}));
    }
    if (seen > 0) open.push_back(at);
  }
  std::erase_if(loops, [](const EvenLoop& loop) { return loop.size() < kLeastIterations; });
  return loops;
}

bool has_copies(const Records& records, const EvenLoop& loop) {
  return std::ranges::any_of(loop[0],
                             [&](std::size_t at) { return is_any<Transfer>(records[at]); });
}

// How far a copy moves in GM from each iteration to the next, if that is always the same.
std::optional<std::int64_t> gm_step(const Records& records, const EvenLoop& loop,
                                    std::size_t slot) {
  const auto address = [&](std::size_t iteration) {
    return std::get<Transfer>(records[loop[iteration][slot]].work).gm_address;
  };
  for (std::size_t iteration = 2; iteration < loop.size(); ++iteration) {
    if (address(iteration) - address(iteration - 1) != address(1) - address(0)) return std::nullopt;
  }
  return address(1) - address(0);
}

// Makes one copy of `count` neighbours that lie `step` apart, if one call can do that.
bool widen(Transfer& copy, std::int64_t step, std::uint32_t count) {
  if (step == 0) return true;
  if (is_contiguous(copy)) {
    copy.burst_bytes = static_cast<std::uint32_t>(bytes_of(copy));
    copy.bursts = count;
    copy.gm_stride = step;
  } else if (step == copy.burst_bytes) {
    copy.burst_bytes *= count;
  } else if (step == copy.bursts * copy.gm_stride) {
    copy.bursts *= count;
  } else {
    return false;
  }
  return step > 0;
}

// Whether one call could do this instruction's work and go on to do the next iteration's.
bool continues(const VectorOp& op, const VectorOp& next) {
  const auto follows = [&](const VectorOperand& own, const VectorOperand& later) {
    return own.blocks == 0 || own.repeat_stride == 0 ||
           later.address == own.address + op.repeats * own.repeat_stride * kBlockBytes;
  };
  if (op.repeats == 1) return next.result.address > op.result.address;
  return follows(op.result, next.result) && follows(op.sources[0], next.sources[0]) &&
         follows(op.sources[1], next.sources[1]);
}

// Whether the iterations work on different data, and each instruction on all of its iteration's.
bool can_merge(const Records& records, const EvenLoop& loop) {
  const bool copies = has_copies(records, loop);
  bool advances = !copies;
  for (std::size_t slot = 0; slot < loop[0].size(); ++slot) {
    const Instruction& record = records[loop[0][slot]];
    if (const auto* copy = std::get_if<Transfer>(&record.work)) {
      const std::optional<std::int64_t> step = gm_step(records, loop, slot);
      if (Transfer wide = *copy; !step || !widen(wide, *step, 2)) return false;
      advances |= *step != 0;
    } else if (const auto* op = std::get_if<VectorOp>(&record.work)) {
      const auto is_inner_step = [&](std::size_t at) {
        return is_same_step(records[at], record) &&
               std::get<VectorOp>(records[at].work).result.address != op->result.address;
      };
      if (op->opcode == Opcode::merge_sort ||
          std::ranges::count_if(loop[0], is_inner_step) > std::ptrdiff_t{kMostUsesOfALine} ||
          (!copies && !continues(*op, std::get<VectorOp>(records[loop[1][slot]].work)))) {
        return false;
      }
    } else if (const auto* call = std::get_if<ScalarCall>(&record.work)) {
      if (call->job == ScalarCall::Job::store_sum) return false;
    } else if (!is_any<SetFlag, WaitFlag, Barrier, Await>(record) &&
               !(copies && is_any<VectorFunction>(record))) {
      return false;
    }
  }
  return advances;
}

// How many times as large the loop's tiles can be in UB.
std::size_t room_for(const BlockStream& block, const EvenLoop& loop, std::int64_t ub_bytes) {
  const auto touched_by = [&](std::size_t iterations) {
    std::vector<bool> blocks(ub_bytes / kBlockBytes);
    std::vector<std::size_t> records;
    for (const auto& iteration : std::span(loop).first(std::min(iterations, loop.size()))) {
      records.insert(records.end(), iteration.begin(), iteration.end());
    }
    for (const std::size_t at : records) {
      for (const MemoryUse& use : uses_of(block.records[at], *block.kind)) {
        if (use.bytes.empty() || use.bytes.end > ub_bytes) continue;
        std::fill(blocks.begin() + use.bytes.begin / kBlockBytes,
                  blocks.begin() + ceil_div(use.bytes.end, kBlockBytes), true);
      }
    }
    return std::max<std::int64_t>(1, std::ranges::count(blocks, true) * kBlockBytes);
  };
  // A loop that walks through a buffer needs no more room for larger steps.
  const std::int64_t touched = touched_by(kLeastIterations);
  return touched > touched_by(kLeastIterations - 1) ? loop.size() : ub_bytes / touched;
}

// The first iterations take over the work of all, and the others are marked as dropped.
void merge_iterations(Records& records, const EvenLoop& loop, std::size_t factor,
                      std::vector<bool>& dropped, LaunchStreams& owner) {
  const std::size_t count = loop.size();
  const std::size_t end = loop.back().back() + 1;
  const auto rest_from = [&](std::size_t iteration) {
    return std::span(records).first(end).subspan(loop[iteration].front());
  };
  std::size_t kept = ceil_div(count, factor);
  while (kept < count && !leaves_flags_alone(rest_from(kept))) ++kept;
  if (kept == count) return;
  for (std::size_t slot = 0; slot < loop[0].size(); ++slot) {
    const auto* first = std::get_if<Transfer>(&records[loop[0][slot]].work);
    const std::int64_t step = first != nullptr ? gm_step(records, loop, slot).value() : 0;
    for (std::size_t iteration = 0; iteration < kept; ++iteration) {
      const std::size_t from = iteration * count / kept;
      const auto share = static_cast<std::uint32_t>((iteration + 1) * count / kept - from);
      Instruction& record = records[loop[iteration][slot]];
      if (auto* copy = std::get_if<Transfer>(&record.work)) {
        copy->gm_address += static_cast<std::int64_t>(from - iteration) * step;
        widen(*copy, step, share);
      } else {
        scale_size(record, share, owner);
      }
    }
  }
  std::fill_n(dropped.begin() + std::ptrdiff_t(loop[kept].front()), rest_from(kept).size(), true);
}

struct LoopsToMerge {
  std::vector<std::vector<EvenLoop>> by_block;
  std::size_t most_factor = 0;
  bool are_tiles = false;  // each iteration both copies and computes
};

LoopsToMerge loops_to_merge(const Retimer& retimer, const CallProfile& anchor) {
  LoopsToMerge found;
  for (const BlockStream& block : retimer.streams().blocks) {
    std::vector<EvenLoop>& loops = found.by_block.emplace_back();
    for (std::size_t period = 1; loops.empty() && period <= kMostUsesOfALine; ++period) {
      if (!block.kind->is_cube()) loops = even_loops(block.records, anchor, period);
      std::erase_if(loops, [&](const EvenLoop& loop) { return !can_merge(block.records, loop); });
    }
    if (loops.empty()) continue;
    const EvenLoop& longest = *std::ranges::max_element(loops, {}, &EvenLoop::size);
    const std::size_t room = room_for(block, longest, retimer.recording().chip.ub_bytes());
    found.most_factor = std::max(found.most_factor, std::min(room, longest.size()));
    const auto computes = [&](std::size_t at) {
      return is_any<VectorOp, VectorFunction>(block.records[at]);
    };
    found.are_tiles |=
        has_copies(block.records, longest) && std::ranges::any_of(longest[0], computes);
  }
  return found;
}

LaunchStreams with_larger_steps(LaunchStreams streams, const LoopsToMerge& loops,
                                std::size_t factor) {
  for (std::size_t index = 0; index < streams.blocks.size(); ++index) {
    Records& records = streams.blocks[index].records;
    std::vector<bool> dropped(records.size());
    for (const EvenLoop& loop : loops.by_block[index]) {
      merge_iterations(records, loop, factor, dropped, streams);
    }
    records = without_marked(records, dropped);
  }
  return streams;
}

void advise_on_loop_of(Retimer& retimer, const CallProfile& anchor) {
  constexpr std::size_t kMostFactor = 64;
  const LoopsToMerge loops = loops_to_merge(retimer, anchor);
  const std::string cause = fmt::format(
      "{} handles only {} at a time, so starting the instructions and bursts of its loop takes "
      "much of the time.",
      call_and_place(anchor),
      anchor.bytes > 0 ? wording::size_text(anchor.bytes / anchor.count)
                       : wording::counted(ceil_div(anchor.repeats, anchor.count), "repeat"));
  for (std::size_t factor = 2; factor <= std::min(loops.most_factor, kMostFactor); factor *= 2) {
    const double gain_us = retimer.gain_us(with_larger_steps(retimer.streams(), loops, factor));
    // Twice the size saves half of the overhead, and any other size saves less than all of it.
    if (!retimer.matters(2 * gain_us)) return;
    retimer.offer("small-steps", anchor.site, cause,
                  loops.are_tiles
                      ? fmt::format("Make the tiles {} times as large.", factor)
                      : fmt::format("Let each call do the work of {} iterations, with a "
                                    "larger count or with strides.",
                                    factor),
                  gain_us);
  }
}

}  // namespace

void advise_on_small_steps(Retimer& retimer) {
  // The cost of a small step shows on its own pipe, on the scalar pipe, or in a wait.
  const auto copies = retimer.ranked_calls([](const CallProfile& call) {
    return call.bytes > 0 && !call.cube ? call.critical + call.busy : 0;
  });
  const auto computes = retimer.ranked_calls(
      [](const CallProfile& call) { return call.repeats > 0 ? call.critical + call.busy : 0; });
  if (!copies.empty()) advise_on_loop_of(retimer, *copies.front());
  if (!computes.empty()) advise_on_loop_of(retimer, *computes.front());
}

}  // namespace ascsim::advice
