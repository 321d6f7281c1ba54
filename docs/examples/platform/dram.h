// A small approximately-timed DRAM, with open rows and refresh. Its numbers are made up.
#pragma once

#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <systemc>
#include <vector>

// It ends a request when the data channel has moved its bytes, and responds some time later.
class Dram : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Dram> socket{"socket"};
  std::vector<unsigned char> bytes;
  bool refreshing = false;
  int refreshes = 0;

  Dram(const sc_core::sc_module_name& name, std::size_t size) : sc_module(name), bytes(size) {
    socket.register_nb_transport_fw(this, &Dram::forward);
    socket.register_transport_dbg(this, &Dram::debug);
    SC_THREAD(serve);
    SC_THREAD(respond);
    SC_THREAD(refresh);
  }

 private:
  using SC_CURRENT_USER_MODULE = Dram;  // for SC_THREAD before SystemC 3
  using Payload = tlm::tlm_generic_payload;

  static constexpr double kBytesPerNs = 100;
  static constexpr double kOpenRowNs = 40;
  static constexpr double kOtherRowNs = 70;
  static constexpr double kRefreshEveryNs = 3900;
  static constexpr double kRefreshNs = 260;
  static constexpr std::uint64_t kRowBytes = 2048;

  tlm::tlm_sync_enum forward(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) {
      response_ended_.notify(delay);
      return tlm::TLM_COMPLETED;
    }
    requests_.notify(payload, delay);
    return tlm::TLM_ACCEPTED;
  }

  // The NPU sends its host copies this way, in no simulated time.
  unsigned debug(Payload& payload) { return move_bytes(payload) ? payload.get_data_length() : 0; }

  bool move_bytes(Payload& payload) {
    const std::size_t length = payload.get_data_length();
    if (payload.get_address() + length > bytes.size()) return false;
    unsigned char* const own = &bytes[payload.get_address()];
    if (payload.is_write()) std::memcpy(own, payload.get_data_ptr(), length);
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), own, length);
    return true;
  }

  Payload& next(tlm_utils::peq_with_get<Payload>& queue) {
    while (true) {
      if (Payload* const payload = queue.get_next_transaction()) return *payload;
      wait(queue.get_event());
    }
  }

  tlm::tlm_sync_enum send(Payload& payload, tlm::tlm_phase phase) {
    sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
    return socket->nb_transport_bw(payload, phase, delay);
  }

  void serve() {
    while (true) {
      Payload& payload = next(requests_);
      while (refreshing) wait(refresh_ended_);
      wait(payload.get_data_length() / kBytesPerNs, sc_core::SC_NS);
      payload.set_response_status(move_bytes(payload) ? tlm::TLM_OK_RESPONSE
                                                      : tlm::TLM_ADDRESS_ERROR_RESPONSE);
      send(payload, tlm::END_REQ);
      const std::uint64_t row = payload.get_address() / kRowBytes;
      std::uint64_t& open_row = open_rows_[row % open_rows_.size()];
      responses_.notify(payload, {open_row == row ? kOpenRowNs : kOtherRowNs, sc_core::SC_NS});
      open_row = row;
    }
  }

  void respond() {
    while (true) {
      if (send(next(responses_), tlm::BEGIN_RESP) == tlm::TLM_ACCEPTED) wait(response_ended_);
    }
  }

  // This never ends, and the NPU does not need it to.
  void refresh() {
    while (true) {
      wait(kRefreshEveryNs - kRefreshNs, sc_core::SC_NS);
      refreshing = true;
      wait(kRefreshNs, sc_core::SC_NS);
      open_rows_.fill(UINT64_MAX);
      refreshing = false;
      ++refreshes;
      refresh_ended_.notify();
    }
  }

  tlm_utils::peq_with_get<Payload> requests_{"requests"};
  tlm_utils::peq_with_get<Payload> responses_{"responses"};
  std::array<std::uint64_t, 16> open_rows_{};  // by bank
  sc_core::sc_event response_ended_;
  sc_core::sc_event refresh_ended_;
};
