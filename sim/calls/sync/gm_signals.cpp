// Ordering between cores by polling slots in GM.
#include "sim/calls/sync/gm_signals.h"

#include "sim/calls/library_state.h"
#include "sim/calls/sync/cross_core_flags.h"

namespace ascsim::abi {
namespace {

constexpr std::int64_t kGroupScratchBytes = 1600;
constexpr std::int64_t kGroupSlotPitch = 512 / kBlockBytes;

// A workspace of 32-byte slots, each with a count in its first word. The device moves them with
// small copies; here they are scalar accesses, so their time is approximate.
class Slots {
 public:
  Slots(Operation& op, const GmRef& slots) : op_(op), slots_(slots) {
    if (is_cube_block(op.core.block())) throw ForeignCall{};
    op.approximate();
    drain_pipes(op);
  }
  Slots(Operation& op, const GmRef& slots, const LocalRef& scratch, std::int64_t scratch_bytes)
      : Slots(op, slots) {
    op.write("ubWorkspace", scratch, {.bytes = scratch_bytes});
    op.issue_scalar();
  }

  std::int32_t read(std::int64_t slot) {
    const GmOperand gm = access(slot, AccessMode::read);
    op_.require_written({gm.address(), gm.address() + kWord});
    std::int32_t count = 0;
    gm.load(&count, 0, kWord);
    op_.issue(ScalarAccess{gm.address(), Space::gm, false, false});
    return count;
  }

  void write(std::int64_t slot, std::int32_t count) {
    const GmOperand gm = access(slot, AccessMode::atomic);
    gm.store(0, &count, kWord);
    op_.issue(ScalarAccess{gm.address(), Space::gm, true, false});
  }

  std::int32_t count_up(std::int64_t slot) {
    const std::int32_t count = read(slot) + 1;
    write(slot, count);
    return count;
  }

  template <class Ready>
  void poll(std::int64_t slot, Ready ready) {
    while (!ready(read(slot))) op_.core.scheduler().note_failed_poll(op_.core);
  }

 private:
  static constexpr std::int64_t kWord = sizeof(std::int32_t);

  GmOperand access(std::int64_t slot, AccessMode mode) {
    op_.core.scheduler().before_shared_access(op_.core);
    return op_.use("gmWorkspace", slots_.advanced(slot * kBlockBytes), {.bytes = kWord}, mode,
                   {.signal = true});
  }

