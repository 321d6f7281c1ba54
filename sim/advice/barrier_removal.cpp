#include "sim/advice/barrier_removal.h"

#include <deque>
#include <map>
#include <string_view>

#include "sim/advice/uses.h"
#include "sim/isa/address_map.h"

namespace ascsim::advice {
namespace {

// Whether the kernel itself calls it. The compiler and the library add other barriers.
bool is_written_barrier(const Instruction& record) {
  return is_any<Barrier>(record) && std::string_view(record.call) == "PipeBarrier";
}

// For each pipe, how many of its records are complete.
using Progress = PerPipe<std::uint32_t>;

void merge(Progress& into, const Progress& other) {
  for (const Pipe pipe : kAllPipes) into[pipe] = std::max(into[pipe], other[pipe]);
}

// The memory that one pipe has used.
class UseHistory {
 public:
  void add(const MemoryUse& use, std::uint32_t record) {
    recent_.push_back({use, record});
    if (recent_.size() <= kRecentUses) return;
    const Dated& oldest = recent_.front();
    Dated& sum = older_[is_gm(oldest.use.bytes.begin) ? 1 : 0][oldest.use.write ? 1 : 0];
    sum = {{sum.use.bytes | oldest.use.bytes, oldest.use.write}, oldest.record};
    recent_.pop_front();
  }

  // The latest of the first `limit` records that conflicts with the use; 0 for none.
  std::uint32_t latest_conflict(const MemoryUse& use, std::uint32_t limit) const {
    for (auto dated = recent_.rbegin(); dated != recent_.rend(); ++dated) {
      if (dated->record <= limit && dated->use.conflicts_with(use)) return dated->record;
    }
    std::uint32_t latest = 0;
    for (const auto& sums : older_) {
      for (const Dated& sum : sums) {
        if (sum.use.conflicts_with(use)) latest = std::max(latest, std::min(sum.record, limit));
      }
    }
    return latest;
  }

 private:
  static constexpr std::size_t kRecentUses = 64;
  struct Dated {
    MemoryUse use;
    std::uint32_t record = 0;
  };

  std::deque<Dated> recent_;
  std::array<std::array<Dated, 2>, 2> older_{};  // [in GM][write]
};

class BarrierRemover {
 public:
  BarrierRemover(const CoreKind& kind, bool vector_in_order, NeededOrder& needed)
      : kind_(kind), vector_in_order_(vector_in_order), needed_(needed) {}

  void remove(const Instruction& barrier) {
    for (const Pipe to : kAllPipes) {
      for (const Pipe from : kAllPipes) {
        if (barrier.pipe != Pipe::scalar && (to != barrier.pipe || from != to)) continue;
        promises_[to][from] = {issued(from), barrier.site};
      }
    }
    editor_.drop(barrier);
    note_issue(barrier.pipe);
  }

  void keep(const Instruction& record) {
    const Pipe pipe = record.pipe;
    merge(known_[pipe], known_[Pipe::scalar]);
    const MemoryUses uses = uses_of(record, kind_);
    if (!uses.empty()) {
      // Later pipes come first, since a wait for one of them often implies the others.
      for (auto spec = pipes_.rbegin(); spec != pipes_.rend(); ++spec) {
        if (spec->pipe != pipe) order_after(spec->pipe, record, uses);
      }
      if (pipe != Pipe::scalar && !(pipe == Pipe::vector && vector_in_order_)) {
        order_after(pipe, record, uses);
      }
    }
    editor_.keep(record);
    follow_sync(record);
    note_issue(pipe);
    if (is_any<SetCrossCore>(record)) return;  // it waits for data, and has none of its own
    for (const MemoryUse& use : uses) histories_[pipe].add(use, issued(pipe));
  }

  Records finish() { return editor_.finish(); }

 private:
  // A removed barrier ordered later work after this many records of a pipe.
  struct Promise {
    std::uint32_t count = 0;
    Site barrier{};
  };

  std::uint32_t issued(Pipe pipe) const { return static_cast<std::uint32_t>(after_[pipe].size()); }

  void note_issue(Pipe pipe) {
    Progress& progress = after_[pipe].emplace_back(known_[pipe]);
    progress[pipe] = issued(pipe);
  }

  void wait_for(Pipe pipe, Pipe source, std::uint64_t count) {
    count = std::min<std::uint64_t>(count, issued(source));
    if (count > 0) merge(known_[pipe], after_[source][count - 1]);
  }

  void order_after(Pipe source, const Instruction& record, const MemoryUses& uses) {
    const Pipe pipe = record.pipe;
    const Promise& promise = promises_[pipe][source];
    if (promise.count <= known_[pipe][source]) return;
    std::uint32_t count = 0;
    for (const MemoryUse& use : uses) {
      count = std::max(count, histories_[source].latest_conflict(use, promise.count));
    }
    if (count <= known_[pipe][source]) return;
    if (source == pipe) {
      editor_.add({record.call, record.site, pipe, Barrier{}});
      count = issued(pipe);
    } else {
      editor_.add({record.call, record.site, pipe, Await{source, count}});
    }
    wait_for(pipe, source, count);
    needed_.flags.insert({source, pipe});
    add_unique(needed_.barriers, promise.barrier);
  }

  void follow_sync(const Instruction& record) {
    const Pipe pipe = record.pipe;
    if (const auto* set = std::get_if<SetFlag>(&record.work)) {
      sets_[key_of(set->flag)].push_back(issued(pipe) + 1);
    } else if (const auto* wait = std::get_if<WaitFlag>(&record.work)) {
      std::deque<std::uint32_t>& pending = sets_[key_of(wait->flag)];
      if (pending.empty()) return;
      wait_for(pipe, wait->flag.from, pending.front());
      pending.pop_front();
    } else if (const auto* await = std::get_if<Await>(&record.work)) {
      wait_for(pipe, await->source, await->count);
    } else if (is_any<Barrier>(record)) {
      for (const Pipe source : kAllPipes) {
        if (pipe == Pipe::scalar || source == pipe) wait_for(pipe, source, issued(source));
      }
    }
  }

  const CoreKind& kind_;
  std::vector<PipeSpec> pipes_ = kind_.queued_pipes();
  bool vector_in_order_;
  NeededOrder& needed_;
  BlockEditor editor_;
  PerPipe<Progress> known_{};             // when the pipe's next record starts
  PerPipe<std::vector<Progress>> after_;  // when each of its records is complete
  PerPipe<PerPipe<Promise>> promises_{};  // [waiting pipe][source]
  PerPipe<UseHistory> histories_;
  std::map<FlagKey, std::deque<std::uint32_t>> sets_;
};

}  // namespace

void remove_barriers(BlockStream& block, std::span<const Site> lines, bool vector_in_order,
                     NeededOrder& needed) {
  BarrierRemover remover(*block.kind, vector_in_order, needed);
  for (const Instruction& record : block.records) {
    if (is_written_barrier(record) && std::ranges::count(lines, record.site) > 0) {
      remover.remove(record);
    } else {
      remover.keep(record);
    }
  }
  block.records = remover.finish();
}

}  // namespace ascsim::advice
