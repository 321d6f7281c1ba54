// The records of a launch, in the form that rules read and change.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "sim/isa/arch.h"
#include "sim/isa/block_layout.h"
#include "sim/isa/core_kind.h"
#include "sim/isa/gm_transfer.h"
#include "sim/isa/instruction.h"

namespace ascsim::advice {

using Records = std::vector<Instruction>;

struct BlockStream {
  int block = 0;
  const CoreKind* kind = nullptr;
  Records records;
};

struct LaunchStreams {
  BlockLayout layout;
  std::vector<BlockStream> blocks;
  std::vector<std::shared_ptr<const void>> storage{};  // of ops and steps that a rule has made

  template <class Item>
  std::span<const Item> keep(std::vector<Item> items) {
    const auto kept = std::make_shared<const std::vector<Item>>(std::move(items));
    storage.push_back(kept);
    return *kept;
  }

  // Calls visit(record, work) for each record that holds this type of work.
  template <class Work, class Visit>
  void for_each(Visit visit) {
    for (BlockStream& block : blocks) {
      for (Instruction& record : block.records) {
        if (auto* work = std::get_if<Work>(&record.work)) visit(record, *work);
      }
    }
  }
  template <class Work, class Visit>
  void for_each(Visit visit) const {
    for (const BlockStream& block : blocks) {
      for (const Instruction& record : block.records) {
        if (const auto* work = std::get_if<Work>(&record.work)) visit(record, *work);
      }
    }
  }
};

// Many records point to the same ops or steps. This makes one changed copy of each such list.
template <class Item>
class ChangedCopies {
 public:
  explicit ChangedCopies(LaunchStreams& owner) : owner_(owner) {}

  // change(items) gives the new items as a vector.
  template <class Change>
  std::span<const Item> of(std::span<const Item> items, Change change) {
    const auto [entry, is_new] = copies_.try_emplace(items.data());
    if (is_new) entry->second = owner_.keep(change(items));
    return entry->second;
  }

 private:
  LaunchStreams& owner_;
  std::map<const Item*, std::span<const Item>> copies_;
};

template <class... Works>
bool is_any(const Instruction& record) {
  return (std::holds_alternative<Works>(record.work) || ...);
}

// Whether it only orders other work.
inline bool is_sync(const Instruction& record) {
  return is_any<SetFlag, WaitFlag, Barrier, Await, SetCrossCore, WaitCrossCore>(record);
}

// Whether it is the end of a TPipe, which waits for every pipe.
inline bool ends_tpipe(const Instruction& record) {
  return std::string_view(record.call) == "~TPipe";
}

// A set and a wait belong together if they have the same key.
using FlagKey = std::tuple<Pipe, Pipe, int>;
inline FlagKey key_of(Flag flag) { return {flag.from, flag.to, flag.id}; }

template <class Item>
void add_unique(std::vector<Item>& items, const Item& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

// Whether it moves as one burst. Bursts that abut in GM do, if they fill their local blocks.
inline bool is_contiguous(const Transfer& copy) {
  return copy.bursts == 1 ||
         (copy.gm_stride == copy.burst_bytes && copy.burst_bytes % kBlockBytes == 0);
}

inline PipeRole role_of(const CoreKind& kind, Pipe pipe) {
  const auto found = std::ranges::find(kind.pipes, pipe, &PipeSpec::pipe);
  return found != kind.pipes.end() ? found->role : PipeRole::scalar;
}

// A GM address from which on the launch uses nothing.
std::int64_t first_unused_address(const LaunchStreams& streams);

// Builds a changed copy of a block's records. Each old record must be kept or dropped, in order.
// An Await counts the old records, and comes out with a count of the new ones.
class BlockEditor {
 public:
  void keep(const Instruction& record);  // its work may have been changed
  void drop(const Instruction& record) { counts_[record.pipe].push_back(written_[record.pipe]); }
  void add(const Instruction& record);
  Records finish() { return std::move(records_); }

 private:
  Records records_;
  PerPipe<std::uint64_t> written_{};
  PerPipe<std::vector<std::uint64_t>> counts_;  // `written_` after each old record
};

Records without_marked(const Records& records, const std::vector<bool>& marked);

}  // namespace ascsim::advice
