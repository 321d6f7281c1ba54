// The rules on a result that shares bytes with a source.
#pragma once

#include "sim/calls/vector/stream.h"

namespace ascsim::vector {

// Reports the two kinds of overlap that the device forbids. One is that a repeat reads what an
// earlier repeat wrote. The other is that the operands of one repeat overlap without being
// identical.
void check_overlap(const Operation& op, const Stream& result, const Stream& source);

// For calls that allow no overlap at all.
void check_apart(const Operation& op, const char* result_role, Range result,
                 const char* source_role, Range source, Severity severity = Severity::error);

// The same, but it gives a warning and considers only the active lanes of the result.
void expect_apart(const Operation& op, const Stream& result, const char* source_role, Range source);

}  // namespace ascsim::vector
