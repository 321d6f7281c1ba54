#include "sim/lowering/auto_sync.h"

#include <bit>

namespace ascsim::lowering {
namespace {

void raise_stamps(std::vector<std::uint64_t>& stamps, Range indices, std::uint64_t instruction) {
  if (indices.empty()) return;
  if (std::ssize(stamps) < indices.end) stamps.resize(indices.end);
  for (std::int64_t i = indices.begin; i < indices.end; ++i) {
    stamps[i] = std::max(stamps[i], instruction);
  }
}

// Each stamp stands for `unit` bytes.
inline std::uint64_t latest_stamp(const std::vector<std::uint64_t>& stamps, Range bytes,
                                  std::int64_t unit) {
  std::uint64_t latest = 0;
  const std::int64_t end = std::min(ceil_div(bytes.end, unit), std::ssize(stamps));
  for (std::int64_t i = bytes.begin / unit; i < end; ++i) latest = std::max(latest, stamps[i]);
  return latest;
}

}  // namespace

void AutoSync::BlockStamps::clear() {
  blocks_.clear();
  groups_.clear();
}

void AutoSync::BlockStamps::stamp(const LocalUse& use) {
  const Range groups{ceil_div(use.begin, kGroupBlocks), use.end / kGroupBlocks};
  if (groups.empty()) return raise_stamps(blocks_, {use.begin, use.end}, use.instruction);
  raise_stamps(blocks_, {use.begin, groups.begin * kGroupBlocks}, use.instruction);
  raise_stamps(groups_, groups, use.instruction);
  raise_stamps(blocks_, {groups.end * kGroupBlocks, use.end}, use.instruction);
}

inline std::uint64_t AutoSync::BlockStamps::latest(Range bytes) const {
  if (blocks_.empty() && groups_.empty()) return 0;
  return std::max(latest_stamp(blocks_, bytes, kBlockBytes),
                  latest_stamp(groups_, bytes, kGroupBlocks * kBlockBytes));
}

void AutoSync::reset(const CoreKind& kind) {
  queued_pipes_.assign(kind.pipes.begin() + 1, kind.pipes.end());
  recent_slots_ = 0;
  last_conflict_ = {};
  quiet_.forget();
  for (auto& pipe : blocks_) {
    for (auto& stamps : pipe) stamps.clear();
  }
  gm_buffers_.clear();
}

void AutoSync::note_local(Pipe pipe, bool write, Range bytes, std::uint64_t instruction) {
  quiet_.forget();
  last_conflict_[1][pipe] = instruction;
  if (write) last_conflict_[0][pipe] = instruction;
  const LocalUse use{static_cast<std::int32_t>(bytes.begin / kBlockBytes),
                     static_cast<std::int32_t>(ceil_div(bytes.end, kBlockBytes)), pipe, write,
                     instruction};
  const std::uint32_t key =
      ((use.begin << (kPipeBits + 1)) + index_of(pipe) * 2 + (write ? 1 : 0)) ^ use.end << 16;
  const std::uint32_t slot = key * 0x9E3779B1U >> 26;
  LocalUse& old = recent_[slot];
  if ((recent_slots_ >> slot & 1) != 0 &&
      (old.begin != use.begin || old.end != use.end || old.pipe != pipe || old.write != write)) {
    stamp(old);
  }
  old = use;
  recent_slots_ |= std::uint64_t{1} << slot;
}

void AutoSync::note_gm(Pipe pipe, bool write, std::int64_t buffer, Range bytes,
                       std::uint64_t instruction) {
  auto entry = gm_buffers_.begin();
  while (entry != gm_buffers_.end() && entry->first != buffer) ++entry;
  if (entry == gm_buffers_.end()) entry = gm_buffers_.insert(entry, {buffer, {}});
  GmUse& use = entry->second[pipe][write];
  use = {instruction, use.hull | bytes};
}

PerPipe<std::uint64_t> AutoSync::needs_in_local(bool write, Range bytes,
                                                const PerPipe<std::uint64_t>& awaited) {
  for (; recent_slots_ != 0; recent_slots_ &= recent_slots_ - 1) {
    stamp(recent_[std::countr_zero(recent_slots_)]);
  }
  PerPipe<std::uint64_t> needs{};
  for (const auto [pipe, role] : queued_pipes_) {
    if (last_conflict_[write][pipe] <= awaited[pipe]) continue;
    for (int wrote = write ? 0 : 1; wrote < 2; ++wrote) {
      needs[pipe] = std::max(needs[pipe], blocks_[pipe][wrote].latest(bytes));
    }
  }
  return needs;
}

PerPipe<std::uint64_t> AutoSync::needs_in_gm(bool write, std::int64_t buffer, Range bytes) const {
  PerPipe<std::uint64_t> needs{};
  for (const auto& [address, stamps] : gm_buffers_) {
    if (address != buffer) continue;
    for (const auto [pipe, role] : queued_pipes_) {
      for (int wrote = write ? 0 : 1; wrote < 2; ++wrote) {
        const GmUse& use = stamps[pipe][wrote];
        if (use.hull.overlaps(bytes)) needs[pipe] = std::max(needs[pipe], use.instruction);
      }
    }
  }
  return needs;
}

}  // namespace ascsim::lowering
