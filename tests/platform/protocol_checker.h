// Sits between an initiator and a target, and checks the initiator against the rules of the
// TLM-2.0 base protocol (IEEE 1666-2011, clauses 14 and 15.2).
#pragma once

#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <systemc>
#include <vector>

namespace ascsim::test {

class ProtocolChecker : public sc_core::sc_module {
 public:
  tlm_utils::passthrough_target_socket<ProtocolChecker> in{"in"};
  tlm_utils::simple_initiator_socket<ProtocolChecker> out{"out"};

  std::set<std::string> violations;
  int transactions = 0;
  std::size_t most_open = 0;

  explicit ProtocolChecker(const sc_core::sc_module_name& name) : sc_module(name) {
    in.register_b_transport(this, &ProtocolChecker::blocking);
    in.register_nb_transport_fw(this, &ProtocolChecker::forward);
    in.register_transport_dbg(this, &ProtocolChecker::debug);
    in.register_get_direct_mem_ptr(this, &ProtocolChecker::direct);
    out.register_nb_transport_bw(this, &ProtocolChecker::backward);
  }

  std::size_t open() const { return open_.size(); }

 private:
  using Payload = tlm::tlm_generic_payload;
  using Time = sc_core::sc_time;

  struct Open {
    tlm::tlm_phase phase;
    Time since;  // with the timing annotation
    std::uint64_t address;
    std::vector<unsigned char> written;
  };

  void require(bool holds, const char* rule) {
    if (!holds) violations.insert(rule);
  }
  static Time after(const Time& delay) { return sc_core::sc_time_stamp() + delay; }
  static std::vector<unsigned char> written_by(const Payload& payload) {
    const unsigned char* const data = payload.get_data_ptr();
    return {data, data + (payload.is_write() ? payload.get_data_length() : 0)};
  }

  void begin(Payload& payload, const Time& delay) {
    require(!open_.contains(&payload), "a payload is sent again before its transaction has ended");
    require(payload.get_data_ptr() != nullptr && payload.get_data_length() > 0, "no data");
    require(payload.get_streaming_width() >= payload.get_data_length(), "streaming width");
    require(payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_length() > 0,
            "byte enables");
    require(!payload.is_dmi_allowed(), "the DMI hint starts as true");
    require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE, "initial status");
    open_[&payload] = {tlm::BEGIN_REQ, after(delay), payload.get_address(), written_by(payload)};
    ++transactions;
    most_open = std::max(most_open, open_.size());
  }

  void end(Payload& payload) {
    require(payload.get_address() == open_[&payload].address, "the address changed on the way");
    require(written_by(payload) == open_[&payload].written, "the written bytes changed on the way");
    open_.erase(&payload);
  }

  void move_to(Payload& payload, const tlm::tlm_phase& phase, const Time& delay) {
    Open& state = open_[&payload];
    require(after(delay) >= state.since, "a phase comes before the one that it follows");
    if (&payload == requesting_) {
      requesting_ = nullptr;
      request_ended_ = after(delay);
    }
    state.phase = phase;
    state.since = after(delay);
    if (phase == tlm::END_RESP) end(payload);
  }

  void blocking(Payload& payload, Time& delay) {
    require(sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_THREAD_PROC_,
            "b_transport is called from a method");
    begin(payload, delay);
    out->b_transport(payload, delay);
    end(payload);
  }

  tlm::tlm_sync_enum forward(Payload& payload, tlm::tlm_phase& phase, Time& delay) {
    require(payload.has_mm() && payload.get_ref_count() > 0, "no memory manager, or no reference");
    require(!in_backward_call_, "nb_transport_fw is called from within nb_transport_bw");
    if (phase != tlm::BEGIN_REQ) {
      require(phase == tlm::END_RESP, "the initiator sends a phase of the target");
      require(open_[&payload].phase == tlm::BEGIN_RESP, "END_RESP comes without BEGIN_RESP");
      move_to(payload, phase, delay);
      return out->nb_transport_fw(payload, phase, delay);
    }
    require(requesting_ == nullptr && after(delay) >= request_ended_, "request exclusion");
    begin(payload, delay);
    requesting_ = &payload;
    const tlm::tlm_sync_enum status = out->nb_transport_fw(payload, phase, delay);
    if (status == tlm::TLM_UPDATED) move_to(payload, phase, delay);
    if (status == tlm::TLM_COMPLETED) move_to(payload, tlm::END_RESP, delay);
    return status;
  }

  tlm::tlm_sync_enum backward(Payload& payload, tlm::tlm_phase& phase, Time& delay) {
    require(payload.get_ref_count() > 0, "a payload is released before its transaction has ended");
    move_to(payload, phase, delay);
    in_backward_call_ = true;
    const tlm::tlm_sync_enum status = in->nb_transport_bw(payload, phase, delay);
    in_backward_call_ = false;
    if (status == tlm::TLM_ACCEPTED) return status;
    require(open_[&payload].phase == tlm::BEGIN_RESP, "END_REQ is not simply accepted");
    move_to(payload, tlm::END_RESP, delay);
    return status;
  }

  unsigned debug(Payload& payload) { return out->transport_dbg(payload); }
  bool direct(Payload& payload, tlm::tlm_dmi& region) {
    return out->get_direct_mem_ptr(payload, region);
  }

  std::map<Payload*, Open> open_;
  Payload* requesting_ = nullptr;
  Time request_ended_;
  bool in_backward_call_ = false;
};

}  // namespace ascsim::test
