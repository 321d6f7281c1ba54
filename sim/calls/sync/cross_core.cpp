// Ordering between cores: by hardware flags, and by polling slots in GM.
#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim::abi {
namespace {

constexpr std::uint8_t kSyncAllFlag = 14;
constexpr std::uint8_t kFirstSyncAllFlag = 11;  // the device's SyncAll has four
constexpr std::int64_t kGroupScratchBytes = 1600;
constexpr std::int64_t kGroupSlotPitch = 512 / kBlockBytes;

std::uint8_t cross_core_id(const Operation& op, std::int64_t id) {
  return op.narrow<std::uint8_t>("flagId", id, "", /*bits=*/4);
}

// A kernel that declares no type gets one from the device's compiler, which we cannot foresee.
void check_kernel_type(const Operation& op, CoreGroup group) {
  const KernelType& type = op.core.launch().type;
  if (type.source == KernelType::Source::none) return;
  if (group == CoreGroup::pair && type.cube_cores == 0) {
    op.warn(FindingKind::kernel_type,
            "in mode 1 joins the two vector cores of a block; declare the kernel __mix__(1, 2)");
  } else if (!type.mixed) {
    op.warn(FindingKind::kernel_type,
            "uses hardware flags, which a vector-only kernel is not given; declare it __mix__(0, "
            "1), or KERNEL_TYPE_MIX_AIV_1_0");
  }
}

void check_flag_clash(const Operation& op) {
  if (op.core.library.has_synced_all && op.core.library.has_used_sync_all_flags) {
    op.warn(
        FindingKind::invalid_argument,
        "clashes with an earlier call: a kernel that calls SyncAll must leave it flags 11 to 14");
  }
}

void await_cross_core(Operation& op, WaitCrossCore wait) {
  if (op.core.launch().type.cube_cores > 0 &&
      !op.core.launch().sync->has_unmatched_set(op.core.index(), wait.id)) {
    op.stop(FindingKind::not_modelled,
            fmt::format("{} waits for a cube core, which ascsim does not run", op.call));
  }
  if (wait.holds != Pipe::scalar &&
      !op.core.launch().sync->has_unmatched_set(op.core.index(), wait.id)) {
    op.stop(FindingKind::not_modelled,
            fmt::format("{} holds one pipe for a flag that its own block has yet to set; ascsim "
                        "computes values in program order, so move the set ahead of the wait",
                        op.call));
  }
  op.issue(Pipe::scalar, wait);
  op.core.scheduler().after_cross_core_wait(op.core);
}

// The scalar pipe stands for all.
Pipe sync_all_pipe(const Operation& op, pipe_t pipe) {
  if (pipe == PIPE_ALL) return Pipe::scalar;
  op.require(Arch::dav_3510, "SyncAll with a SyncAllConfig");
  if (pipe != PIPE_MTE2 && pipe != PIPE_MTE3) {
    op.stop(FindingKind::invalid_argument,
            "a SyncAllConfig takes only PIPE_MTE2, PIPE_MTE3 and PIPE_ALL");
  }
  return pipe_of(op, pipe);
}

void run_sync_all(Operation& op, Event pipes) {
  const Pipe trigger = sync_all_pipe(op, pipes.from);
  if (trigger == Pipe::scalar) op.issue(Pipe::scalar, Barrier{});
  op.issue(trigger == Pipe::scalar ? Pipe::mte3 : trigger,
           SetCrossCore{CoreGroup::all, kSyncAllFlag});
  await_cross_core(op, {kSyncAllFlag, sync_all_pipe(op, pipes.to)});
}

// A workspace of 32-byte slots, each with a count in its first word. The device moves them with
// small copies; here they are scalar accesses, so their time is approximate.
class Slots {
 public:
  Slots(Operation& op, const GmRef& slots) : op_(op), slots_(slots) {
    op.approximate();
    op.issue(Pipe::scalar, Barrier{});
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
  const std::int64_t blocks = op.core.launch().blocks;
  const std::int64_t slot = op.in_range("eventID", event, 0, INT32_MAX) * blocks +
                            op.in_range("blockIdx", block, 0, blocks - 1);
  if (blocks > op.core.launch().cores) {
    op.warn(FindingKind::deadlock,
            "can hang a launch that has more blocks than the chip has cores");
  }
  Slots slots(op, gm, scratch, kBlockBytes);
  slots.poll(slot, [&](std::int32_t count) { return count == from; });
  slots.write(slot, 1 - from);
}

std::int64_t block_order_scratch(const Operation& op) {
  return (op.core.launch().blocks + 1) * kBlockBytes;
}

}  // namespace

void set_cross_core_flag(int mode, pipe_t pipe, std::int64_t id, Site site) {
  perform("CrossCoreSetFlag", site, [&](Operation& op) {
    if (mode > 1) {
      op.stop(FindingKind::not_modelled,
              fmt::format("CrossCoreSetFlag in mode {} signals the cube unit, which ascsim does "
                          "not model",
                          mode));
    }
    if (pipe == PIPE_S)
      op.stop(FindingKind::invalid_argument, "CrossCoreSetFlag does not take PIPE_S");
    const SetCrossCore flag{mode == 0 ? CoreGroup::all : CoreGroup::pair, cross_core_id(op, id)};
    check_kernel_type(op, flag.group);
    if (flag.id >= kFirstSyncAllFlag && flag.id <= kSyncAllFlag &&
        !std::exchange(op.core.library.has_used_sync_all_flags, true)) {
      check_flag_clash(op);
    }
    op.issue(pipe_of(op, pipe), flag);
  });
}

void wait_cross_core_flag(pipe_t pipe, std::int64_t id, Site site) {
  perform("CrossCoreWaitFlag", site, [&](Operation& op) {
    const bool holds_all = op.arch() == Arch::dav_2201 || pipe == PIPE_ALL;
    await_cross_core(op, {cross_core_id(op, id), holds_all ? Pipe::scalar : pipe_of(op, pipe)});
  });
}

void sync_all(bool vector_cores_only, Event pipes, Site site) {
  perform("SyncAll", site, [&](Operation& op) {
    if (!vector_cores_only) {
      op.stop(FindingKind::not_modelled,
              "SyncAll<false> also waits for the cube cores, which ascsim does not model; a "
              "vector-only kernel would hang in it");
    }
    check_kernel_type(op, CoreGroup::all);
    if (!std::exchange(op.core.library.has_synced_all, true)) check_flag_clash(op);
    run_sync_all(op, pipes);
  });
}

void sync_all(const GmRef& gm, const LocalRef& scratch, std::int64_t cores, Site site) {
  perform("SyncAll", site, [&](Operation& op) {
    const std::int64_t blocks = op.core.launch().blocks;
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
    run_sync_all(op, {PIPE_ALL, PIPE_ALL});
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
        .poll(block > 0 ? block - 1 : op.core.launch().blocks - 1,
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
