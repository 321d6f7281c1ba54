// A report's fields by name. The report file and Python's Report are both made from these.
#pragma once

#include <boost/json/object.hpp>

#include "sim/report/report.h"

namespace ascsim {

// A path or a kernel's output may be in any encoding, and JSON must be UTF-8.
boost::json::string text_value(std::string_view text);

boost::json::array findings_value(std::span<const Finding> findings);

// One launch, or a total, as the report file holds it. docs/reports.md lists the keys, and each key
// is a field of the same name in python/ascsim/_reports/report.py.
boost::json::object launch_value(const Report& report);

}  // namespace ascsim
