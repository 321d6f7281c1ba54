// Lets a host whose signal handlers only set a flag, as Python's do, run the real ones in a launch.
#pragma once

namespace ascsim {

// It runs on the main thread while the kernel is paused, soon after a signal that has a handler.
// It returns whether the launch must stop.
using DeferredHandlers = bool (*)();

// Without them, a handled Ctrl-C always stops the launch, and no other signal does.
void set_deferred_handlers(DeferredHandlers handlers);
bool has_deferred_handlers();

}  // namespace ascsim
