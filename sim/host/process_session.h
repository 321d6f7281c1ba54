// The session of a stand-alone program.
#pragma once

#include "sim/runtime/session.h"

namespace ascsim {

// Made on first use from the ASCSIM_* environment variables; a bad one ends the process with
// status 2. It prints reports to standard error, and turns an exit status of 0 into 1 after an
// error finding.
Session& process_session();

}  // namespace ascsim
