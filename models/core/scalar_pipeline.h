// Times a kernel's plain C++ on one core: its operations, its mispredicted branches, and the
// misses of the instruction cache.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "models/core/scalar_costs.h"
#include "sim/isa/instruction.h"

namespace ascsim::models {

class ScalarPipeline {
 public:
  // `cold` is whether the instruction cache starts empty.
  ScalarPipeline(const Parameters& parameters, ScalarCosts& costs, bool cold)
      : parameters_(parameters), costs_(costs), cold_(cold) {}

  // Calls charge(site, cycles, assumed_cycles) for each source line that takes any time.
  template <class Charge>
  void run(const ScalarWork& work, Charge&& charge) {
    const auto [entry, is_new] = segments_.try_emplace(work.steps);
    History& history = entry->second;
    if (is_new) history = {costs_.of({work.steps, work.step_count}), work.first_outcome};
    // The predictor expects each branch to go the way that it went last.
    const auto mispredictions =
        static_cast<double>(work.changes + (work.first_outcome != history.outcome ? 1 : 0));
    history.outcome = work.last_outcome;

    const auto runs = static_cast<double>(work.runs);
    for (const LineCost& line : history.lines) {
      double cycles = runs * line.cycles;
      double assumed = runs * line.assumed_cycles;
      const auto add = [&](double count, Number each) {
        cycles += count * each;
        assumed += each.assumed ? count * each : 0;
      };
      if (line.branches) add(mispredictions, parameters_.scalar_mispredict_cycles);
      if (is_new && cold_)
        add(line.operations / kOperationsPerFetch, parameters_.scalar_fetch_cycles);
      if (cycles > 0) charge(line.site, cycles, assumed);
    }
  }

 private:
  static constexpr double kOperationsPerFetch = 32;  // of 4 bytes each, in a line of 128

  struct History {
    std::span<const LineCost> lines;
    std::uint16_t outcome = 0;
  };

  const Parameters& parameters_;
  ScalarCosts& costs_;
  bool cold_;
  boost::unordered_flat_map<const ScalarStep*, History> segments_;  // that this core has run
};

}  // namespace ascsim::models
