#include "sim/calls/matmul/service.h"

#include <fmt/core.h>

#include "sim/abi/matmul.h"

namespace ascsim {

MatmulService& MatmulService::of(const Operation& op) {
  LaunchState& launch = op.core.launch();
  if (!launch.matmul) {
    launch.matmul = std::make_shared<MatmulService>(launch.memory);
    op.approximate("Matmul");
    op.approximate("the choices of Matmul's tiler");
  }
  return *launch.matmul;
}

MatmulService::~MatmulService() {
  for (const auto& [key, held] : staging_) {
    if (held.value != nullptr) memory_.free(held.value->data);
  }
}

MatmulService::Mailbox& MatmulService::mailbox(const Core& core) {
  const BlockLayout& layout = core.launch().layout;
  Held<Mailbox>& held = mailboxes_[layout.slot_of(core.index())];
  const int group = layout.group_of(core.block());
  if (held.holder != group) held = {group};
  return held.value;
}

void* MatmulService::block_memory(const Core& core, std::int64_t bytes) {
  Held<std::vector<std::byte>>& held = block_memory_[core.index()];
  if (held.holder != core.block()) held = {core.block(), std::vector<std::byte>(bytes)};
  return held.value.data();
}

// Each block gets new memory, since nothing orders it after the core's earlier blocks.
const GmBuffer& MatmulService::staging(const Core& core, int purpose, std::int64_t bytes) {
  Held<GmBuffer*>& held = staging_[{core.index(), purpose}];
  if (held.holder == core.block() && held.value->bytes >= bytes) return *held.value;
  if (held.value != nullptr) memory_.free(std::exchange(held, {}).value->data);
  held = {core.block(),
          &memory_.allocate(round_up(bytes + 1, kGmAlignment), "Matmul's system workspace")};
  held.value->scratch = true;
  return *held.value;
}

namespace abi::matmul {

void work(Work kind, Site site) {
  perform("Matmul", site, [&](Operation& op) {
    MatmulService::of(op);
    const Chip::MatmulCycles cycles = op.core.launch().chip.matmul_cycles();
    const int spent = kind == Work::call   ? cycles.call
                      : kind == Work::step ? cycles.step
                      : kind == Work::load ? cycles.load
                                           : cycles.constant_step;
    op.issue(ScalarCycles{static_cast<std::uint32_t>(spent)});
  });
}

void reject(const char* call, const char* message, Site site) {
  perform(call, site, [&](Operation& op) {
    op.stop(FindingKind::invalid_argument, fmt::format("{} {}", call, message));
  });
  __builtin_unreachable();
}

void warn(const char* call, const char* message, Site site) {
  perform(call, site, [&](Operation& op) { op.warn(FindingKind::invalid_argument, message); });
}

void* block_memory(std::int64_t bytes, Site site) {
  return perform("Matmul", site,
                 [&](Operation& op) { return MatmulService::of(op).block_memory(op.core, bytes); });
}

std::int64_t capacity(Space space, Site site) {
  return perform("Matmul", site, [&](Operation& op) {
    const Chip& chip = op.core.launch().chip;
    return space == Space::l1    ? chip.l1_bytes()
           : space == Space::l0a ? chip.l0a_bytes()
           : space == Space::l0b ? chip.l0b_bytes()
           : space == Space::l0c ? chip.l0c_bytes()
                                 : chip.bias_table_bytes();
  });
}

GmRef staging(int purpose, std::int64_t bytes, Site site) {
  return perform("Matmul", site, [&](Operation& op) {
    return GmRef{MatmulService::of(op).staging(op.core, purpose, bytes).data};
  });
}

}  // namespace abi::matmul
}  // namespace ascsim
