// The rules of advice. Each one looks for its cause in the profile, changes the records as its
// advice would change the kernel, and offers the advice with the gain that the change then has.
// tests/advice has a slow kernel and a corrected version of it for each.
#pragma once

#include "sim/advice/retimer.h"

namespace ascsim::advice {

void advise_on_scalar_reads(Retimer& retimer);
void advise_on_buffers(Retimer& retimer);
void advise_on_barriers(Retimer& retimer);
void advise_on_short_bursts(Retimer& retimer);
void advise_on_l2_misses(Retimer& retimer);
void advise_on_small_steps(Retimer& retimer);
void advise_on_bank_conflicts(Retimer& retimer);
void advise_on_scalar_arithmetic(Retimer& retimer);
void advise_on_element_access(Retimer& retimer);
void advise_on_blocks(Retimer& retimer);
void advise_on_chains(Retimer& retimer);

}  // namespace ascsim::advice
