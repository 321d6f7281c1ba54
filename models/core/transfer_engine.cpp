#include "models/core/transfer_engine.h"

#include <algorithm>
#include <limits>

#include "models/memory/memory_sizes.h"

namespace ascsim::models {

TransferEngine::TransferEngine(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe,
                               const TransferRates& rates)
    : PipeUnit(name, core, pipe),
      rates_(rates),
      link_cycles_per_byte_(parameters_.cycles_of_ns(1 / rates.link_gb_s)),
      hit_cycles_(parameters_.cycles_of_ns(rates.writes ? parameters_.l2_write_latency_ns
                                                        : parameters_.l2_read_latency_ns)) {}

void TransferEngine::on_launch() {
  window_.emplace(*memory[0], rates_.requests);
  progress_ = {};
  assumed_cycles_.clear();
}

std::optional<double> TransferEngine::execute(const QueueEntry& entry, Execution& execution) {
  const auto* copy = std::get_if<Transfer>(&entry.instruction.work);
  return copy != nullptr ? transfer(*copy, rates_.bytes_per_cycle, execution)
                         : PipeUnit::execute(entry, execution);
}

[[gnu::flatten]] std::optional<double> TransferEngine::transfer(const Transfer& copy,
                                                                double bytes_per_cycle,
                                                                Execution& execution,
                                                                double added_latency) {
  const double start = execution.start.moment.time;
  const CopyPath path{1 / bytes_per_cycle, link_cycles_per_byte_, added_latency,
                      std::max(0.0, hit_cycles_ + added_latency)};
  if (!send_bursts(copy, path, start)) return std::nullopt;
  const std::optional<double> last_sent = window_->last_sent();
  if (!last_sent) return std::nullopt;
  const double sent = std::max(*last_sent, start);

  const std::int64_t bytes = std::int64_t{copy.bursts} * copy.burst_bytes;
  Traffic& traffic = core_.launch->timing.traffic;
  (rates_.writes ? traffic.written_bytes : traffic.read_bytes) += bytes;
  if (!rates_.writes) traffic.l2_hit_bytes += execution.l2_hit_bytes = progress_.hit_bytes;
  const double issued = start + (copy.continued ? 0 : rates_.issue_cycles.value);
  // An assumed bandwidth may set all of the time; an assumed issue cost, only its own.
  double assumed_cycles = issued >= sent && rates_.issue_cycles.assumed ? issued - start : 0;
  if (progress_.hit_bytes < bytes && parameters_.gm_bandwidth_gb_s.assumed) {
    assumed_cycles = std::numeric_limits<double>::infinity();
  }
  progress_ = {};
  constexpr std::size_t kAnnouncedAhead = 2;
  if (const auto* later = std::get_if<Transfer>(queued_work(kAnnouncedAhead))) {
    memory->announce(later->gm_address);
  }
  if (const std::optional<double> end = bytes == 0 ? issued : window_->end_of_last()) {
    set_end(execution, *end, assumed_cycles);
  } else {
    execution.awaits_memory = true;
    execution.end = sent;
    assumed_cycles_.push_back(assumed_cycles);
  }
  return std::max(issued, sent);
}

// Each transaction holds the bytes of one burst that lie in one segment.
bool TransferEngine::send_bursts(const Transfer& copy, const CopyPath& path, double start) {
  const std::int64_t bytes = std::int64_t{copy.bursts} * copy.burst_bytes;
  // Bursts that abut in GM and fill their UB blocks move as one, except for the rows of ND2NZ.
  const bool joined = copy.gm_stride == copy.burst_bytes && copy.burst_bytes % kBlockBytes == 0 &&
                      !copy.to_fractals;
  const std::int64_t bursts = bytes == 0 ? 0 : joined ? 1 : copy.bursts;
  const std::int64_t burst_bytes = joined ? bytes : copy.burst_bytes;
  MemoryRequest request{.write = rates_.writes,
                        .hint = copy.hint,
                        .atomic = copy.atomic,
                        .short_burst = burst_bytes < kBlockBytes};
  while (progress_.burst < bursts) {
    const std::optional<double> cycle = window_->next_slot(start);
    if (!cycle || !core_.clock.may_access_memory(*cycle)) return false;
    const std::int64_t burst_address = copy.gm_address + progress_.burst * copy.gm_stride;
    request.address = burst_address + progress_.offset;
    request.bytes =
        std::min(burst_bytes - progress_.offset, kSegmentBytes - request.address % kSegmentBytes);
    request.unaligned = burst_address % kSectorBytes != 0;
    progress_.hit_bytes += window_->send(request, *cycle, path);
    progress_.offset += request.bytes;
    if (progress_.offset == burst_bytes) progress_ = {progress_.burst + 1, 0, progress_.hit_bytes};
  }
  return true;
}

bool TransferEngine::find_end(Execution& execution) {
  const std::optional<double> end = window_->take_end();
  if (!end) return false;
  set_end(execution, std::max(*end, execution.end), assumed_cycles_.front());
  assumed_cycles_.pop_front();
  return true;
}

void TransferEngine::set_end(Execution& execution, double end, double assumed_cycles) const {
  execution.end = end;
  if (assumed_cycles == 0) return;
  const double own = std::max(end - std::max(execution.start.moment.time, done().time), 1.0);
  execution.assumed_share = std::min(1.0, assumed_cycles / own);
}

}  // namespace ascsim::models
