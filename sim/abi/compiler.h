// What built a kernel. A launch's entry tells the runtime, just before it calls the kernel.
#pragma once

#include <cstdint>

namespace ascsim::abi {

// What the compiler driver has added to the code.
enum class Instrumentation : std::uint8_t {
  none,      // g++: accesses through pointers are checked in part, and not timed
  accesses,  // clang, for a debugger: they are checked and timed
  all,       // clang: plain C++ is timed too
};

void note_compiler(const char* name, Instrumentation instrumentation);

}  // namespace ascsim::abi

#ifndef ASCSIM_INSTRUMENTATION
#define ASCSIM_INSTRUMENTATION none
#endif

#ifdef __clang__
#define ASCSIM_COMPILER_NAME "clang " __clang_version__
#else
#define ASCSIM_COMPILER_NAME "g++ " __VERSION__
#endif

#define ASCSIM_NOTE_COMPILER()                       \
  ::ascsim::abi::note_compiler(ASCSIM_COMPILER_NAME, \
                               ::ascsim::abi::Instrumentation::ASCSIM_INSTRUMENTATION)
