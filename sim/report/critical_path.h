// Finds the chain of events that set a launch's time, in memory that does not grow with the launch.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "models/events.h"
#include "sim/isa/arch.h"
#include "sim/isa/core_kind.h"
#include "sim/report/cause_tree.h"

namespace ascsim {

// It remembers only the events that can still be a cause: each pipe's latest, the issues of queued
// instructions, the latest set of each flag, and each core's latest cross-core sets. If a cause is
// none of these (a flag set twice before its wait), the pipe's previous event stands in, and the
// path still has the right length.
class CriticalPath {
 public:
  CriticalPath(const CoreKind& kind, int cores, int queue_depth, double flag_cycles)
      : positions_(kind.positions()),
        pipes_(kind.pipes.size()),
        ring_(std::bit_ceil(queue_depth + kEventsInFlight)),
        slots_per_core_(first_cross_core_slot() + kCrossCoreSets + 1),
        flag_cycles_(flag_cycles),
        slots_(slots_per_core_ * cores + 1, CauseTree::kNone),
        counts_(cores),
        limit_(slots_.size() + kLeastNodes) {
    tree_.reserve(limit_);
  }

  // Time on the path is charged to `account`, of which there are `accounts` so far.
  void add(const InstructionEvent& event, std::uint32_t account, std::size_t accounts) {
    const EventId id = event.id;
    const Instruction& instruction = event.instruction;
    const auto* set = std::get_if<SetFlag>(&instruction.work);
    const auto* announce = std::get_if<SetCrossCore>(&instruction.work);
    // Until a pipe's set fires, the time is that of the work before it.
    const bool fires_late = (set != nullptr || announce != nullptr) && id.pipe != Pipe::scalar;
    const double start = fires_late ? event.end - flag_cycles_ : event.start;
    const Node node =
        tree_.add(event.cause ? cause_of(event, *event.cause) : CauseTree::kNone, account, start);

    Counts& counts = counts_[id.core];
    counts.events[id.pipe] = id.serial + 1;
    recent(id) = node;
    if (id.pipe != instruction.pipe) {
      issue(id.core, instruction.pipe, counts.issues[instruction.pipe]++) = node;
    } else {
      if (id.pipe != Pipe::scalar) issue(id.core, id.pipe, id.serial) = CauseTree::kNone;
      if (set != nullptr) latest_set(id.core, set->flag) = node;
    }
    if (announce != nullptr) {
      const std::size_t place = counts.cross_core_sets++ % kCrossCoreSets;
      counts.cross_core_events[place] = id;
      slot(id.core, first_cross_core_slot() + place) = node;
    }
    note_end(node, event.end, accounts);
  }

  // Nothing can wait for the middle of a stretch of plain C++ or of accesses to elements. So its
  // `events` need only one node for each account, in any order. The cause of such a node is always
  // the scalar one before it, since a block begins with its set-up.
  void add_stretch(EventId first, std::size_t events, double start, double end,
                   std::uint32_t account, std::size_t accounts) {
    const Node node = recent(first) = tree_.add(recent(first), account, start);
    counts_[first.core].events[Pipe::scalar] = first.serial + events;
    note_end(node, end, accounts);
  }

  double end() const { return end_; }
  // Adds the path's time to `cycles`, by account, and returns the time at which it begins.
  double charge(std::span<double> cycles) const {
    return tree_.charge_path(slots_.back(), end_, cycles);
  }

 private:
  using Node = CauseTree::Node;
  static constexpr std::size_t kCrossCoreSets = 32;  // events, with those of their issue

  struct Counts {
    PerPipe<std::uint64_t> events{};
    PerPipe<std::uint64_t> issues{};
    std::uint64_t cross_core_sets = 0;
    std::array<EventId, kCrossCoreSets> cross_core_events{};  // a ring
  };

  static constexpr std::size_t kEventsInFlight = 32;  // that have left a queue, and not ended
  static constexpr std::size_t kLeastNodes = 4096;
  static constexpr std::size_t kGrowth = 6;  // between compactions

  // Each pipe but the scalar one has two rings: one of its events and one of its issues.
  std::size_t first_flag_slot() const { return 2 * (pipes_ - 1) * ring_; }
  std::size_t first_cross_core_slot() const {
    return first_flag_slot() + pipes_ * pipes_ * kFlagIds;
  }

  Node& slot(int core, std::size_t index) { return slots_[core * slots_per_core_ + index]; }
  Node& in_ring(int core, std::size_t ring, std::uint64_t serial) {
    return slot(core, ring * ring_ + (serial & (ring_ - 1)));
  }
  Node& recent(EventId id) {
    if (id.pipe == Pipe::scalar) return slot(id.core, slots_per_core_ - 1);
    return in_ring(id.core, positions_[id.pipe] - 1, id.serial);
  }
  Node& issue(int core, Pipe pipe, std::uint64_t serial) {
    return in_ring(core, pipes_ - 1 + positions_[pipe] - 1, serial);
  }
  Node& latest_set(int core, Flag flag) {
    const std::size_t pair = positions_[flag.from] * pipes_ + positions_[flag.to];
    return slot(core, first_flag_slot() + pair * kFlagIds + flag.id % kFlagIds);
  }
  void note_end(Node node, double end, std::size_t accounts) {
    if (end > end_ || slots_.back() == CauseTree::kNone) {
      end_ = end;
      slots_.back() = node;
    }
    if (tree_.size() == limit_) {
      tree_.compact(slots_, accounts);  // which leaves at most two nodes for each slot
      limit_ = std::max(limit_, kGrowth * tree_.size());
    }
  }

  Node cross_core_set(EventId id) {
    const auto& events = counts_[id.core].cross_core_events;
    const auto found = std::ranges::find_if(
        events, [&](EventId known) { return known.pipe == id.pipe && known.serial == id.serial; });
    if (found == events.end()) return CauseTree::kNone;
    return slot(id.core, first_cross_core_slot() + (found - events.begin()));
  }

  Node cause_of(const InstructionEvent& event, EventId cause) {
    const std::uint64_t age = counts_[cause.core].events[cause.pipe] - cause.serial;
    if (age <= (cause.pipe == Pipe::scalar ? 1 : ring_)) return recent(cause);
    const EventId id = event.id;
    const Instruction::Work& work = event.instruction.work;
    Node node = CauseTree::kNone;
    if (const auto* wait = std::get_if<WaitFlag>(&work); wait && event.stall == Stall::flag) {
      node = latest_set(id.core, wait->flag);
    } else if (event.stall == Stall::cross_core) {
      node = cross_core_set(cause);
    } else if (id.pipe != Pipe::scalar && cause.pipe == Pipe::scalar) {
      node = issue(id.core, id.pipe, id.serial);
    }
    const bool fits = node != CauseTree::kNone && tree_.start_of(node) <= event.start;
    return fits ? node : recent({id.core, id.pipe, id.serial - 1});
  }

  PerPipe<int> positions_;
  std::size_t pipes_;
  std::size_t ring_;
  std::size_t slots_per_core_;
  double flag_cycles_;
  std::vector<Node> slots_;  // each core's, then the event that ends last
  std::vector<Counts> counts_;
  std::size_t limit_;  // of the tree
  CauseTree tree_;
  double end_ = 0;
};

}  // namespace ascsim
