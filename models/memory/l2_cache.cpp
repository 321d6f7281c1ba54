#include "models/memory/l2_cache.h"

#include <algorithm>
#include <bit>

#include "sim/isa/footprint.h"

namespace ascsim::models {
namespace {

constexpr int kLineQueueBits = 13;

// Sectors `first` to `last` of a segment.
L2Tags::Sectors sector_run(std::int64_t first, std::int64_t last) {
  return (~L2Tags::Sectors{0} >> (63 - last)) & (~L2Tags::Sectors{0} << first);
}

// How many of the bytes, given as offsets in their segment, lie in `sectors`.
std::int64_t bytes_within(Range bytes, L2Tags::Sectors sectors) {
  if (sectors == 0) return 0;
  const auto holds = [&](std::int64_t offset) {
    return (sectors >> offset / kSectorBytes & 1) != 0;
  };
  return std::popcount(sectors) * kSectorBytes -
         (holds(bytes.begin) ? bytes.begin % kSectorBytes : 0) -
         (holds(bytes.end - 1) ? round_up(bytes.end, kSectorBytes) - bytes.end : 0);
}

}  // namespace

L2Cache::L2Cache(const sc_core::sc_module_name& name, const Parameters& parameters, L2Tags& tags)
    : sc_module(name),
      parameters_(parameters),
      tags_(tags),
      channel_(parameters.l2_bandwidth_gb_s),
      line_queues_(1 << kLineQueueBits) {
  cores.bind(*this);
}

void L2Cache::begin_run() {
  tags_.begin_run();
  channel_.reset();
  std::ranges::fill(line_queues_, LineQueue{});
}

tlm::tlm_sync_enum L2Cache::nb_transport_fw(tlm::tlm_generic_payload& payload,
                                            tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  AccessExtension& access = *payload.get_extension<AccessExtension>();
  access.gm_read_bytes = access.gm_written_bytes = 0;
  gm.access() = access;
  now_ = now();
  const bool write = payload.is_write();
  const auto address = static_cast<std::int64_t>(payload.get_address());
  const std::int64_t index = address / kSegmentBytes;
  const Range bytes{address % kSegmentBytes, address % kSegmentBytes + payload.get_data_length()};
  const std::int64_t first = bytes.begin / kSectorBytes;
  const std::int64_t last = (bytes.end - 1) / kSectorBytes;
  const L2Tags::Sectors sectors = sector_run(first, last);

  const bool bypass = access.hint == CacheHint::bypass;
  L2Tags::Set& set = tags_.set_of(index);
  L2Tags::Segment* segment =
      bypass ? tags_.find(index) : &tags_.use(set, index, access.hint == CacheHint::persistent);
  const L2Tags::Sectors hits = segment == nullptr ? 0 : sectors & segment->valid;
  access.hit_bytes = bytes_within(bytes, hits);

  const Ticks start = wait_for_line(address / kLineBytes, write, access, delay.value());
  Ticks done = channel_.pass((last - first + 1) * kSectorBytes, now_, start);
  if (hits != 0 && segment->filled_at > now_) done = std::max(done, segment->filled_at - now_);
  if (hits != 0) misses_.wait_for_fill(index);
  L2Tags::Sectors fetched = 0;
  if ((!write || access.atomic) && hits != sectors) {
    fetched = sectors & ~hits;
    if (!bypass && (access.scalar || parameters_.l2_fills_lines != 0)) {
      fetched = L2Tags::whole_lines(fetched) & ~segment->valid;
    }
    done = std::max(done, access_gm(false, index, fetched, start));
    if (!bypass) {
      segment->filled_at = now_ + done;
      misses_.fills(index);
    }
  }
  if (!bypass) {
    set.make_valid(*segment, sectors | fetched);
    if (write) segment->dirty |= sectors;
    done = std::max(done, make_room(set, start));
  } else if (write) {
    done = std::max(done, access_gm(true, index, sectors, start));
  }
  access.gm_read_bytes = gm.access().gm_read_bytes;
  access.gm_written_bytes = gm.access().gm_written_bytes;
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  const Ticks latency =
      ticks_of(write ? parameters_.l2_write_latency_ns : parameters_.l2_read_latency_ns);
  if (misses_.must_wait()) {
    respond_later(payload, now_ + done, latency);
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }
  delay = sc_core::sc_time::from_value(done + latency);
  return tlm::TLM_COMPLETED;
}

void L2Cache::respond_later(tlm::tlm_generic_payload& payload, Ticks earliest, Ticks latency) {
  misses_.then([this, &payload, earliest, latency](Ticks arrived) {
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    auto delay = sc_core::sc_time::from_value(std::max(earliest, arrived) + latency - now());
    cores[payload.get_extension<AccessExtension>()->core]->nb_transport_bw(payload, phase, delay);
  });
}

void L2Cache::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
}

