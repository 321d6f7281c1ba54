#include "python/bindings/bindings.h"

PYBIND11_MODULE(_core, module) {
  ascsim::bindings::bind_chip(module);
  ascsim::bindings::bind_trace(module);
  ascsim::bindings::bind_session(module);
  ascsim::bindings::bind_operator(module);
  ascsim::bindings::bind_advice(module);
  ascsim::bindings::bind_signals();
}
