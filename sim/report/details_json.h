// What a report says about where its time went, by name. Python's Report is made from this, and a
// report file holds it if the profile is asked for.
#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <span>
#include <string>

#include "models/chip.h"
#include "sim/report/advice.h"
#include "sim/report/report.h"

namespace ascsim {

// Each key is a field of Report in python/ascsim/_reports/report.py, and each key of "profile" is
// one of Profile in line_profile.py. The two fields of PackedSpans are left to the caller, and so
// is the advice, which takes long to find and which the explanation here lacks.
boost::json::object details_value(const Report& report, const Chip& chip);

// Each key is a field of Advice in python/ascsim/_reports/advice.py.
boost::json::array advice_value(std::span<const Advice> pieces);

// Arrays in the host's byte order. They are empty without a timeline.
struct PackedSpans {
  std::string spans;       // three floats for each: its start, length and busy time in us
  std::string span_calls;  // an int32 for each span of a detailed track: its row of calls, or -1
};

PackedSpans packed_spans(const Report& report);

}  // namespace ascsim
