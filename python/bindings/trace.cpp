#include "python/bindings/bindings.h"
#include "sim/runtime/trace_file.h"
#include "sim/runtime/wave_file.h"

namespace ascsim::bindings {

void bind_trace(pybind11::module_& module) {
  pybind11::class_<TraceFile, std::shared_ptr<TraceFile>>(module, "TraceFile")
      .def(pybind11::init<const std::string&, std::set<int>>())
      .def("close", &TraceFile::close);
  pybind11::class_<WaveFile, std::shared_ptr<WaveFile>>(module, "WaveFile")
      .def(pybind11::init<const std::string&, std::set<int>>())
      .def("close", &WaveFile::close);
}

}  // namespace ascsim::bindings
