#include "sim/check/findings.h"

#include <algorithm>

namespace ascsim {

Finding* Findings::count(FindingKind kind, int block, Site site, Site other) {
  if (policy_.ignored.contains(kind)) return nullptr;
  const Place one{site.line, site.file};
  const Place two{other.line, other.file};
  const auto [fold, is_new] =
      folds_.try_emplace({kind, std::min(one, two), std::max(one, two)}, findings_.size());
  if (!is_new) {
    ++findings_[fold->second].count;
    return nullptr;
  }
  findings_.push_back({.kind = kind, .site = site, .block = block});
  return &findings_.back();
}

void Findings::settle_severity(Finding& finding) const {
  finding.severity = policy_.fatal.contains(finding.kind)
                         ? Severity::error
                         : finding.severity.value_or(default_severity(finding.kind));
}

void Findings::add_stop(Finding finding) {
  finding.severity = Severity::error;
  findings_.push_back(std::move(finding));
}

}  // namespace ascsim
