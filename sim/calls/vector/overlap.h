// The rules on a result that shares bytes with a source.
#pragma once

#include "sim/calls/vector/stream.h"

namespace ascsim::vector {

// Reports what the device forbids of a result and a source that share bytes: that a repeat reads
// what an earlier one wrote, or that they overlap within a repeat without being the same.
void check_overlap(const Operation& op, const Stream& result, const Stream& source);

// For calls that allow no overlap at all.
void check_apart(const Operation& op, const char* result_role, Range result,
                 const char* source_role, Range source, Severity severity = Severity::error);

// The same as a warning, and for just the lanes that the result has.
void expect_apart(const Operation& op, const Stream& result, const char* source_role, Range source);

}  // namespace ascsim::vector
