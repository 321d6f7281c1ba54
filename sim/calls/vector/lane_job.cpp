#include "sim/calls/vector/lane_job.h"

#include <algorithm>

#include "sim/calls/vector/overlap.h"
#include "sim/isa/shuffle.h"

namespace ascsim::vector {
namespace {

constexpr std::int64_t kChunkRepeats = 16;  // all buffers stay in the first-level cache
constexpr std::int64_t kChunkBytes = kChunkRepeats * kVectorBytes;

// ---- Tracking which bytes are initialised.

bool is_written_zero(const Flow& flow, const Stream& source, std::int64_t repeat, int lane) {
  const std::byte* value = source.at(repeat, lane);
  return flow.written(source.range(repeat, lane)) &&
         std::all_of(value, value + source.bits() / 8,
                     [](std::byte b) { return b == std::byte{}; });
}

void flow_lane(Flow& flow, const LaneJob& job, std::int64_t repeat, int lane) {
  const Range to = job.result.range(repeat, lane);
  const std::span<Stream> from = job.sources;
  if (job.dependence == Dependence::chosen) {
    const bool first = (std::to_integer<int>(*from[2].at(repeat, lane)) >> lane % 8 & 1) != 0;
    flow.compute(to, {from[2].range(repeat, lane), from[first ? 0 : 1].range(repeat, lane)});
  } else if (is_written_zero(flow, from[0], repeat, lane)) {
    flow.compute(to, {from[0].range(repeat, lane)});
  } else if (is_written_zero(flow, from[1], repeat, lane)) {
    flow.compute(to, {from[1].range(repeat, lane)});
  } else {
    flow.compute(to, {from[0].range(repeat, lane), from[1].range(repeat, lane)});
  }
}

// For `count` lanes that lie side by side in every stream.
void flow_run(Flow& flow, const LaneJob& job, std::int64_t repeat, int lane, int count) {
  const Stream& result = job.result;
  for (const Stream& source : job.sources) {
    if (flow.can_skip(source.range(repeat, lane, count))) continue;
    if (job.dependence != Dependence::all) {
      for (int i = lane; i < lane + count; ++i) flow_lane(flow, job, repeat, i);
      return;
    }
    const int start = result.bits() == 1 ? round_up(lane, 8) : lane;  // of a whole byte
    if (source.in_ub()) {
      flow.lanes({result.address(repeat, start), result.bits()},
                 {{source.address(repeat, start), source.bits()}}, lane + count - start);
    } else {
      flow.compute(result.range(repeat, lane, count), {source.hull()});
    }
  }
}

void flow_job(Flow& flow, const LaneJob& job) {
  const Repeats& repeats = job.sources.front().repeats();
  for (const Stream& source : job.sources) {
    if (source.is_scalar() && source.hull().empty()) flow.scalar(source.type(), source.at(0, 0));
  }
  int piece = repeats.lanes;
  const auto cut_at_blocks = [&](const Stream& stream) {
    if (!stream.contiguous()) piece = std::min<int>(piece, 8 * kBlockBytes / stream.bits());
  };
  cut_at_blocks(job.result);
  std::ranges::for_each(job.sources, cut_at_blocks);
  repeats.for_each_run(piece, [&](std::int64_t repeat, int lane, int count) {
    flow_run(flow, job, repeat, lane, count);
  });
}

// ---- Values.

// How a result overlaps its sources. This determines the order in which they must be read and
// written.
enum class Overlap : std::uint8_t {
  none,            // or exactly in place
  within_repeats,  // a repeat must read all its sources before it writes
  across_repeats,  // a repeat must also read after the previous repeat has written
};

void compute_values(const LaneJob& job, const Compute& compute, Overlap overlap) {
  const Stream& result = job.result;
  const Repeats& repeats = result.repeats();
  const auto direct = [](const Stream& source) { return source.is_array() && source.bits() > 1; };
  const bool direct_result = result.dense() && result.bits() > 1 && overlap == Overlap::none;
  const bool in_order = overlap == Overlap::across_repeats;
  const bool all_direct = direct_result && std::ranges::all_of(job.sources, direct);
  const std::int64_t step = all_direct ? repeats.count : in_order ? 1 : kChunkRepeats;

  alignas(64) std::byte buffers[4][kChunkBytes];
  alignas(64) std::byte bits[kChunkBytes / 8];
  for (std::int64_t first = 0; first < repeats.count; first += step) {
    const std::int64_t count = std::min(step, repeats.count - first);
    const std::int64_t first_lane = first * repeats.lanes;
    const std::int64_t lanes = std::min(count * repeats.lanes, repeats.span() - first_lane);
    Chunk chunk{buffers[3], {}, static_cast<std::size_t>(lanes), first_lane};
    for (std::size_t i = 0; i < job.sources.size(); ++i) {
      const Stream& source = job.sources[i];
      if (direct(source)) {
        chunk.sources[i] = source.at(first, 0);
        continue;
      }
      chunk.sources[i] = buffers[i];
      if (first > 0 && source.repeat_stride() == 0 && !in_order) continue;  // it is there already
      const bool of_bits = source.bits() == 1;
      if (of_bits && source.is_array()) {
        shuffle::unpack_flags(buffers[i], source.at(first, 0), ceil_div(lanes, 8));
        continue;
      }
      source.load(of_bits ? bits : buffers[i], first, count);
      if (of_bits) shuffle::unpack_flags(buffers[i], bits, ceil_div(lanes, 8));
    }
    if (direct_result) chunk.result = result.data() + first * result.repeat_bytes();
    compute(chunk);
    if (result.bits() == 1 && result.dense()) {
      shuffle::pack_flags(result.at(first, 0), buffers[3], lanes / 8);
    } else if (result.bits() == 1) {
      shuffle::pack_flags(bits, buffers[3], lanes / 8);
      result.store(bits, first, count);
    } else if (!direct_result) {
      result.store(buffers[3], first, count);
    }
  }
}

}  // namespace

void run(Operation& op, const LaneJob& job, const Compute& compute) {
  Stream& result = job.result;
  for (Stream& source : job.sources) source.read_beside(op, result);
  result.write(op);

  Overlap overlap = Overlap::none;
  for (std::size_t i = 0; i < job.sources.size(); ++i) {
    const Stream& source = job.sources[i];
    if (!source.hull().overlaps(result.hull())) continue;
    if (source.coincides_with(result) && result.repeats_are_apart()) continue;
    overlap = std::max(
        overlap, result.in_step_with(source) ? Overlap::within_repeats : Overlap::across_repeats);
    if (static_cast<int>(i) != job.accumulator) check_overlap(op, result, source);
  }
  op.flow([&](Flow& flow) {
    if (result.in_ub() && !job.sources.empty()) flow_job(flow, job);
  });
  compute_values(job, compute, overlap);
}

VectorOp record_of(const LaneJob& job, Opcode opcode, DataType result, DataType source) {
  const Repeats& repeats = job.result.repeats();
  VectorOp record{opcode, source, result, repeats.count_form,
                  static_cast<std::uint32_t>(repeats.count)};
  record.result = job.result.record();
  std::size_t recorded = 0;
  for (const Stream& stream : job.sources) {
    if (stream.in_ub() && stream.bits() > 1 && recorded < record.sources.size()) {
      record.sources[recorded++] = stream.record();
    }
  }
  return record;
}

}  // namespace ascsim::vector
