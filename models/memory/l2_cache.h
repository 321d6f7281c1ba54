// L2: a write-back cache in front of GM, with one channel that all cores share.
#pragma once

#include <vector>

#include "models/config/parameters.h"
#include "models/memory/l2_tags.h"
#include "models/memory/memory_port.h"
#include "models/memory/shared_channel.h"
#include "models/timing.h"

namespace ascsim::models {

class L2Cache : public MemoryTarget {
 public:
  MemoryPort gm;

  L2Cache(const sc_core::sc_module_name& name, const Parameters& parameters, L2Tags& tags,
          Traffic& traffic);

  // The transaction lies in one segment and has an AccessExtension.
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

 private:
  struct LineQueue {
    std::int64_t line = -1;
    Picoseconds served = 0;  // when its last request is
    int core = 0;
  };

  double turn_ns(bool write, const AccessExtension& access, bool same_core) const;
  // These take and return delays from `now_`.
  Picoseconds wait_for_line(std::int64_t line, bool write, const AccessExtension& access,
                            Picoseconds delay);
  Picoseconds access_gm(bool write, std::int64_t segment, L2Tags::Sectors sectors,
                        Picoseconds delay);
  Picoseconds make_room(L2Tags::Set& set, Picoseconds delay);

  const Parameters& parameters_;
  L2Tags& tags_;
  Traffic& traffic_;
  SharedChannel channel_;
  std::vector<LineQueue> line_queues_;  // of recently used lines, direct-mapped
  Picoseconds now_ = 0;
};

}  // namespace ascsim::models
