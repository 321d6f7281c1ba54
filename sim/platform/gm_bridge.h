// Joins L2, whose transactions carry only times, to the platform's memory, which holds the values.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "sim/platform/bus_initiator.h"
#include "sim/platform/gm_mirror.h"

namespace ascsim::platform {

class GmBridge : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  enum class Direction : std::uint8_t { to_memory, both };

  tlm::tlm_target_socket<> l2{"l2"};
  // Called with a message for each transaction that fails.
  std::function<void(const std::string&)> on_error;

  GmBridge(const sc_core::sc_module_name& name, GlobalMemory& memory, const NpuOptions& options);

  tlm::tlm_initiator_socket<>& bus_socket() { return bus_.socket; }

  // Writes the changes in the NPU's copy of these bytes to the memory. With `both`, it also reads
  // the rest from there. That takes no time if the memory has DMI or a debug interface. Otherwise
  // it calls check_may_wait(), and waits for ordinary transactions.
  void exchange(Range bytes, Direction direction, const std::function<void()>& check_may_wait);
  // Waits until the memory has taken all that L2 has written so far.
  void wait_for_writes();

 private:
  // The transactions into which one range is cut.
  struct Split {
    int unanswered = 0;      // and one more until all have been sent
    models::Ticks done = 0;  // the time of the latest response
    std::function<void(models::Ticks delay)> on_done;
  };
  enum class Purpose : std::uint8_t { write, time_a_read, take_values };

  void transfer(Purpose purpose, Range bytes, const models::AccessExtension& access,
                std::function<void(models::Ticks delay)> on_done);
  void count_response(Split& split, models::Ticks delay);
  bool exchange_directly(const GmMirror::Run& run);

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) override {
    payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  unsigned transport_dbg(tlm::tlm_generic_payload& /*payload*/) override { return 0; }

  GmMirror mirror_;
  BusInitiator bus_;
  models::TimedCalls calls_{"requests"};
  std::uint64_t writes_ = 0;
  std::set<std::uint64_t> open_writes_;  // of L2, by number
  sc_core::sc_event answered_;
};

}  // namespace ascsim::platform
