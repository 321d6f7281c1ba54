#include "python/bindings/bindings.h"
#include "sim/runtime/trace_file.h"

namespace ascsim::bindings {

void bind_trace(pybind11::module_& module) {
  pybind11::class_<TraceFile, std::shared_ptr<TraceFile>>(module, "TraceFile")
      .def(pybind11::init<const std::string&, std::set<int>>())
      .def("close", &TraceFile::close);
}

}  // namespace ascsim::bindings
