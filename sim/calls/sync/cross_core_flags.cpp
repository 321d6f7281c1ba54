#include "sim/calls/sync/cross_core_flags.h"

#include <fmt/core.h>

#include "sim/abi/scalar_signal.h"
#include "sim/calls/library_state.h"
#include "sim/isa/cross_core_counters.h"

namespace ascsim {
namespace {

// The flags that SyncAll uses.
constexpr std::uint8_t kCubeCoresMet = 11;
constexpr std::uint8_t kVectorCoresArrived = 12;
constexpr std::uint8_t kAllCoresMet = 13;
constexpr std::uint8_t kVectorCoresMet = 14;

constexpr int kPartnerMode = 4;

// The number of the counter that a flag's id stands for.
std::uint8_t counter_of(const Operation& op, int mode, std::int64_t id) {
  if (mode != kPartnerMode) return op.narrow<std::uint8_t>("flagId", id, "", /*bits=*/4);
  const int bits = is_cube_block(op.core.block()) ? 5 : 4;
  return kFirstPartnerCounter + op.narrow<std::uint8_t>("flagId", id, "", bits);
}

CoreGroup group_of_mode(const Operation& op, int mode) {
  if (mode != kPartnerMode) return static_cast<CoreGroup>(op.in_range("modeId", mode, 0, 2));
  op.require(Arch::dav_3510, "A cross-core flag in mode 4");
  return CoreGroup::one_partner;
}

// A kernel that declares no type gets one from the device's compiler, which we cannot foresee.
void check_kernel_type(const Operation& op, CoreGroup group) {
  const abi::KernelType& type = op.core.launch().type;
  if (type.source == abi::KernelType::Source::none) return;
  if (group == CoreGroup::pair && type.cube_cores == 0) {
    op.warn(FindingKind::kernel_type,
            "in mode 1 joins the two vector cores of a block; declare the kernel __mix__(1, 2)");
  } else if (!type.mixed) {
    op.warn(FindingKind::kernel_type,
            type.cube_cores == 0
                ? "uses hardware flags, which a vector-only kernel is not given; declare it "
                  "__mix__(0, 1), or KERNEL_TYPE_MIX_AIV_1_0"
                : "uses hardware flags, which a cube-only kernel is not given; declare it "
                  "__mix__(1, 0), or KERNEL_TYPE_MIX_AIC_1_0");
  }
}

void check_flag_clash(const Operation& op) {
  if (op.core.library.has_synced_all && op.core.library.has_used_sync_all_flags) {
    op.warn(
        FindingKind::invalid_argument,
        "clashes with an earlier call: a kernel that calls SyncAll must leave it flags 11 to 14");
  }
}

// The type has cube cores, but the source could not be built for them.
void require_cube_build(const Operation& op) {
  const LaunchState& launch = op.core.launch();
  if (launch.type.cube_cores > launch.layout.cube_cores) {
    op.stop(FindingKind::not_modelled,
            fmt::format("{} needs the cube cores, which run only kernels that clang has built; "
                        "install clang 14 or later",
                        op.call));
  }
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

void await_flag(Operation& op, WaitCrossCore wait) {
  op.core.gates.wait(op.core, op.call, op.site, wait);
}

// The vector cores report to their cube core, the cube cores meet, and each then answers.
void meet_all_cores(Operation& op) {
  const BlockLayout& layout = op.core.launch().layout;
  if (layout.cube_cores == 0 || layout.vector_cores == 0) {
    require_cube_build(op);
    op.stop(
        FindingKind::deadlock,
        fmt::format("SyncAll<false> waits for {} cores, which this kernel's type does not have, "
                    "so the kernel would hang on the device",
                    layout.cube_cores == 0 ? "cube" : "vector"));
  }
  drain_pipes(op);
  if (!is_cube_block(op.core.block())) {
    op.issue(Pipe::mte3, SetCrossCore{CoreGroup::other_kind, kVectorCoresArrived});
    return await_flag(op, {kAllCoresMet});
  }
  await_flag(op, {kVectorCoresArrived});
  op.issue(Pipe::fixpipe, SetCrossCore{CoreGroup::all, kCubeCoresMet});
  await_flag(op, {kCubeCoresMet});
  op.issue(Pipe::fixpipe, SetCrossCore{CoreGroup::other_kind, kAllCoresMet});
}

}  // namespace

void meet_vector_cores(Operation& op, abi::Event pipes) {
  const Pipe trigger = sync_all_pipe(op, pipes.from);
  if (trigger == Pipe::scalar) drain_pipes(op);
  op.issue(trigger == Pipe::scalar ? Pipe::mte3 : trigger,
           SetCrossCore{CoreGroup::all, kVectorCoresMet});
  await_flag(op, {kVectorCoresMet, sync_all_pipe(op, pipes.to)});
}

namespace {

void send_flag(Operation& op, int mode, pipe_t pipe, std::int64_t id) {
  const SetCrossCore flag{group_of_mode(op, mode), counter_of(op, mode, id)};
  const int block = op.core.block();
  if (flag.group == CoreGroup::pair && is_cube_block(block)) throw ForeignCall{};
  check_kernel_type(op, flag.group);
  if (route_of(flag, block, op.core.launch().layout).receivers.size() <= 0) {
    require_cube_build(op);
    return op.warn(FindingKind::kernel_type,
                   "signals a core that the kernel's type does not have; declare it "
                   "__mix__(1, 2), or KERNEL_TYPE_MIX_AIC_1_2");
  }
  if (flag.id >= kCubeCoresMet && flag.id <= kVectorCoresMet &&
      !std::exchange(op.core.library.has_used_sync_all_flags, true)) {
    check_flag_clash(op);
  }
  op.issue(pipe_of(op, pipe), flag);
}

}  // namespace

void abi::set_cross_core_flag(int mode, pipe_t pipe, std::int64_t id, Site site) {
  perform("CrossCoreSetFlag", site, [&](Operation& op) {
    if (pipe == PIPE_S && mode != kPartnerMode) {
      op.stop(FindingKind::invalid_argument, "CrossCoreSetFlag does not take PIPE_S");
    }
    send_flag(op, mode, pipe, id);
  });
}

void abi::set_cross_core_flag_on_scalar_pipe(int mode, std::int64_t id, Site site) {
  perform("CrossCoreSetFlag", site, [&](Operation& op) { send_flag(op, mode, PIPE_S, id); });
}

void abi::wait_cross_core_flag(int mode, pipe_t pipe, std::int64_t id, Site site) {
  perform("CrossCoreWaitFlag", site, [&](Operation& op) {
    if (mode > 1) require_cube_build(op);
    if (op.arch() == Arch::dav_2201) return await_flag(op, {counter_of(op, 0, id)});
    const Pipe holds = pipe == PIPE_ALL ? Pipe::scalar : pipe_of(op, pipe);
    if (!op.core.gates.has(holds)) throw ForeignCall{};
    await_flag(op, {counter_of(op, mode, id), holds});
  });
}

void abi::sync_all(bool vector_cores_only, Event pipes, Site site) {
  perform("SyncAll", site, [&](Operation& op) {
    if (vector_cores_only && is_cube_block(op.core.block())) throw ForeignCall{};
    check_kernel_type(op, CoreGroup::all);
    if (!std::exchange(op.core.library.has_synced_all, true)) check_flag_clash(op);
    vector_cores_only ? meet_vector_cores(op, pipes) : meet_all_cores(op);
  });
}

}  // namespace ascsim
