// GM: one channel that reads and writes share, and a latency for reads that grows with the load.
#pragma once

#include <algorithm>
#include <utility>

#include "models/config/parameters.h"
#include "models/memory.h"
#include "models/memory/shared_channel.h"

namespace ascsim::models {

class Hbm : public MemoryTarget {
 public:
  Hbm(const sc_core::sc_module_name& name, const Parameters& parameters)
      : MemoryTarget(name),
        parameters_(parameters),
        channel_(parameters.gm_bandwidth_gb_s * parameters.gm_efficiency) {}

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    double bytes = payload.get_data_length();
    const auto* access = payload.get_extension<AccessExtension>();
    if (payload.is_write()) {
      bytes *= parameters_.gm_write_cost;
    } else if (access != nullptr && access->unaligned) {
      bytes /= parameters_.gm_unaligned_efficiency;
    }
    const Ticks now = simcontext()->time_stamp().value();
    Ticks done = channel_.pass(bytes, now, delay.value());
    const double load = load_at(now);
    if (payload.is_read()) {
      const bool scalar = access != nullptr && access->scalar;
      const double ns = (scalar ? parameters_.gm_scalar_latency_ns : parameters_.gm_latency_ns) +
                        load * parameters_.gm_load_latency_ns;
      done += static_cast<std::int64_t>(ns * ticks_per_ns_);
    }
    delay = sc_core::sc_time::from_value(done);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  sc_core::sc_time busy_time() const override {
    return {channel_.busy() * (1000 / ticks_per_ns_), sc_core::SC_PS};
  }

  // Makes it as it was when new, for a clock that starts at zero.
  void reset() {
    channel_.reset();
    recent_ = counted_ = 0;
    seen_ = 0;
  }

 private:
  // The share of about the last microsecond for which the channel was busy, before this request.
  // The busier a memory is, the more often a request meets another in its bank.
  double load_at(Ticks now) {
    const double window = 1000 * ticks_per_ns_;
    recent_ *= window / (window + static_cast<double>(now - std::exchange(seen_, now)));
    const double load = std::min(1.0, recent_ / window);
    recent_ += channel_.busy() - std::exchange(counted_, channel_.busy());
    return load;
  }

  const Parameters& parameters_;
  double ticks_per_ns_ = ticks_per_ns();
  SharedChannel channel_;
  double recent_ = 0;   // busy time, which fades with age
  double counted_ = 0;  // all the busy time that has gone into that
  Ticks seen_ = 0;
};

}  // namespace ascsim::models
