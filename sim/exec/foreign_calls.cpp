#include "sim/exec/foreign_calls.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim {

void ForeignCalls::note_skipped(const char* call, Site site, int block) {
  if (std::ranges::find(skipped_, site, &Skipped::site) == skipped_.end()) {
    skipped_.push_back({call, site, block});
  }
}

void ForeignCalls::report(const BlockLayout& layout, Findings& findings) const {
  const bool is_mixed = layout.cube_cores > 0 && layout.vector_cores > 0;
  for (const Skipped& skipped : skipped_) {
    if (lines_run_.test(skipped.site.line % lines_run_.size())) continue;
    const bool on_cube = is_cube_block(skipped.block);
    const char* const needed = on_cube ? "vector" : "cube";
    const auto describe = [&](Finding& finding) {
      finding.message = fmt::format("{} needs a {} core, so it does nothing on this {} core",
                                    skipped.call, needed, on_cube ? "cube" : "vector");
      finding.notes = {{Site{}, is_mixed
                                    ? fmt::format("no {} core reaches this line", needed)
                                    : fmt::format("the kernel's type has no {} cores; declare it "
                                                  "__mix__(1, 2), or KERNEL_TYPE_MIX_AIC_1_2",
                                                  needed)}};
    };
    findings.add(FindingKind::kernel_type, skipped.block, skipped.site, Site{}, describe,
                 is_mixed ? Severity::warning : Severity::error);
  }
}

}  // namespace ascsim
