// Orders one pipe after another, with flags.
#pragma once

#include "sim/ascendc/base/sync.h"

namespace ascsim::matmul_api {

// Queues take the lowest event ids, so the library takes the highest.
inline constexpr int64_t kHighestEventId = 7;

// Later work of the event's second pipe waits for all earlier work of its first.
template <AscendC::HardEvent event>
void order(Site site) {
  AscendC::SetFlag<event>(kHighestEventId, site);
  AscendC::WaitFlag<event>(kHighestEventId, site);
}

// A point in the work of a pipe. Later ones are larger, and 0 is before all work.
using Mark = int64_t;

// Lets the event's second pipe wait for a chosen point in the work of its first.
template <AscendC::HardEvent event, int kIds>
class Fence {
 public:
  Mark mark(Site site) {
    await(marked_ + 1 - kIds, site);  // which frees the id
    AscendC::SetFlag<event>(id_of(++marked_), site);
    return marked_;
  }
  void await(Mark mark, Site site) {
    while (awaited_ < mark) AscendC::WaitFlag<event>(id_of(++awaited_), site);
  }
  void await_all(Site site) { await(marked_, site); }

 private:
  static int64_t id_of(Mark mark) { return kHighestEventId - mark % kIds; }

  Mark marked_ = 0;
  Mark awaited_ = 0;
};

}  // namespace ascsim::matmul_api
