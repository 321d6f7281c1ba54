// The NPU's side of the TLM-2.0 base protocol. Its transactions carry real bytes.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "models/memory.h"
#include "models/system/timed_calls.h"
#include "sim/platform/npu.h"

namespace ascsim::platform {

// Transactions begin in the order in which they are given, each with a delay of zero.
class BusInitiator : public sc_core::sc_module,
                     private tlm::tlm_bw_transport_if<>,
                     private tlm::tlm_mm_interface {
 public:
  struct Transaction : tlm::tlm_generic_payload {
    explicit Transaction(tlm::tlm_mm_interface& pool);
    ~Transaction() override { clear_extension(&access); }

    std::vector<std::byte> bytes;
    models::AccessExtension access;
    // Called with the response, which takes effect after `delay`.
    std::function<void(const Transaction&, models::Ticks delay)> on_response;
  };

  tlm::tlm_initiator_socket<> socket{"socket"};

  BusInitiator(const sc_core::sc_module_name& name, const NpuOptions& options);

  // The length of the first transaction into which these bytes are cut.
  std::size_t first_length(std::uint64_t address, std::size_t bytes) const;

  // Fill in the bytes of a write and on_response, and then call send().
  Transaction& prepare(bool write, std::uint64_t address, std::size_t bytes);
  void send(Transaction& transaction);

  // Moves bytes in no time, by DMI or else by the debug interface. Returns false if the target has
  // neither for all of them.
  bool access_directly(bool write, std::uint64_t address, std::span<std::byte> bytes);

 private:
  using SC_CURRENT_USER_MODULE = BusInitiator;  // for SC_METHOD before SystemC 3

  void begin_requests();
  void end_request(const sc_core::sc_time& delay);
  void end_response_after(Transaction& transaction, const sc_core::sc_time& delay);
  void finish(Transaction& transaction, const sc_core::sc_time& delay);
  void wake_a_thread();
  void transport_blocking();
  std::size_t access_by_dmi(bool write, std::uint64_t address, std::span<std::byte> bytes);

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  // No DMI pointer is kept from one access to the next.
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) override {}
  void free(tlm::tlm_generic_payload* payload) override;

  Transport transport_;
  std::uint64_t longest_;  // transaction, in bytes
  std::vector<std::unique_ptr<Transaction>> pool_;
  std::vector<Transaction*> unused_;
  std::deque<Transaction*> waiting_;
  sc_core::sc_event may_begin_;

  // Approximately timed.
  models::TimedCalls calls_{"responses"};
  Transaction* requesting_ = nullptr;  // its request has not ended
  sc_core::sc_time request_ends_;

  // Loosely timed.
  std::deque<sc_core::sc_event> thread_events_;  // one for each thread
  std::vector<sc_core::sc_event*> idle_threads_;
};

}  // namespace ascsim::platform
