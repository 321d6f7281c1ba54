// Where the time inside each vector function went.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "models/vector_work.h"

namespace ascsim {

struct CallProfile;

template <std::size_t kSize>
void add_to(std::array<double, kSize>& sums, const std::array<double, kSize>& more,
            double times = 1) {
  for (std::size_t at = 0; at < kSize; ++at) sums[at] += times * more[at];
}

struct FunctionProfile {
  Site site;
  std::int64_t runs = 0;    // on all cores
  double critical = 0;      // its cycles on the critical path
  FunctionBreakdown sum{};  // over the runs. The chain is that of the run in which it was longest.

  void add(const FunctionBreakdown& more, std::int64_t times);
};

// Adds to the entry of the same function, or to a new one.
void merge_into(std::vector<FunctionProfile>& functions, const FunctionProfile& more);

// Counts the runs of a launch's functions. Most runs share their breakdown with an earlier one.
class FunctionTally {
 public:
  void add(Site site, const std::shared_ptr<const FunctionBreakdown>& breakdown);
  // Hands the time of each function's entry in `calls` to new entries for its lines.
  std::vector<FunctionProfile> finish(std::vector<CallProfile>& calls);

 private:
  struct Runs {
    Site site;
    std::int64_t count = 0;
  };

  void sum_up();

  std::map<std::shared_ptr<const FunctionBreakdown>, std::size_t> numbers_;
  std::vector<std::pair<const FunctionBreakdown*, Runs>> runs_;  // in order of the first
  std::vector<FunctionProfile> functions_;
};

}  // namespace ascsim
