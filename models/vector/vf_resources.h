// The resources that the ops of a vector function compete for: ports, units and pools of entries.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <vector>

#include "models/vector/vf_op_class.h"

namespace ascsim::models {

using Cycle = std::int64_t;

// Records which resources are in use in each cycle. Each book_*() function reserves the first
// suitable cycle that is not before `ready`, and returns that cycle.
class VfCalendar {
 public:
  explicit VfCalendar(int most_in_flight) : most_in_flight_(most_in_flight) {}

  // Nothing will be booked before `cycle` any more.
  void forget_before(Cycle cycle) {
    const auto dead = std::min<Cycle>(cycle - first_, std::ssize(slots_));
    if (dead < 4096 || 2 * dead < std::ssize(slots_)) return;
    slots_.erase(slots_.begin(), slots_.begin() + dead);
    first_ = cycle;
  }

  // The op counts as in flight on its port for `stay` cycles.
  Cycle book_arithmetic(Cycle ready, VfUnit unit, int ports, int interval, int stay) {
    return search(unit, {ports, interval, stay}, ready, [&](Cycle cycle) {
      const std::span<Bookings> slots = from(cycle, std::max(interval, stay));
      // Port 0 comes last, since some ops can use no other.
      for (int port = ports - 1; port >= 0; --port) {
        const unsigned issue = kFirstPort << port;
        const unsigned busy = kFirstUnit << (port * kVfUnitCount + static_cast<int>(unit));
        const auto full = [&](const Bookings& slot) {
          return slot.in_flight[port] == most_in_flight_;
        };
        if ((slots[0].taken & (issue | busy)) != 0 ||
            std::ranges::any_of(slots.first(stay), full) ||
            !try_book(slots, issue, 1, busy, interval)) {
          continue;
        }
        for (Bookings& slot : slots.first(stay)) ++slot.in_flight[port];
        last_port_ = port;
        return true;
      }
      return false;
    });
  }

  int last_port() const { return last_port_; }  // chosen by the last book_arithmetic()

  // A load and a store can share a cycle unless they need the same banks. Stores may start in any
  // order, so a store that conflicts with a load is assumed to swap with the next store if that
  // avoids the conflict.
  Cycle book_contiguous(Cycle ready, bool write, std::uint64_t banks, int interval) {
    for (Cycle cycle = ready;; ++cycle) {
      const std::span<Bookings> slots = from(cycle, interval + 1);
      const bool collides = slots[0].banks == banks && (write || slots[1].banks == banks);
      if (collides || !try_book(slots, 0, 0, side(write), interval)) continue;
      slots[0].banks = banks;
      return cycle;
    }
  }

  // Adds a second load to a cycle, if its only access is a load from other banks. The cycle then
  // has no room for a store.
  bool join_load(Cycle cycle, std::uint64_t banks) {
    Bookings& slot = from(cycle, 1).front();
    if ((slot.taken & (kLoad | kStore)) != kLoad || slot.banks == banks) return false;
    slot.taken |= kStore;
    return true;
  }

  // Holds all of UB for `hold` cycles, and the load or store side for `interval`.
  Cycle book_wide(Cycle ready, bool write, int hold, int interval) {
    const VfUnit unit = write ? VfUnit::wide_store : VfUnit::wide_load;
    return search(unit, {hold, interval}, ready, [&](Cycle cycle) {
      return try_book(from(cycle, std::max(hold, interval)), kLoad | kStore, hold, side(write),
                      interval);
    });
  }

 private:
  static constexpr unsigned kLoad = 1, kStore = 2, kFirstPort = 4, kFirstUnit = 16;
  static_assert(4 + 2 * kVfUnitCount <= 32, "each unit of both ports has a bit in `taken`");

  struct Bookings {
    unsigned taken = 0;
    std::array<std::uint8_t, 2> in_flight{};  // on each port
    std::uint64_t banks = 0;
  };

  // No cycle in [begin, end) had room for an op with these needs. Bookings are never cancelled, so
  // the next search can skip those cycles.
  struct FailedSearch {
    std::array<int, 3> needs{};
    Cycle begin = 0;
    Cycle end = 0;
  };

  static unsigned side(bool write) { return write ? kStore : kLoad; }

  std::span<Bookings> from(Cycle cycle, int length) {
    if (cycle + length - first_ > std::ssize(slots_)) slots_.resize(cycle + length - first_ + 64);
    return std::span(slots_).subspan(cycle - first_, length);
  }

  template <class Book>
  Cycle search(VfUnit unit, std::array<int, 3> needs, Cycle ready, Book book) {
    FailedSearch& last = searches_[static_cast<int>(unit)];
    if (last.needs != needs || ready < last.begin || ready > last.end) last = {needs, ready, ready};
    while (!book(last.end)) ++last.end;
    return last.end;
  }

  // Takes `a` for `a_cycles` and `b` for `b_cycles`, if both are free that long.
  static bool try_book(std::span<Bookings> slots, unsigned a, int a_cycles, unsigned b,
                       int b_cycles) {
    const int length = std::max(a_cycles, b_cycles);
    const auto wanted = [&](int i) { return (i < a_cycles ? a : 0) | (i < b_cycles ? b : 0); };
    for (int i = 0; i < length; ++i) {
      if ((slots[i].taken & wanted(i)) != 0) return false;
    }
    for (int i = 0; i < length; ++i) slots[i].taken |= wanted(i);
    return true;
  }

  int most_in_flight_;
  int last_port_ = 0;
  std::vector<Bookings> slots_;
  Cycle first_ = 0;
  std::array<FailedSearch, kVfUnitCount> searches_{};  // the last of each unit
};

// Entries that are taken in program order and given back in any order.
class VfPool {
 public:
  explicit VfPool(int size) : unused_(size) {}

  // The first cycle at which an entry is free.
  Cycle take() {
    if (unused_ > 0 || releases_.empty()) {
      --unused_;
      return 0;
    }
    const Cycle cycle = releases_.top();
    releases_.pop();
    return cycle;
  }

  void give_back(Cycle cycle) {
    if (unused_ < 0) return void(++unused_);  // more were live than the pool holds
    releases_.push(cycle);
  }

 private:
  int unused_;
  std::priority_queue<Cycle, std::vector<Cycle>, std::greater<>> releases_;
};

}  // namespace ascsim::models
