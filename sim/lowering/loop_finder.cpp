#include "sim/lowering/loop_finder.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

namespace ascsim::lowering {

std::vector<CodePosition> find_loops(std::span<const RegisterOp> ops) {
  constexpr int kNone = -1;
  boost::unordered_flat_map<std::uint64_t, int> indices;
  std::vector<int> loop_heads;  // by index: the head of the innermost loop that ends there
  std::vector<CodePosition> positions;
  positions.reserve(ops.size());
  for (const RegisterOp& op : ops) {
    const std::uint64_t key = std::uint64_t{op.site} << 8 | static_cast<int>(op.opcode);
    const int index = indices.try_emplace(key, std::ssize(loop_heads)).first->second;
    if (index == std::ssize(loop_heads)) loop_heads.push_back(kNone);
    bool ends_loop = false;
    if (!positions.empty()) {
      const int previous = positions.back().index;
      int& head = loop_heads[previous];
      if (index <= previous) head = std::max(head, index);
      ends_loop = head != kNone && index != head;
    }
    positions.push_back({index, ends_loop});
  }
  return positions;
}

}  // namespace ascsim::lowering
