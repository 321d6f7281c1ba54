// An approximately-timed bus from any number of initiators to one target.
#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <map>
#include <systemc>

// Requests pass one at a time, in the order in which they come. Each initiator has only one request
// open, so busy initiators take turns. The target must use all four phases, as Dram does.
class Bus : public sc_core::sc_module {
 public:
  tlm_utils::multi_passthrough_target_socket<Bus> initiators{"initiators"};
  tlm_utils::simple_initiator_socket<Bus> target{"target"};
  int owner = 0;  // the initiator of the latest request

  explicit Bus(const sc_core::sc_module_name& name) : sc_module(name) {
    initiators.register_nb_transport_fw(this, &Bus::forward);
    initiators.register_transport_dbg(this, &Bus::debug);
    target.register_nb_transport_bw(this, &Bus::backward);
    SC_THREAD(pass_requests);
  }

 private:
  using SC_CURRENT_USER_MODULE = Bus;  // for SC_THREAD before SystemC 3
  using Payload = tlm::tlm_generic_payload;

  tlm::tlm_sync_enum forward(int initiator, Payload& payload, tlm::tlm_phase& phase,
                             sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) return target->nb_transport_fw(payload, phase, delay);
    senders_[&payload] = initiator;
    requests_.notify(payload, delay);
    return tlm::TLM_ACCEPTED;
  }

  void pass_requests() {
    while (true) {
      Payload* const payload = requests_.get_next_transaction();
      if (payload == nullptr) {
        wait(requests_.get_event());
        continue;
      }
      owner = senders_[payload];
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
      target->nb_transport_fw(*payload, phase, delay);
      wait(request_ended_);
    }
  }

  tlm::tlm_sync_enum backward(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    if (phase == tlm::END_REQ) request_ended_.notify(delay);
    return initiators[senders_[&payload]]->nb_transport_bw(payload, phase, delay);
  }

  unsigned debug(int /*initiator*/, Payload& payload) { return target->transport_dbg(payload); }

  tlm_utils::peq_with_get<Payload> requests_{"requests"};
  std::map<Payload*, int> senders_;
  sc_core::sc_event request_ended_;
};
