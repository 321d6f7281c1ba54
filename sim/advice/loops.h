// What the rules that change the length of a loop have in common.
#pragma once

#include <span>

#include "sim/advice/streams.h"

namespace ascsim::advice {

// Records with the same key are the same step of the same call, perhaps in different iterations.
using StepKey = std::tuple<std::uint32_t, const char*, const char*, Pipe, std::size_t>;
inline StepKey key_of(const Instruction& record) {
  return {record.site.line, record.site.file, record.call, record.pipe, record.work.index()};
}
inline bool is_same_step(const Instruction& a, const Instruction& b) {
  return key_of(a) == key_of(b);
}

// Whether these records set each flag as often as they wait for it, so that they can be left out.
bool leaves_flags_alone(std::span<const Instruction> records);

// Makes a copy, a vector instruction, a product or a loop of plain C++ `factor` times as large.
// Other records stay as they are.
void scale_size(Instruction& record, double factor, LaunchStreams& owner);

}  // namespace ascsim::advice
