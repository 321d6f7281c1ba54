#include "sim/calls/reg/tails.h"

#include <algorithm>

namespace ascsim::vf {

// Works backwards. `first` is the id of the first of `ops`.
void Tails::find_uses(std::span<const RegisterOp> ops, std::uint64_t first) {
  used_.assign(ops.size(), 0);
  auto limit = limits_.rbegin();
  for (std::size_t i = ops.size(); i-- > 0;) {
    const RegisterOp& op = ops[i];
    int bytes = kVectorBytes;
    if (limit != limits_.rend() && limit->id == first + i) bytes = (limit++)->bytes;
    if (op.source_type == op.result_type && has_trait(op.opcode, op_traits::kLanewise)) {
      bytes = std::min<int>(bytes, used_[i]);
    }
    for (const std::uint16_t back : op.inputs) {
      if (back != 0 && back <= i) used_[i - back] = std::max<int>(used_[i - back], bytes);
    }
  }
}

void Tails::declare(Core& core, std::span<const RegisterOp> ops, std::uint64_t last) {
  std::uint64_t first = last + 1;
  for (const Tail& tail : tails_) first = std::min(first, tail.id);
  first = std::max<std::uint64_t>(first, last + 1 - ops.size());
  find_uses(ops.last(last + 1 - first), first);
  for (const Tail& tail : tails_) {
    const int used = tail.id >= first ? used_[tail.id - first] : 0;
    const std::int64_t reach = ceil_div(used * tail.loaded.size(), kVectorBytes);
    // If nothing uses a load, all of its bytes are declared.
    const Range bytes =
        tail.undeclared & (used > 0 ? bytes_from(tail.loaded.begin, reach) : tail.loaded);
    if (bytes.empty()) continue;
    core.stream.access({tail.call,
                        tail.site,
                        Pipe::vector,
                        Space::ub,
                        AccessMode::read,
                        {bytes.begin, bytes.size()}},
                       bytes);
  }
  limits_.clear();
  tails_.clear();
}

}  // namespace ascsim::vf
