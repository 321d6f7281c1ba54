// Times streams of records on a fresh chip.
#pragma once

#include <span>

#include "models/events.h"
#include "models/timing.h"
#include "sim/advice/recording.h"
#include "sim/advice/streams.h"

namespace ascsim::advice {

// `recording` gives the chip and the compiler's settings. What the lines in `resident` read is in
// L2 at the start. The timing is not `finished` if the streams wait for ever.
Timing replay(const Recording& recording, const LaunchStreams& streams,
              std::span<const Site> resident = {}, std::span<Listener* const> listeners = {});

// The recording's streams. Those of a cut recording are shortened further, until no block waits for
// a flag that was set after the cut.
LaunchStreams streams_of(const Recording& recording);

}  // namespace ascsim::advice