// An announced address lets the host fetch its tags into its own cache.
unsigned L2Cache::transport_dbg(tlm::tlm_generic_payload& payload) {
  const auto address = static_cast<std::int64_t>(payload.get_address());
  tags_.prefetch(address / kSegmentBytes);
  __builtin_prefetch(&queue_of(address / kLineBytes));
  return 0;
}

void L2Cache::write_back_all() {
  gm.access() = {};
  tags_.clean([&](std::int64_t index, L2Tags::Sectors dirty) { access_gm(true, index, dirty, 0); });
  if (misses_.must_wait()) misses_.then([](Ticks /*arrived*/) {});
}

L2Cache::LineQueue& L2Cache::queue_of(std::int64_t line) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return line_queues_[line * kGoldenRatio >> (64 - kLineQueueBits)];
}

// How long after the last request for a line this one can be served. Only a core's own reads of
// whole blocks follow one another without a pause.
double L2Cache::turn_ns(bool write, const AccessExtension& access, bool same_core) const {
  if (same_core) {
    return write                ? parameters_.l2_line_write_ns.value
           : access.short_burst ? parameters_.l2_short_read_ns.value
                                : 0;
  }
  if (access.hint == CacheHint::bypass) return parameters_.gm_shared_line_ns;
  return write ? parameters_.l2_line_write_ns : parameters_.l2_shared_line_ns;
}

// Requests for one line are served one at a time. A transaction's first line stands for all of its
// lines, which queue side by side.
Ticks L2Cache::wait_for_line(std::int64_t line, bool write, const AccessExtension& access,
                             Ticks delay) {
  LineQueue& queue = queue_of(line);
  Ticks served = now_;
  if (queue.line == line) {
    const double turn = turn_ns(write, access, queue.core == access.core);
    served = std::max(served, queue.served + ticks_of(turn));
  }
  queue = {line, access.core, served};
  return std::max(delay, served - now_);
}

Ticks L2Cache::access_gm(bool write, std::int64_t segment, L2Tags::Sectors sectors, Ticks delay) {
  Ticks done = delay;
  while (sectors != 0) {
    const int first = std::countr_zero(sectors);
    const int count = std::countr_one(sectors >> first);
    sectors &= ~sector_run(first, first + count - 1);
    const std::int64_t address = segment * kSegmentBytes + first * kSectorBytes;
    if (const std::optional<Ticks> known = gm.send(write, address, count * kSectorBytes, delay)) {
      done = std::max(done, *known);
    } else {
      gm.on_response([this, miss = misses_.wait_for_gm()](Ticks response_delay) {
        misses_.arrive(*miss, now() + response_delay);
      });
    }
    (write ? gm.access().gm_written_bytes : gm.access().gm_read_bytes) += count * kSectorBytes;
  }
  return done;
}

// A dirty victim is written back before its lines are reused.
Ticks L2Cache::make_room(L2Tags::Set& set, Ticks delay) {
  Ticks done = delay;
  while (const std::optional<L2Tags::Segment> victim = tags_.evict(set)) {
    done = std::max(done, access_gm(true, victim->index, victim->dirty, delay));
  }
  return done;
}

}  // namespace ascsim::models
