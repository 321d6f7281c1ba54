// The cost of each vector function seen so far. Loops repeat, so most are scheduled only once.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>

#include "models/core/moment.h"
#include "models/vector/bank_layout.h"
#include "sim/lowering/call_fusion.h"

namespace ascsim::models {

class VfCosts {
 public:
  VfCosts(const Parameters& parameters, const BankLayout& banks)
      : parameters_(parameters), banks_(banks) {}

  VectorCost of(std::span<const RegisterOp> ops);
  VectorCost of(lowering::CallLoop loop);

 private:
  VectorCost schedule(std::span<const RegisterOp> ops) const;
  template <class Compute>
  VectorCost remembered(std::uint64_t key, Compute compute);

  const Parameters& parameters_;
  const BankLayout& banks_;
  boost::unordered_flat_map<std::uint64_t, VectorCost> costs_;  // by a hash of all that matters
};

}  // namespace ascsim::models
