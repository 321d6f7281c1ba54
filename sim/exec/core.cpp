#include "sim/exec/core.h"

#include <fmt/core.h>

#include "sim/abi/system.h"
#include "sim/exec/block_locals.h"
#include "sim/exec/operation.h"

std::int64_t block_idx = 0;
std::int64_t block_num = 1;
std::int64_t sub_block_idx = 0;
std::int64_t sub_block_num = 1;
// The UB of the core that ran last, for python/ascsim/_toolchain/gdb_printers.py.
const void* ascsim_ub_data = nullptr;
std::int64_t ascsim_ub_bytes = 0;

namespace ascsim {

void Core::begin_block(LaunchState& launch, const CoreKind& kind, int index, int block) {
  launch_ = &launch;
  checks_ = launch.options.checks;
  timed_ = launch.options.timing;
  returned_ = false;
  operation_ = nullptr;
  in_body_ = false;
  last_site_ = Site{};
  state.arch = launch.chip.arch();
  state.index = index;
  state.begin_block(kind, block, launch.chip.saturates_float16());
  gates.begin_block(kind);
  memory_owners.fill(-1);
  pending_results.clear();
  raw_accesses = {};
  callers = 0;
  stream.begin_block(launch.listeners, launch.kernel.auto_sync, launch.report.instructions);
  block_locals::reset(index);
  fiber_.start(run_block);
}

void Core::run_block() {
  Core& core = *current_;
  try {
    core.in_body_ = true;
    core.launch_->kernel.body();
    if (core.gates.has_waits()) {
      perform("the end of the kernel", core.last_site_,
              [&](Operation& /*op*/) { core.gates.pass_all(core); });
    }
    core.in_body_ = false;
    core.returned_ = true;
  } catch (const std::exception& error) {
    core.in_body_ = false;
    core.stop({FindingKind::crash, core.last_site_,
               fmt::format("the kernel threw an exception after this call: {}", error.what())});
  } catch (...) {
    core.in_body_ = false;
    core.stop(
        {FindingKind::crash, core.last_site_, "the kernel threw an exception after this call"});
  }
  core.abandon();
}

bool Core::resume() {
  const BlockLayout& blocks = launch_->layout;
  sub_block_num = is_cube_block(block()) ? 1 : blocks.vector_cores;
  sub_block_idx = block() % sub_block_num;
  block_idx = blocks.group_of(block());
  block_num = blocks.groups;
  ascsim_ub_data = ub().base();
  ascsim_ub_bytes = ub().size();
  current_ = this;
  block_locals::bring_in(index());
  fiber_.resume();
  block_locals::put_away(index());
  current_ = nullptr;
  ub().complete_changeable_loads();  // other cores may now change GM
  stream.issue_scalar_work();
  if (!returned_) return false;
  if (!is_cube_block(block())) launch_->record_budget(layout());
  try {
    stream.end_block();
  } catch (Fault& fault) {
    stop(std::move(fault.finding));
  }
  return true;
}

void Core::stop(Finding finding) {
  if (finding.block < 0 && finding.kind != FindingKind::deadlock) finding.block = block();
  launch_->findings.add_stop(std::move(finding));
  launch_->stopped = true;
  if (!is_cube_block(block())) launch_->record_budget(layout());
}

}  // namespace ascsim
