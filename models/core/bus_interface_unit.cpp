#include "models/core/bus_interface_unit.h"

#include <algorithm>

namespace ascsim::models {

BusInterfaceUnit::BusInterfaceUnit(const sc_core::sc_module_name& name, CoreContext& core,
                                   int position, sc_core::sc_event& answered)
    : sc_module(name), core_(core), answered_(answered) {
  l2.access().core = position;
}

void BusInterfaceUnit::begin_launch() {
  first_ticket_ = tickets_;
  awaited_ = 0;
  latencies_.clear();
  link_free_ = 0;
}

MemoryReply BusInterfaceUnit::send(const MemoryRequest& request, double cycle) {
  AccessExtension& access = l2.access();
  access.hint = request.hint;
  access.atomic = request.atomic;
  access.unaligned = request.unaligned;
  access.short_burst = request.short_burst;
  access.scalar = request.scalar;
  const Ticks delay = core_.clock.delay_to(cycle);
  const std::optional<Ticks> done = l2.send(request.write, request.address, request.bytes, delay);
  Traffic& traffic = core_.launch->timing.traffic;
  traffic.hbm_read_bytes += access.gm_read_bytes;
  traffic.hbm_written_bytes += access.gm_written_bytes;

  MemoryReply reply{.latency = {}, .hit_bytes = access.hit_bytes};
  if (done) {
    reply.latency = core_.clock.cycles_in(*done - delay);
  } else if (request.posted) {
    l2.on_response([](Ticks /*delay*/) {});
  } else {
    reply.ticket = await_response(core_.clock.now() + delay);
  }
  return reply;
}

std::uint64_t BusInterfaceUnit::await_response(Ticks sent) {
  ++awaited_;
  l2.on_response([this, sent, ticket = tickets_](Ticks delay) {
    if (ticket < first_ticket_) return;
    const Ticks done = std::max<Ticks>(simcontext()->time_stamp().value() + delay, sent);
    latencies_[ticket] = core_.clock.cycles_in(done - sent);
    --awaited_;
    answered_.notify(sc_core::SC_ZERO_TIME);
  });
  return tickets_++;
}

std::optional<double> BusInterfaceUnit::latency_of(std::uint64_t ticket) {
  const auto answer = latencies_.extract(ticket);
  return answer ? std::optional(answer.mapped()) : std::nullopt;
}

double BusInterfaceUnit::take_link(double cycle, double cycles) {
  const double start = std::max(link_free_, cycle);
  link_free_ = start + cycles;
  return start;
}

}  // namespace ascsim::models
