// The listener that makes a launch's Profile. It is on by default, so each event must be cheap.
#pragma once

#include <memory>
#include <vector>

#include "models/chip.h"
#include "sim/isa/block_layout.h"
#include "sim/report/critical_path.h"
#include "sim/report/profile.h"

namespace ascsim {

class Profiler final : public Listener {
 public:
  // `layout` is that of the launch on this chip.
  Profiler(const Chip& chip, const BlockLayout& layout, bool timeline,
           const CoreKind& vector_kind = vector_core(0));

  void on_instruction(const InstructionEvent& event) override;
  void on_plain_code(const PlainCodeEvent& event) override;
  void on_element_accesses(const ElementAccessesEvent& event) override;
  void on_function(int /*core*/, Site site,
                   const std::shared_ptr<const FunctionBreakdown>& breakdown) override {
    functions_.add(site, breakdown);
  }
  // `report` is that of the launch, which ran to its end.
  std::shared_ptr<Profile> finish(const Report& report);

 private:
  // The runs of one numbered stretch of plain C++, on one kind of core. They are added to the
  // profiles of its lines only at the end.
  struct Stretch {
    std::vector<PlainCode::Line> lines;
    double cycles = 0;
    Site site{};  // as in a BusySpan
    bool cube = false;
    std::int64_t runs = 0;
  };

  // The critical path charges its time to accounts, which stand for calls and stretches in turn.
  static std::uint32_t call_account(std::size_t call) { return 2 * call; }
  static std::uint32_t stretch_account(std::size_t stretch) { return 2 * stretch + 1; }
  std::size_t accounts() const { return 2 * std::max(profile_.calls.size(), stretches_.size()); }

  void add_stretch(const Stretch& stretch, double critical);
  std::uint32_t call_of(const Instruction& instruction, Pipe pipe, bool cube);
  // The table's entry for a call, or the empty one where it belongs.
  std::uint32_t& entry_of(Site site, const char* call, Pipe pipe, bool issue, bool cube);

  Chip chip_;
  FunctionTally functions_;
  std::vector<PerPipe<int>> track_of_;  // by core
  Profile profile_;
  std::vector<std::uint32_t> table_;  // a hash table of indices into profile_.calls
  std::vector<Stretch> stretches_;
  // Scratch for on_element_accesses(): the calls of one event, and the cycles of each by its index.
  std::vector<std::uint32_t> accessing_calls_;
  std::vector<double> access_cycles_;
  CriticalPath path_;
};

}  // namespace ascsim
