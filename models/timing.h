// How long a launch took, in total and on each core.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/isa/pipe.h"

namespace ascsim {

// In core cycles, summed over the core's blocks.
struct CoreTiming {
  int blocks = 0;
  double cycles = 0;  // as the profiler's aiv_total_cycles
  PerPipe<double> busy{};
  double conflict_cycles = 0;  // of the vector pipe's busy time, lost to UB bank conflicts
  bool cube = false;
  double matrix_cycles = 0;            // of the matrix unit's busy time, in which it multiplied
  PerPipe<double> unit_flag_cycles{};  // of `busy`, spent waiting for the unit flag
};

struct Traffic {
  std::int64_t read_bytes = 0;     // from GM
  std::int64_t written_bytes = 0;  // to GM
  std::int64_t l2_hit_bytes = 0;   // of read_bytes
  std::int64_t hbm_read_bytes = 0;
  std::int64_t hbm_written_bytes = 0;
};

struct Timing {
  bool finished = true;  // false if the workload stopped, or if every core came to wait for ever
  double task_us = 0;    // the profiler's Task Duration, launch included
  std::vector<CoreTiming> cores;  // those that ran a block; the vector cores come first
  Traffic traffic;
  double hbm_busy_us = 0;
  double cold_us = 0;        // that each core waited for a cold chip; part of its cycles
  double assumed_share = 0;  // of the cores' busy time that rests on assumed parameters, 0 to 1
};

}  // namespace ascsim
