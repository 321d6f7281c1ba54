// An initiator socket inside the chip. Its transactions carry times, and no values.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/memory.h"
#include "models/memory/ticks.h"

namespace ascsim::models {

// A target that knows its answer at once returns TLM_COMPLETED, which costs no event. Any other
// ends the request at once, and sends BEGIN_RESP later. All delays count from sc_time_stamp().
class MemoryPort : private tlm::tlm_bw_transport_if<> {
 public:
  using Continuation = std::function<void(Ticks delay)>;

  tlm::tlm_initiator_socket<> socket;

  explicit MemoryPort(const char* name) : socket(name) { socket.bind(*this); }

  // Of the next transaction. After send(), it holds what the target has written into it.
  AccessExtension& access() { return next_->access; }

  // Returns the delay of the response. If that is not known yet, call on_response() next.
  std::optional<Ticks> send(bool write, std::int64_t address, std::int64_t bytes, Ticks delay) {
    tlm::tlm_generic_payload& payload = *next_;
    payload.set_command(write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(address);
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    auto time = sc_core::sc_time::from_value(delay);
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    if (socket->nb_transport_fw(payload, phase, time) != tlm::TLM_COMPLETED) return std::nullopt;
    if (payload.is_response_error()) throw_error(payload);
    return std::max<Ticks>(time.value(), delay);
  }
  void on_response(Continuation continuation);

  // Names an address that will soon be used. This has no effect on simulated time.
  void announce(std::int64_t address) {
    next_->set_command(tlm::TLM_IGNORE_COMMAND);
    next_->set_address(address);
    socket->transport_dbg(*next_);
  }

 private:
  struct Transaction : tlm::tlm_generic_payload {
    Transaction();
    ~Transaction() override { clear_extension(&access); }

    AccessExtension access;
    Continuation continuation;
  };

  [[noreturn]] static void throw_error(const tlm::tlm_generic_payload& payload);
  Transaction* take_transaction();

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) override {}

  std::vector<std::unique_ptr<Transaction>> pool_;
  std::vector<Transaction*> unused_;
  Transaction* next_ = take_transaction();
};

}  // namespace ascsim::models
