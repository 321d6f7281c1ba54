// Runs Python's signal handlers during a launch.
#include <memory>

#include "python/bindings/bindings.h"
#include "sim/runtime/deferred_handlers.h"

namespace ascsim::bindings {
namespace {

int raise_kept_exception(void* kept) {
  std::unique_ptr<pybind11::error_already_set>(static_cast<pybind11::error_already_set*>(kept))
      ->restore();
  return -1;
}

// An exception cannot pass through the host's C++ code. So it stops the launch, and is raised at
// the next line of Python, as it would be without us.
bool run_python_handlers() {
  if (Py_IsInitialized() == 0) return false;
  const pybind11::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() == 0) return false;
  auto* kept = new pybind11::error_already_set;
  if (Py_AddPendingCall(raise_kept_exception, kept) != 0) delete kept;
  return true;
}

}  // namespace

void bind_signals() { set_deferred_handlers(run_python_handlers); }

}  // namespace ascsim::bindings
