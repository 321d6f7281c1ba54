// An initiator socket with one reusable transaction.
#pragma once

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "models/memory.h"

namespace ascsim::models {

// SystemC's default resolution, which every run keeps.
using Picoseconds = std::uint64_t;

class MemoryPort : private tlm::tlm_bw_transport_if<> {
 public:
  tlm::tlm_initiator_socket<> socket{"port"};
  AccessExtension access;

  MemoryPort() {
    static std::array<unsigned char, kSegmentBytes> scratch;
    socket.bind(*this);
    payload_.set_data_ptr(scratch.data());
    payload_.set_extension(&access);
  }
  ~MemoryPort() override { payload_.clear_extension(&access); }

  // Takes and returns a delay from sc_time_stamp().
  Picoseconds send(bool write, std::int64_t address, std::int64_t bytes, Picoseconds delay) {
    payload_.set_command(write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload_.set_address(address);
    payload_.set_data_length(bytes);
    payload_.set_streaming_width(bytes);
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    auto time = sc_core::sc_time::from_value(delay);
    socket->b_transport(payload_, time);
    if (payload_.is_response_error()) {
      throw std::runtime_error(fmt::format("the memory model answered {} for address {:#x}",
                                           payload_.get_response_string(), address));
    }
    return std::max<Picoseconds>(time.value(), delay);
  }

 private:
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/,
                                     tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) override {}

  tlm::tlm_generic_payload payload_;
};

}  // namespace ascsim::models
