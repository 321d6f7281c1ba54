// What the rules that change the length of a loop have in common.
#pragma once

#include <span>

#include "sim/advice/streams.h"

namespace ascsim::advice {

// Whether two records are the same step of the same call, perhaps in different iterations.
inline bool is_same_step(const Instruction& a, const Instruction& b) {
  return a.site.line == b.site.line && a.call == b.call && a.site.file == b.site.file &&
         a.pipe == b.pipe && a.work.index() == b.work.index();
}

// Whether these records set each flag as often as they wait for it, so that they can be left out.
bool leaves_flags_alone(std::span<const Instruction> records);

// Makes a copy, a vector instruction, a product or a loop of plain C++ `factor` times as large.
// Other records stay as they are.
void scale_size(Instruction& record, double factor, LaunchStreams& owner);

}  // namespace ascsim::advice
