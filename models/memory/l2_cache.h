// L2: a write-back cache in front of GM, with one channel that all cores share.
#pragma once

#include <vector>

#include "models/config/parameters.h"
#include "models/memory/l2_tags.h"
#include "models/memory/memory_port.h"
#include "models/memory/miss_table.h"
#include "models/memory/shared_channel.h"

namespace ascsim::models {

// Each transaction from a core lies in one segment and has an AccessExtension, whose `core` is the
// position of that core among those bound to `cores`.
class L2Cache : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 0> cores{"cores"};
  MemoryPort gm{"gm"};

  L2Cache(const sc_core::sc_module_name& name, const Parameters& parameters, L2Tags& tags);

  // Forgets all times, for a clock that starts at zero. The contents stay.
  void begin_run();
  // Sends all dirty sectors to GM. They stay in the cache.
  void write_back_all();

 private:
  struct LineQueue {
    std::int64_t line : 48 = -1;
    int core : 16 = 0;
    Ticks served = 0;  // when its last request is
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }

  Ticks now() const { return simcontext()->time_stamp().value(); }
  Ticks ticks_of(double ns) const { return static_cast<std::int64_t>(ns * ticks_per_ns_); }
  LineQueue& queue_of(std::int64_t line);
  double turn_ns(bool write, const AccessExtension& access, bool same_core) const;
  void respond_later(tlm::tlm_generic_payload& payload, Ticks earliest, Ticks latency);
  // These take and return delays from `now_`. They leave out what GM will answer only later.
  Ticks wait_for_line(std::int64_t line, bool write, const AccessExtension& access, Ticks delay);
  Ticks access_gm(bool write, std::int64_t segment, L2Tags::Sectors sectors, Ticks delay);
  Ticks make_room(L2Tags::Set& set, Ticks delay);

  const Parameters& parameters_;
  double ticks_per_ns_ = ticks_per_ns();
  L2Tags& tags_;
  SharedChannel channel_;
  std::vector<LineQueue> line_queues_;  // of recently used lines, direct-mapped
  MissTable misses_;
  Ticks now_ = 0;
};

}  // namespace ascsim::models
