// A list of accesses in the order of their arrival, which can find those that overlap a range. Most
// lists are only appended to, so the index is built at the first search.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/isa/footprint.h"

namespace ascsim::check {

// `Entry::range()` gives an entry's hull, which must lie within 31 bits.
template <class Entry>
class RangeLog {
 public:
  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  const std::vector<Entry>& entries() const { return entries_; }
  const Entry& back() const { return entries_.back(); }

  void append(const Entry& entry) { entries_.push_back(entry); }
  void replace_back(const Entry& entry) {
    entries_.back() = entry;
    if (hulls_.size() == size()) hulls_.pop_back();
  }
  void clear() {
    entries_.clear();
    hulls_.clear();
    survivors_ = 0;
  }

  // Calls visit(Entry&), newest first, for the entries whose hulls overlap `range`. Stops when that
  // returns false, or at an entry for which too_old(entry) holds. Returns a range that starts at
  // range.begin and overlaps no entry except those that are too old. That range may be empty.
  template <class TooOld, class Visit>
  Range search(Range range, TooOld&& too_old, Visit&& visit) {
    Range gap{range.begin, INT32_MAX};
    if (empty() || too_old(back())) return gap;
    index();
    const auto exclude = [&](Range touched) {
      if (touched.end > gap.begin) gap.end = std::min(gap.end, touched.begin);
    };
    for (std::size_t n = size(); n > 0 && !too_old(entries_[n - 1]);) {
      if (const Range hull{hulls_[n - 1].begin, hulls_[n - 1].end}; !hull.overlaps(range)) {
        exclude(hull);
        n &= n - 1;
        continue;
      }
      Entry& entry = entries_[--n];
      exclude(entry.range());
      if (entry.range().overlaps(range) && !visit(entry)) return {};
    }
    return gap;
  }

  // The same for a short log, which needs no index. Calls visit(Entry&) for all that overlap.
  template <class Visit>
  void scan(Range range, Visit&& visit) {
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
      if (entry->range().overlaps(range)) visit(*entry);
    }
  }

  // Whether it is time to drop entries. Waiting until the log has doubled keeps the cost of this
  // constant for each entry.
  bool has_doubled(std::size_t at_least) const {
    return size() >= std::max(at_least, 2 * survivors_);
  }

  // Calls keep(entry) for each entry, newest first, and drops those for which it returns false.
  template <class Keep>
  void thin(Keep&& keep) {
    auto kept = entries_.end();
    for (auto entry = entries_.end(); entry != entries_.begin();) {
      if (keep(*--entry)) *--kept = *entry;
    }
    entries_.erase(entries_.begin(), kept);
    hulls_.clear();
    survivors_ = size();
  }

  // Of the entries that are equal according to same(a, b), keeps only the newest `copies`. Equal
  // entries must have equal hashes.
  template <class Hash, class Same>
  void drop_repeats(std::uint32_t copies, Hash&& hash, Same&& same) {
    struct Seen {
      std::uint32_t index;  // of one that was kept
      std::uint32_t count;
    };
    const int bits = std::bit_width(size() + size() / 2);
    static thread_local std::vector<Seen> scratch;
    scratch.assign(std::size_t{1} << bits, Seen{});
    Seen* const table = scratch.data();
    auto free_index = static_cast<std::uint32_t>(size());
    thin([&](const Entry& entry) {
      std::size_t slot = hash(entry) * 0x9E3779B97F4A7C15U >> (64 - bits);
      while (table[slot].count != 0 && !same(entries_[table[slot].index], entry)) {
        slot = (slot + 1) & ((std::size_t{1} << bits) - 1);
      }
      if (table[slot].count == copies) return false;
      table[slot] = {--free_index, table[slot].count + 1};
      return true;
    });
  }

 private:
  struct Hull {
    std::int32_t begin;
    std::int32_t end;
  };

  void index() {
    for (std::size_t n = hulls_.size() + 1; n <= size(); ++n) {
      const Range range = entries_[n - 1].range();
      Hull hull{static_cast<std::int32_t>(range.begin), static_cast<std::int32_t>(range.end)};
      for (std::size_t part = n - 1; part > (n & (n - 1)); part &= part - 1) {
        hull = {std::min(hull.begin, hulls_[part - 1].begin),
                std::max(hull.end, hulls_[part - 1].end)};
      }
      hulls_.push_back(hull);
    }
  }

  std::vector<Entry> entries_;
  // A Fenwick tree: hulls_[n - 1] spans the entries from n & (n - 1) up to n - 1.
  std::vector<Hull> hulls_;
  std::size_t survivors_ = 0;
};

}  // namespace ascsim::check
