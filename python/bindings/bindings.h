// The parts of ascsim._core. python/ascsim/_core.pyi documents what they define.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <boost/json/fwd.hpp>

#include "models/chip.h"
#include "sim/report/report.h"

namespace ascsim::bindings {

void bind_chip(pybind11::module_& module);
void bind_trace(pybind11::module_& module);
void bind_session(pybind11::module_& module);
void bind_operator(pybind11::module_& module);
void bind_advice(pybind11::module_& module);
void bind_signals();

// Under "json" and "details", the fields that a report file holds. report_from() in
// python/ascsim/_reports/from_library.py reads them.
pybind11::dict to_python(const Report& report, const Chip& chip);

// A _core.Advisers, or None for a report without a profile.
pybind11::object advisers_of(const Report& report);

// As json.loads would give it. Going through text would add a tenth to the time of a short launch.
pybind11::object json_to_python(const boost::json::value& value);

// Paths and printed text need not be UTF-8.
pybind11::str to_text(std::string_view bytes);

}  // namespace ascsim::bindings
