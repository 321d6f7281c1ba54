#include "sim/support/debugger.h"

#include <fstream>
#include <string>

namespace ascsim {

bool is_debugged() {
  static const bool kHasTracer = [] {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "TracerPid:") continue;
    int tracer = 0;
    status >> tracer;
    return tracer != 0;
  }();
  return kHasTracer;
}

}  // namespace ascsim
