// The TLM-2.0 side of the memory system: what a model of GM implements, and what it is sent.
#pragma once

#include <systemc>
#include <tlm>

#include "models/memory/memory_sizes.h"
#include "sim/isa/pipe.h"

namespace ascsim::models {

// An ignorable extension on every transaction.
struct AccessExtension : tlm::tlm_extension<AccessExtension> {
  int core = 0;
  CacheHint hint = CacheHint::normal;
  bool atomic = false;
  bool unaligned = false;      // part of a burst that starts inside a sector
  bool short_burst = false;    // a burst that is shorter than a block of UB
  bool scalar = false;         // from the scalar unit's data cache
  std::int64_t hit_bytes = 0;  // L2 sets this on a read
  // L2 sets these to the traffic with GM that the transaction causes.
  std::int64_t gm_read_bytes = 0;
  std::int64_t gm_written_bytes = 0;

  tlm::tlm_extension_base* clone() const override { return new AccessExtension(*this); }
  void copy_from(const tlm::tlm_extension_base& other) override {
    *this = static_cast<const AccessExtension&>(other);
  }
};

// A loosely-timed target. b_transport adds to the delay and must not wait: callers are methods.
// Values do not travel: the data pointer leads to scratch bytes. Transactions come in order of
// sc_time_stamp(), not of their delays.
class MemoryTarget : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 0> socket{"socket"};

  explicit MemoryTarget(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(*this);
  }

  // For how long it has moved data.
  virtual sc_core::sc_time busy_time() const { return sc_core::SC_ZERO_TIME; }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& delay) override {
    b_transport(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  unsigned transport_dbg(tlm::tlm_generic_payload& /*payload*/) override { return 0; }
};

}  // namespace ascsim::models
