#include "sim/check/finding.h"

#include <fmt/core.h>

#include <stdexcept>

#include "sim/isa/block_layout.h"

namespace ascsim {
namespace {

struct KindRow {
  FindingKind kind;
  const char* name;
  Severity severity;
};

#define ASCSIM_ROW(kind, name, severity) {FindingKind::kind, name, Severity::severity},
constexpr KindRow kKinds[] = {ASCSIM_FINDING_KINDS(ASCSIM_ROW)};
#undef ASCSIM_ROW

std::string place_prefix(Site site) {
  return site.line == 0 ? "" : fmt::format("{}:{}: ", site.file, site.line);
}

}  // namespace

const char* name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

const char* name_of(FindingKind kind) { return kKinds[static_cast<int>(kind)].name; }

Severity default_severity(FindingKind kind) { return kKinds[static_cast<int>(kind)].severity; }

FindingKind finding_kind_named(std::string_view name) {
  std::string known;
  for (const KindRow& row : kKinds) {
    if (name == row.name) return row.kind;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", row.name);
  }
  throw std::invalid_argument(
      fmt::format("'{}' is not a kind of finding; the kinds are {}", name, known));
}

std::string to_string(const Finding& finding) {
  std::string text = fmt::format("{}{}: {}", place_prefix(finding.site),
                                 name_of(finding.severity.value_or(default_severity(finding.kind))),
                                 finding.message);
  if (finding.count > 1 && finding.block >= 0) {
    text += fmt::format(" ({} times, first in {})", finding.count, name_of_block(finding.block));
  } else if (finding.count > 1) {
    text += fmt::format(" ({} times)", finding.count);
  } else if (finding.block >= 0) {
    text += fmt::format(" ({})", name_of_block(finding.block));
  }
  text += fmt::format(" [{}]", name_of(finding.kind));
  for (const Note& note : finding.notes) {
    text += fmt::format("\n{}note: {}", place_prefix(note.site), note.message);
  }
  return text;
}

}  // namespace ascsim
