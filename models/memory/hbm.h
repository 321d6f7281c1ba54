// GM: one channel that reads and writes share, and a latency for reads.
#pragma once

#include "models/config/parameters.h"
#include "models/memory.h"
#include "models/memory/shared_channel.h"

namespace ascsim::models {

class Hbm : public MemoryTarget {
 public:
  Hbm(const sc_core::sc_module_name& name, const Parameters& parameters)
      : MemoryTarget(name),
        parameters_(parameters),
        channel_(parameters.gm_bandwidth_gb_s * parameters.gm_efficiency),
        latency_(parameters.gm_latency_ns.value, sc_core::SC_NS) {}

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    double bytes = payload.get_data_length();
    const auto* access = payload.get_extension<AccessExtension>();
    if (payload.is_write()) {
      bytes *= parameters_.gm_write_cost;
    } else if (access != nullptr && access->unaligned) {
      bytes /= parameters_.gm_unaligned_efficiency;
    }
    delay = sc_core::sc_time::from_value(
        channel_.pass(bytes, simcontext()->time_stamp().value(), delay.value()));
    if (payload.is_read()) delay += latency_;
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  sc_core::sc_time busy_time() const override { return {channel_.busy(), sc_core::SC_PS}; }

 private:
  const Parameters& parameters_;
  SharedChannel channel_;
  sc_core::sc_time latency_;
};

}  // namespace ascsim::models
