// Tells whether a debugger controls this process.
#pragma once

namespace ascsim {

// The answer is that of the first call.
bool is_debugged();

}  // namespace ascsim
