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

  if (core_.probe) core_.probe->send(request, access, cycle);

  MemoryReply reply{.latency = {}, .hit_bytes = access.hit_bytes};
  if (done) {
    reply.latency = core_.clock.cycles_in(*done - delay);
    if (core_.probe) core_.probe->receive(request.bytes, cycle + *reply.latency);
  } else {
    reply.ticket = await_response(request, core_.clock.now() + delay);
  }
  return reply;
}

[[gnu::noinline]] std::uint64_t BusInterfaceUnit::await_response(const MemoryRequest& request,
                                                                 Ticks sent) {
  awaited_ += request.posted ? 0 : 1;
  l2.on_response([this, request, sent, ticket = tickets_](Ticks delay) {
    const Ticks now = simcontext()->time_stamp().value();
    const Ticks done = std::max(now + delay, sent);
    if (core_.probe) {
      core_.probe->receive(request.bytes, core_.clock.cycles_in(done));
      core_.probe->on_clock(core_.clock.cycles_in(now));
    }
    if (request.posted || ticket < first_ticket_) return;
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
