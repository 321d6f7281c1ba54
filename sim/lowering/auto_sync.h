// Works out the waits that the device compiler puts before a scalar access.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/isa/core_kind.h"
#include "sim/isa/footprint.h"
#include "sim/isa/pipe.h"
#include "sim/isa/quiet_pages.h"

namespace ascsim::lowering {

// Remembers, for each pipe, the last instruction that read and the last that wrote each data block
// of local memory. For each GM buffer, it remembers the hull of the bytes that the pipe has
// accessed. A scalar access to GM waits only if it overlaps that hull, because the vendor promises
// no wait for a signal that is stored next to the data. The instructions of a block are numbered
// from 1 on each pipe, as in an Await.
class AutoSync {
 public:
  void reset(const CoreKind& kind);

  void note_local(Pipe pipe, bool write, Range bytes, std::uint64_t instruction);
  void note_gm(Pipe pipe, bool write, std::int64_t buffer, Range bytes, std::uint64_t instruction);

  // For each pipe, the instruction that a scalar access must wait for; 0 for none. The result may
  // also be 0 if the instruction is no later than `awaited` says.
  PerPipe<std::uint64_t> needs_in_local(bool write, Range bytes,
                                        const PerPipe<std::uint64_t>& awaited = {});
  PerPipe<std::uint64_t> needs_in_gm(bool write, std::int64_t buffer, Range bytes) const;
  // A quick test for scalar loops. If it holds, the access needs no more than `awaited`, which must
  // never decrease during a block.
  bool needs_no_wait(bool write, Range bytes, const PerPipe<std::uint64_t>& awaited) {
    return is_covered(last_conflict_[write], awaited) ||
           quiet_.contain(bytes, write, [&](Range page) {
             return is_covered(needs_in_local(write, page, awaited), awaited);
           });
  }
  // The scalar unit has waited, so more accesses may pass that test.
  void note_wait() { quiet_.forget(); }

 private:
  struct GmUse {
    std::uint64_t instruction = 0;
    Range hull{};
  };
  using Stamps = PerPipe<std::array<GmUse, 2>>;  // [pipe][write]
  struct LocalUse {
    std::int32_t begin = 0;  // in blocks
    std::int32_t end = 0;
    Pipe pipe = Pipe::scalar;
    bool write = false;
    std::uint64_t instruction = 0;
  };
  static constexpr int kRecentUses = 64;

  // For each data block, the number of the latest instruction that used it (its stamp). A large use
  // stamps whole groups of blocks at once.
  class BlockStamps {
   public:
    void clear();
    void stamp(const LocalUse& use);
    std::uint64_t latest(Range bytes) const;

   private:
    static constexpr std::int64_t kGroupBlocks = 16;

    std::vector<std::uint64_t> blocks_;
    std::vector<std::uint64_t> groups_;
  };

  bool is_covered(const PerPipe<std::uint64_t>& needs,
                  const PerPipe<std::uint64_t>& awaited) const {
    for (const auto [pipe, role] : queued_pipes_) {
      if (needs[pipe] > awaited[pipe]) return false;
    }
    return true;
  }
  void stamp(const LocalUse& use) { blocks_[use.pipe][use.write].stamp(use); }

  std::vector<PipeSpec> queued_pipes_;
  // Loops repeat the same few ranges, so a use is stamped only when a scalar access needs it, or
  // when another use needs its slot here.
  std::array<LocalUse, kRecentUses> recent_{};
  std::uint64_t recent_slots_ = 0;  // a bit for each that is filled
  PerPipe<std::array<BlockStamps, 2>> blocks_;
  // The last use of local memory that a scalar read [0] or write [1] could have to wait for.
  std::array<PerPipe<std::uint64_t>, 2> last_conflict_{};
  QuietPages quiet_;
  std::vector<std::pair<std::int64_t, Stamps>> gm_buffers_;
};

}  // namespace ascsim::lowering
