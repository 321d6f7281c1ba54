// Starts an SC_THREAD while the simulation runs.
#pragma once

#include <systemc>
// Before SystemC 3, <systemc> has this only if a macro was set when it was first included.
#include <sysc/kernel/sc_spawn.h>

namespace ascsim::platform {

template <class Body>
void spawn_thread(const char* name, int stack_bytes, Body body) {
  sc_core::sc_spawn_options options;
  options.set_stack_size(stack_bytes);
  sc_core::sc_spawn(std::move(body), sc_core::sc_gen_unique_name(name), &options);
}

}  // namespace ascsim::platform
