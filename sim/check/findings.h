// Collects a launch's findings: folds repeats and applies the user's choices by kind.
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

  // Findings of one kind and severity at one pair of places fold into one, whatever their block.
  // `describe(Finding&)` gives the message and notes, and is called for the first of them only.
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

  // The new finding if this is the first of its fold; otherwise null.
  Finding* count(FindingKind kind, std::optional<Severity> given, int block, Site site, Site other);

  FindingPolicy policy_;
  std::vector<Finding> findings_;
  std::map<std::tuple<FindingKind, Severity, Place, Place>, std::size_t> folds_;
};

}  // namespace ascsim
