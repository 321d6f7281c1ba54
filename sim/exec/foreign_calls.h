// A call that needs a pipe or a memory of the other kind of core does nothing, as on a device.
// Mixed kernels rely on that, so such a call is reported only if no core ever runs its line.
#pragma once

#include <bitset>
#include <vector>

#include "sim/check/findings.h"
#include "sim/exec/execution_listener.h"
#include "sim/isa/block_layout.h"

namespace ascsim {

// Leaves such a call. perform() catches it.
struct ForeignCall {};

// It must listen to the records of a launch that has both kinds of core.
class ForeignCalls final : public ExecutionListener {
 public:
  void note_skipped(const char* call, Site site, int block);
  void on_record(const CoreState& /*core*/, const Instruction& record) override {
    lines_run_.set(record.site.line % lines_run_.size());
  }
  void report(const BlockLayout& layout, Findings& findings) const;

 private:
  struct Skipped {
    const char* call;
    Site site;
    int block;
  };

  std::vector<Skipped> skipped_;
  std::bitset<1 << 14> lines_run_;  // of any file, so a finding may be missed but is never false
};

}  // namespace ascsim
