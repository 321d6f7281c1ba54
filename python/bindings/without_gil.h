#pragma once

#include <pybind11/pybind11.h>
#include <unistd.h>

namespace ascsim::bindings {

// Python ends a daemon thread that asks for the GIL at exit by unwinding it, which aborts in a
// destructor such as gil_scoped_release's. Here the thread sleeps instead, as from Python 3.14.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

}  // namespace ascsim::bindings
