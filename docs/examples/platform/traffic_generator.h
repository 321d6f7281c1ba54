// A second initiator. While it is enabled, it reads a region of memory as fast as it can.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <cstdint>
#include <systemc>
#include <vector>

class TrafficGenerator : public sc_core::sc_module, private tlm::tlm_mm_interface {
 public:
  tlm_utils::simple_initiator_socket<TrafficGenerator> socket{"socket"};
  sc_core::sc_in<bool> enabled{"enabled"};
  std::uint64_t bytes_read = 0;

  TrafficGenerator(const sc_core::sc_module_name& name, std::uint64_t base, std::uint64_t size)
      : sc_module(name), base_(base), size_(size) {
    for (tlm::tlm_generic_payload& payload : payloads_) {
      payload.set_mm(this);
      unused_.push_back(&payload);
    }
    socket.register_nb_transport_bw(this, &TrafficGenerator::backward);
    SC_THREAD(generate);
  }

 private:
  using SC_CURRENT_USER_MODULE = TrafficGenerator;  // for SC_THREAD before SystemC 3

  void generate() {
    for (std::uint64_t offset = 0;; offset = (offset + data_.size()) % size_) {
      while (!enabled) wait(enabled.posedge_event());
      while (unused_.empty()) wait(freed_);
      tlm::tlm_generic_payload& payload = *unused_.back();
      unused_.pop_back();
      payload.acquire();
      payload.set_read();
      payload.set_address(base_ + offset);
      payload.set_data_ptr(data_.data());
      payload.set_data_length(data_.size());
      payload.set_streaming_width(data_.size());
      payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
      socket->nb_transport_fw(payload, phase, delay);
      wait(request_ended_);
    }
  }

  tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                              sc_core::sc_time& delay) {
    if (phase == tlm::END_REQ) {
      request_ended_.notify(delay);
      return tlm::TLM_ACCEPTED;
    }
    bytes_read += payload.get_data_length();
    payload.release();
    return tlm::TLM_COMPLETED;
  }

  void free(tlm::tlm_generic_payload* payload) override {
    unused_.push_back(payload);
    freed_.notify(sc_core::SC_ZERO_TIME);
  }

  std::uint64_t base_;
  std::uint64_t size_;
  std::array<unsigned char, 512> data_{};
  std::array<tlm::tlm_generic_payload, 16> payloads_;
  std::vector<tlm::tlm_generic_payload*> unused_;
  sc_core::sc_event request_ended_;
  sc_core::sc_event freed_;
};
