#include "models/core/request_window.h"

#include <span>

#include "models/memory/memory_sizes.h"
#include "sim/isa/arch.h"
#include "sim/isa/footprint.h"

namespace ascsim::models {

std::int64_t RequestWindow::send(const MemoryRequest& request, double cycle, const CopyPath& path) {
  const MemoryReply reply = memory_->send(request, cycle);
  const double link_start =
      memory_->take_link(cycle, static_cast<double>(request.bytes) * path.link_cycles_per_byte);
  const Transaction transaction{request.address, request.bytes, request.write, cycle,
                                link_start,      path,          reply};
  sent_ = cycle;
  const std::int64_t lines =
      (request.address + request.bytes - 1) / kLineBytes - request.address / kLineBytes + 1;
  lines_sent_ += lines;
  if (reply.latency && unsettled_.empty()) {
    settle(transaction, *reply.latency);
    next_slot_ = settled_slot_;
  } else {
    unsettled_.push_back(transaction);
    next_slot_ = lines_sent_ % slot_free_.size();
  }
  return reply.hit_bytes;
}

std::optional<double> RequestWindow::last_sent() {
  if (unsettled_.empty()) return sent_;
  if (!settle_until(lines_sent_)) return std::nullopt;
  if (unsettled_.empty()) return sent_;
  return std::max(sent_, slot_free_[(lines_sent_ - 1) % slot_free_.size()]);
}

std::optional<double> RequestWindow::end_of_last() {
  if (unsettled_.empty()) return port_free_;
  unsettled_.back().end_is_wanted = true;
  return std::nullopt;
}

std::optional<double> RequestWindow::take_end() {
  settle_until(lines_sent_);
  if (ends_.empty()) return std::nullopt;
  const double end = ends_.front();
  ends_.pop_front();
  return end;
}

[[gnu::noinline]] bool RequestWindow::settle_until(std::uint64_t lines) {
  for (; !unsettled_.empty(); unsettled_.pop_front()) {
    const Transaction& oldest = unsettled_.front();
    const std::optional<double> latency =
        oldest.reply.latency ? oldest.reply.latency : memory_->latency_of(oldest.reply.ticket);
    if (!latency) break;
    settle(oldest, *latency);
    if (oldest.end_is_wanted) ends_.push_back(port_free_);
  }
  return lines <= lines_settled_ + slot_free_.size();
}

void RequestWindow::settle(const Transaction& transaction, double latency) {
  const CopyPath& path = transaction.path;
  latency = std::max(0.0, latency + path.added_latency);
  double sent = transaction.sent;
  // Both directions share the core's link to L2. Writes go first, so only reads wait for the other.
  double link_free = transaction.write ? std::max(link_free_, sent) : transaction.link_start;
  double port_free = port_free_;
  // This loop runs for every line that a launch copies, so its state is held in local variables.
  const std::span<double> slots = slot_free_;
  std::size_t slot = settled_slot_;
  const auto pass_lines = [&, least_latency = path.least_latency](std::int64_t count,
                                                                  std::int64_t bytes) {
    const double port_cycles = round_up(bytes, kBlockBytes) * path.cycles_per_byte;
    const double link_cycles = static_cast<double>(bytes) * path.link_cycles_per_byte;
    lines_settled_ += count;
    for (; count > 0; --count) {
      sent = std::max(sent, slots[slot]);
      link_free += link_cycles;
      port_free = std::max(port_free, sent + latency) + port_cycles;
      slots[slot] = port_free = std::max(port_free, link_free + least_latency);
      if (++slot == slots.size()) slot = 0;
    }
  };
  const std::int64_t head = std::min(transaction.bytes, -transaction.address & (kLineBytes - 1));
  const std::int64_t rest = transaction.bytes - head;
  if (head > 0) pass_lines(1, head);
  if (rest >= kLineBytes) pass_lines(rest / kLineBytes, kLineBytes);
  if (rest % kLineBytes > 0) pass_lines(1, rest % kLineBytes);
  link_free_ = link_free;
  port_free_ = port_free;
  settled_slot_ = slot;
  sent_ = std::max(sent_, sent);
}

}  // namespace ascsim::models