  Operation& op_;
  GmRef slots_;
};

// The slot of an IBSet or IBWait goes from `from` to the other of 0 and 1.
void flip_slot(Operation& op, const GmRef& gm, const LocalRef& scratch, std::int64_t block,
               std::int64_t event, std::int32_t from) {
  const std::int64_t blocks = op.core.blocks_of_kind();
  const std::int64_t slot = op.in_range("eventID", event, 0, INT32_MAX) * blocks +
                            op.in_range("blockIdx", block, 0, blocks - 1);
  if (op.core.launch().layout.groups > op.core.launch().layout.slots) {
    op.warn(FindingKind::deadlock,
            "can hang a launch that has more blocks than the chip has cores");
  }
  Slots slots(op, gm, scratch, kBlockBytes);
  slots.poll(slot, [&](std::int32_t count) { return count == from; });
  slots.write(slot, 1 - from);
}

std::int64_t block_order_scratch(const Operation& op) {
  return (op.core.blocks_of_kind() + 1) * kBlockBytes;
}

}  // namespace

void sync_all(const GmRef& gm, const LocalRef& scratch, std::int64_t cores, Site site) {
  perform("SyncAll", site, [&](Operation& op) {
    const std::int64_t blocks = op.core.blocks_of_kind();
    if (op.in_range("usedCores", cores, 0, blocks) == 0) cores = blocks;
    Slots slots(op, gm, scratch, cores * kBlockBytes);
    expect_room(op, "ubWorkspace", scratch, cores * kBlockBytes, blocks * kBlockBytes);
    const std::int64_t address = peek(op, "gmWorkspace", gm, 0).address();
    op.core.launch().sync_workspaces.insert(bytes_from(address, blocks * kBlockBytes));
    const std::int32_t round = slots.count_up(op.core.block());
    for (std::int64_t other = 0; other < cores; ++other) {
      slots.poll(other, [&](std::int32_t count) { return count >= round; });
    }
  });
}

void signal_block(const GmRef& gm, const LocalRef& scratch, std::int64_t block, std::int64_t event,
                  Site site) {
  perform("IBSet", site, [&](Operation& op) { flip_slot(op, gm, scratch, block, event, 0); });
}

void await_block(const GmRef& gm, const LocalRef& scratch, std::int64_t block, std::int64_t event,
                 Site site) {
  perform("IBWait", site, [&](Operation& op) { flip_slot(op, gm, scratch, block, event, 1); });
}

// A block's slot counts its calls of NotifyNextBlock.
void start_block_order(const GmRef& gm, const LocalRef& scratch, Site site) {
  perform("InitDetermineComputeWorkspace", site, [&](Operation& op) {
    Slots(op, gm, scratch, block_order_scratch(op)).write(op.core.block(), 0);
    op.core.library.block_order_waits = 0;
    meet_vector_cores(op, {PIPE_ALL, PIPE_ALL});
  });
}

void await_previous_block(const GmRef& gm, const LocalRef& scratch, Site site) {
  perform("WaitPreBlock", site, [&](Operation& op) {
    const int block = op.core.block();
    std::optional<std::int32_t>& waits = op.core.library.block_order_waits;
    if (!waits) op.warn(FindingKind::invalid_argument, "needs InitDetermineComputeWorkspace first");
    // Block 0 follows the last block's previous round.
    const std::int32_t needed = waits.value_or(0) + (block > 0 ? 1 : 0);
    waits = waits.value_or(0) + 1;
    Slots(op, gm, scratch, block_order_scratch(op))
        .poll(block > 0 ? block - 1 : op.core.blocks_of_kind() - 1,
              [&](std::int32_t count) { return count >= needed; });
  });
}

void notify_next_block(const GmRef& gm, const LocalRef& scratch, Site site) {
  perform("NotifyNextBlock", site, [&](Operation& op) {
    Slots(op, gm, scratch, block_order_scratch(op)).count_up(op.core.block());
  });
}

void arrive_in_group(const GmRef& gm, std::int64_t member, std::int64_t members, Site site) {
  perform("GroupBarrier::Arrive", site, [&](Operation& op) {
    check_top_of_ub(op, kGroupScratchBytes, Severity::warning);
    Slots(op, gm).count_up(op.in_range("arriveIndex", member, 0, members - 1) * kGroupSlotPitch);
  });
}

void await_group(const GmRef& gm, std::int64_t members, std::int32_t round, Site site) {
  perform("GroupBarrier::Wait", site, [&](Operation& op) {
    Slots slots(op, gm);
    for (std::int64_t member = 0; member < members; ++member) {
      slots.poll(member * kGroupSlotPitch, [&](std::int32_t count) { return count >= round; });
    }
  });
}

}  // namespace ascsim::abi

namespace ascsim {

void excuse_workspace_zeroing(const LaunchState& launch, Finding& finding) {
  if (finding.kind != FindingKind::race || launch.options.policy.fatal.contains(finding.kind))
    return;
  std::int64_t inside = 0;
  launch.sync_workspaces.for_each_in(finding.bytes, [&](Range range) { inside += range.size(); });
  if (inside == 0 || inside < finding.bytes.size()) return;
  finding.severity = Severity::warning;
  finding.notes.back() = {Site{},
                          "the vendor allows every block to zero SyncAll's workspace, but a late "
                          "one can erase an early one's signal: zero it on the host"};
}

}  // namespace ascsim
