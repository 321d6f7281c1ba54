#include "sim/check/policy.h"

namespace ascsim {
namespace {

#define ASCSIM_KIND(kind, name, severity) FindingKind::kind,
constexpr FindingKind kAllKinds[] = {ASCSIM_FINDING_KINDS(ASCSIM_KIND)};
#undef ASCSIM_KIND

void add_kinds(std::set<FindingKind>& kinds, const std::string& name) {
  if (name == "all") {
    kinds.insert(std::begin(kAllKinds), std::end(kAllKinds));
  } else {
    kinds.insert(finding_kind_named(name));
  }
}

}  // namespace

void ignore_kinds(FindingPolicy& policy, const KindNames& names) {
  for (const std::string& name : names) policy.ignored.insert(finding_kind_named(name));
}

void enable_kinds(FindingPolicy& policy, const KindNames& names) {
  for (const std::string& name : names) add_kinds(policy.enabled, name);
}

void make_kinds_fatal(FindingPolicy& policy, const KindNames& names) {
  for (const std::string& name : names) {
    add_kinds(policy.fatal, name);
    if (name != "all") add_kinds(policy.enabled, name);
  }
}

}  // namespace ascsim
