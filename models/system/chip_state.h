// What lasts from one run to the next: L2's contents, and costs already worked out.
#pragma once

#include <utility>

#include "models/memory/l2_tags.h"
#include "models/vector/bank_layout.h"
#include "models/vector/vf_costs.h"

namespace ascsim::models {

struct ChipState {
  explicit ChipState(const Parameters& parameters)
      : l2_tags(static_cast<std::int64_t>(parameters.l2_bytes), parameters.l2_ways.whole()),
        banks(parameters),
        vf_costs(parameters, banks) {}

  // Both must be of one chip. The bank layout holds nothing that a run could tell apart.
  void swap(ChipState& other) {
    std::swap(cold, other.cold);
    std::swap(process_starts, other.process_starts);
    std::swap(l2_tags, other.l2_tags);
    vf_costs.swap(other.vf_costs);
  }

  bool cold = true;             // no launch has run yet
  bool process_starts = false;  // and the first one is also the first of its process
  L2Tags l2_tags;
  BankLayout banks;
  VfCosts vf_costs;
};

}  // namespace ascsim::models
