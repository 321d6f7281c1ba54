#include "sim/advice/rules.h"

#include "sim/support/launch_lock.h"

namespace ascsim::advice {

std::vector<Advice> Recording::advise() const {
  const LaunchLock lock;
  Retimer retimer(*this);
  if (!retimer.is_ready()) return {};
  for (const auto rule : {advise_on_scalar_reads, advise_on_buffers, advise_on_barriers,
                          advise_on_short_bursts, advise_on_l2_misses, advise_on_small_steps,
                          advise_on_bank_conflicts, advise_on_element_access,
                          advise_on_scalar_arithmetic, advise_on_blocks, advise_on_chains}) {
    rule(retimer);
  }
  return retimer.take_advice();
}

}  // namespace ascsim::advice
