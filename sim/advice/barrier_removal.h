// Takes PipeBarrier calls out of a block, and puts in only the waits that its data needs.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "sim/advice/streams.h"

namespace ascsim::advice {

// What the removed barriers did that was needed.
struct NeededOrder {
  std::vector<Site> barriers;
  std::set<std::pair<Pipe, Pipe>> flags;  // from one pipe to another
};

// `vector_in_order` is whether each vector instruction ends before the next one starts.
void remove_barriers(BlockStream& block, std::span<const Site> lines, bool vector_in_order,
                     NeededOrder& needed);

}  // namespace ascsim::advice
