// The figures from which a report is explained.
#pragma once

#include <string>
#include <vector>

#include "models/chip.h"
#include "sim/report/profile.h"

namespace ascsim {

// A view of a timed report and its chip, which must outlive it.
class Analysis {
 public:
  Analysis(const Report& report, const Chip& chip);

  double us(double cycles) const { return cycles / report.clock_mhz; }
  // For a sum over the cores used.
  double mean_us(double cycles) const { return us(cycles) / static_cast<double>(cores); }
  double percent_of_task(double time_us) const;
  double chip_value(const char* key) const { return chip.values().at(key).value; }

  // The time that a pipe's work would take if it were shared evenly by all of the chip's cores:
  // for vector, without bank conflicts; for MTE2 and MTE3, at their ports' full rate.
  double least_us(Pipe pipe) const;
  double port_bytes_per_cycle(Pipe mte) const;
  double least_l2_us() const;

  // On the critical path, in cycles. These and top_call() need a profile.
  double critical(Pipe pipe) const;  // without the start of blocks
  double block_start() const;
  double fixed_cost() const;  // of the launches, and of starting cores and blocks

  // The call for which `weight` is greatest, or null if it is positive for none.
  template <class Weight>
  const CallProfile* top_call(Weight weight) const {
    const CallProfile* top = nullptr;
    for (const CallProfile& call : profile->calls) {
      if (weight(call) > (top == nullptr ? 0 : weight(*top))) top = &call;
    }
    return top;
  }

  const Report& report;
  const Chip& chip;
  const Timing& timing;
  const Profile* profile;  // null if none was made
  std::int64_t cores;      // used
  double conflict_cycles = 0;
  std::int64_t ub_used_bytes = 0;
};

bool is_block_start(const CallProfile& call);         // or a wait for a cold chip
std::string place_of(Site site);                      // "add.asc:41"
std::string call_and_place(const CallProfile& call);  // "Add at add.asc:41"

// What to try, each a few sentences with their figures, the likeliest gain first. Needs a profile.
std::vector<std::string> advice(const Analysis& analysis);

}  // namespace ascsim
