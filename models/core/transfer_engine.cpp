#include "models/core/transfer_engine.h"

#include <algorithm>

namespace ascsim::models {

TransferEngine::TransferEngine(const sc_core::sc_module_name& name, CoreContext& core,
                               PipeSpec spec, const L2Tags& tags)
    : PipeUnit(name, core, spec.pipe),
      tags_(tags),
      writes_(spec.role == PipeRole::gm_store),
      issue_cycles_(writes_ ? parameters_.mte3_issue_cycles : parameters_.mte2_issue_cycles),
      cycles_per_byte_(
          1 / (writes_ ? parameters_.mte3_bytes_per_cycle : parameters_.mte2_bytes_per_cycle)),
      link_cycles_per_byte_(parameters_.cycles_of_ns(1 / parameters_.l2_core_gb_s)),
      hit_cycles_(parameters_.cycles_of_ns(writes_ ? parameters_.l2_write_latency_ns
                                                   : parameters_.l2_read_latency_ns)),
      request_free_((writes_ ? parameters_.mte3_requests : parameters_.mte2_requests).whole()) {
  l2.access.core = core.index;
}

// The time of a copy is known only when it runs. This merely warms the host's cache for that.
void TransferEngine::on_issue(QueueEntry& entry, const lowering::VectorCode& /*code*/) {
  if (const auto* copy = std::get_if<Transfer>(&entry.instruction.work)) {
    tags_.prefetch(copy->gm_address / kSegmentBytes);
  }
}

std::optional<double> TransferEngine::execute(const QueueEntry& entry, Execution& execution) {
  const auto* copy = std::get_if<Transfer>(&entry.instruction.work);
  if (copy == nullptr) return PipeUnit::execute(entry, execution);
  const double start = execution.start.moment.time;
  const std::int64_t bytes = std::int64_t{copy->bursts} * copy->burst_bytes;
  // Bursts that abut in GM and fill their UB blocks move as one.
  const bool joined = copy->gm_stride == copy->burst_bytes && copy->burst_bytes % kBlockBytes == 0;
  const std::int64_t bursts = bytes == 0 ? 0 : joined ? 1 : copy->bursts;
  const std::int64_t burst_bytes = joined ? bytes : copy->burst_bytes;
  l2.access.hint = copy->hint;
  l2.access.atomic = copy->atomic;
  l2.access.short_burst = burst_bytes < kBlockBytes;

  sent_ = std::max(sent_, start);
  while (progress_.burst < bursts) {
    sent_ = std::max(sent_, request_free_[next_request_]);
    if (!core_.clock.may_access_memory(sent_)) return std::nullopt;
    const std::int64_t burst_address = copy->gm_address + progress_.burst * copy->gm_stride;
    const std::int64_t address = burst_address + progress_.offset;
    const std::int64_t piece =
        std::min(burst_bytes - progress_.offset, kSegmentBytes - address % kSegmentBytes);
    l2.access.unaligned = burst_address % kSectorBytes != 0;
    send(address, piece);
    progress_.offset += piece;
    if (progress_.offset == burst_bytes) progress_ = {progress_.burst + 1, 0, progress_.hit_bytes};
  }

  Traffic& traffic = core_.run.traffic;
  (writes_ ? traffic.written_bytes : traffic.read_bytes) += bytes;
  if (!writes_) traffic.l2_hit_bytes += execution.l2_hit_bytes = progress_.hit_bytes;
  const double issued = start + (copy->continued ? 0 : issue_cycles_.value);
  execution.end = bytes == 0 ? issued : port_free_;
  const bool issue_bound = issued >= sent_;
  const bool from_gm = progress_.hit_bytes < bytes;
  if ((issue_bound && issue_cycles_.assumed) ||
      (from_gm && parameters_.gm_bandwidth_gb_s.assumed)) {
    // An assumed bandwidth may set all of the time; an assumed issue cost, only its own.
    const bool all = from_gm && parameters_.gm_bandwidth_gb_s.assumed;
    const double own = std::max(execution.end - std::max(start, done().time), 1.0);
    execution.assumed_share = all ? 1 : std::min(1.0, (issued - start) / own);
  }
  progress_ = {};
  return std::max(issued, sent_);
}

void TransferEngine::send(std::int64_t address, std::int64_t bytes) {
  const Picoseconds delay = core_.clock.delay_to(sent_);
  const double latency = core_.clock.cycles_in(l2.send(writes_, address, bytes, delay) - delay);
  progress_.hit_bytes += l2.access.hit_bytes;
  // Both directions share the core's link to L2. Writes go first, so only reads wait for the other.
  link_free_ = std::max(writes_ ? link_free_ : core_.link_free, sent_);
  core_.link_free =
      std::max(core_.link_free, sent_) + static_cast<double>(bytes) * link_cycles_per_byte_;
  for (const std::int64_t end = address + bytes; address < end;) {
    const std::int64_t request = std::min(end - address, kLineBytes - address % kLineBytes);
    sent_ = std::max(sent_, request_free_[next_request_]);
    port_free_ =
        std::max(port_free_, sent_ + latency) + round_up(request, kBlockBytes) * cycles_per_byte_;
    link_free_ += static_cast<double>(request) * link_cycles_per_byte_;
    port_free_ = std::max(port_free_, link_free_ + hit_cycles_);
    request_free_[next_request_] = port_free_;
    if (++next_request_ == request_free_.size()) next_request_ = 0;
    address += request;
  }
}

}  // namespace ascsim::models
