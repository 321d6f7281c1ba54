// Collects the findings of a launch. It merges repeated findings, and applies the user's choice of
// kinds to ignore or to treat as errors.
#pragma once

#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "sim/check/finding.h"

namespace ascsim {

struct FindingPolicy {
  std::set<FindingKind> ignored;
  std::set<FindingKind> fatal;      // errors, even where they would be warnings
  std::set<FindingKind> enabled{};  // it matters only to the kinds that are off by default
};

class Findings {
 public:
  explicit Findings(FindingPolicy policy = {}) : policy_(std::move(policy)) {}

  // Findings with the same kind, severity and pair of source lines are merged, whatever their
  // block. `describe(Finding&)` sets the message and the notes, and is called only for the first of
  // them.
  template <class Describe>
  void add(FindingKind kind, int block, Site site, Site other, Describe&& describe,
           std::optional<Severity> severity = {}) {
    if (Finding* first = count(kind, severity, block, site, other)) describe(*first);
  }

  // Adds what stopped the launch. That is always an error and cannot be ignored, since the
  // results are incomplete.
  void add_stop(Finding finding);

  // In the order first seen.
  const std::vector<Finding>& all() const { return findings_; }

 private:
  using Place = std::tuple<std::uint32_t, std::string_view, std::uint32_t>;  // with Site::caller

  // Counts one occurrence. Returns the new finding for a first occurrence, and otherwise null.
  Finding* count(FindingKind kind, std::optional<Severity> given, int block, Site site, Site other);

  FindingPolicy policy_;
  std::vector<Finding> findings_;
  std::map<std::tuple<FindingKind, Severity, Place, Place>, std::size_t> folds_;
};

}  // namespace ascsim
