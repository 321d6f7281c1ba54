// The cost of each vector function seen so far. Loops repeat, so most are scheduled only once.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <span>

#include "models/core/moment.h"
#include "models/vector/bank_layout.h"
#include "models/vector_work.h"
#include "sim/lowering/call_fusion.h"

namespace ascsim::models {

class VfCosts {
 public:
  VfCosts(const Parameters& parameters, const BankLayout& banks)
      : parameters_(parameters), banks_(banks) {}

  VectorCost of(std::span<const RegisterOp> ops);
  VectorCost of(lowering::CallLoop loop);
  // Runs of one function that have the same length and the same cost share their breakdown.
  const std::shared_ptr<const FunctionBreakdown>& breakdown_of(const VectorFunction& function,
                                                               Site site, const VectorCost& cost);
  // Both must be of one chip.
  void swap(VfCosts& other) {
    costs_.swap(other.costs_);
    breakdowns_.swap(other.breakdowns_);
  }

 private:
  VectorCost schedule(std::span<const RegisterOp> ops) const;
  template <class Compute>
  VectorCost remembered(std::uint64_t key, Compute compute);

  const Parameters& parameters_;
  const BankLayout& banks_;
  boost::unordered_flat_map<std::uint64_t, VectorCost> costs_;  // by a hash of all that matters
  boost::unordered_flat_map<std::uint64_t, std::shared_ptr<const FunctionBreakdown>> breakdowns_;
};

}  // namespace ascsim::models
