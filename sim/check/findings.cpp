#include "sim/check/findings.h"

#include <algorithm>

namespace ascsim {

Finding* Findings::count(FindingKind kind, std::optional<Severity> given, int block, Site site,
                         Site other) {
  if (policy_.ignored.contains(kind)) return nullptr;
  const Severity severity =
      policy_.fatal.contains(kind) ? Severity::error : given.value_or(default_severity(kind));
  const Place one{site.line, site.file, site.caller};
  const Place two{other.line, other.file, other.caller};
  const auto [fold, is_new] = folds_.try_emplace(
      {kind, severity, std::min(one, two), std::max(one, two)}, findings_.size());
  if (!is_new) {
    ++findings_[fold->second].count;
    return nullptr;
  }
  findings_.push_back({.kind = kind, .site = site, .severity = severity, .block = block});
  return &findings_.back();
}

void Findings::add_stop(Finding finding) {
  finding.severity = Severity::error;
  finding.stops = true;
  findings_.push_back(std::move(finding));
}

}  // namespace ascsim
