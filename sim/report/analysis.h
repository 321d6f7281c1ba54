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
  // For a sum over the cores used of one kind.
  double mean_us(double cycles, bool cube = false) const;
  double percent_of_task(double time_us) const;
  double chip_value(const char* key) const { return chip.values().at(key).value; }

  const Report& report;
  const Chip& chip;
  const Timing& timing;
  const Profile* profile;  // null if none was made
};

bool is_block_start(const CallProfile& call);  // or a wait for a cold chip
// The part of one launch's time that passes before its first core is at work.
double start_up_us(const Profile& profile, const Timing& timing, double clock_mhz);

std::string place_of(Site site);                      // "add.asc:41"
std::string call_and_place(const CallProfile& call);  // "Add at add.asc:41"

}  // namespace ascsim
