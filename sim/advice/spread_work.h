// Shares a launch's work evenly among another number of blocks.
#pragma once

#include <optional>

#include "sim/advice/streams.h"

namespace ascsim::advice {

// A rough measure of each group's work, for comparing the groups of one kernel.
std::vector<double> work_by_group(const LaunchStreams& streams);

// Every group of `layout` runs the code of the busiest group, on data of its own, with its loops or
// else its instructions sized to an equal share of the work. The result is empty for code that
// cannot be sized so.
std::optional<LaunchStreams> spread_evenly(const LaunchStreams& streams, BlockLayout layout);

// Each core runs all of its blocks as one, which is set up and drained once. It is for a launch
// with one block in each group.
LaunchStreams with_one_block_a_core(const LaunchStreams& streams);

}  // namespace ascsim::advice
