// Declares a vector function's loads and stores to the core's stream. The accesses that one call
// makes in a loop are declared as one strided access, unless their order could matter.
#pragma once

#include <span>
#include <vector>

#include "sim/calls/reg/tails.h"
#include "sim/calls/reg/view.h"
#include "sim/exec/core.h"

namespace ascsim::vf {

// The accesses of one call in the source, through one register.
struct AccessSeries {
  std::uint32_t key = 0;  // the call's RegisterOp::site
  const void* through = nullptr;
  bool writes = false;
  const char* call = "";
  Site site{};
  Range buffer{};  // the buffer of the last access; empty if it must be looked up again

  // The accesses that are not yet declared. There are none if outer.count is 0.
  Footprint pending{.outer = {0, 0}};
  Range hull{};
  Range next{};  // the bytes of the expected next access, if they are known and contiguous
  // The address of the last access, and its distance from the previous access in the same buffer.
  std::int64_t address = -1;
  std::int64_t stride = 0;
  // The start address and the instruction id of the last plain load. A barrier that orders this
  // load before later stores resets the address.
  std::int64_t loaded_at = -1;
  std::uint64_t load_id = 0;
  int load_bytes = 0;  // if its loads are of consecutive bytes
  // The first and the latest run of consecutive stores, until a barrier orders them before loads.
  Range runs[2]{};

  bool loaded_from(Range bytes) const { return bytes.begin <= loaded_at && loaded_at < bytes.end; }
  ASCSIM_HOT void add_to_runs(Range bytes) {
    if (bytes.begin != runs[1].end || runs[1].empty()) {
      if (runs[0].empty()) runs[0] = runs[1];
      runs[1].begin = bytes.begin;
    }
    runs[1].end = bytes.end;
  }
};

class Accesses {
 public:
  // Null if there is none yet. A series is valid until another is added.
  ASCSIM_HOT AccessSeries* find_series(std::uint32_t key, const void* through) {
    AccessSeries* const begin = series_.data();
    AccessSeries* const end = begin + series_.size();
    AccessSeries* const last = cursor_;
    if (last == nullptr) return nullptr;
    do {
      if (++cursor_ == end) cursor_ = begin;
      if (cursor_->key == key && cursor_->through == through) return cursor_;
    } while (cursor_ != last);
    return nullptr;
  }
  AccessSeries* add_series(Core& core, const AccessSeries& series);

  // `access` has one outer step, and `hull` is its hull, which is not empty.
  void add(Core& core, AccessSeries& series, const Footprint& access, Range hull);
  ASCSIM_HOT void add(Core& core, AccessSeries& series, Range bytes) {
    if (follows_a_store(series, bytes)) declare_all(core);
    if (bytes != series.next) return add(core, series, {bytes.begin, bytes.size()}, bytes);
    advance(series);
  }
  // Returns the series if `bytes` is its expected next access, lies in its buffer and overlaps no
  // pending store. Otherwise returns null.
  ASCSIM_HOT AccessSeries* expecting(std::uint32_t key, const void* through, Range bytes) {
    AccessSeries* const series = find_series(key, through);
    if (series != nullptr && series->next == bytes && series->buffer.contains(bytes) &&
        !follows_a_store(*series, bytes)) {
      return series;
    }
    if (series != nullptr) cursor_ = series == series_.data() ? &series_.back() : series - 1;
    return nullptr;
  }
  ASCSIM_HOT void advance(AccessSeries& series) {
    const Range bytes = series.next;
    if (series.writes) {
      stored_ = stored_ | bytes;
      series.add_to_runs(bytes);
    }
    series.next = {bytes.begin + series.pending.outer.stride,
                   bytes.end + series.pending.outer.stride};
    series.hull = series.hull | bytes;
    ++series.pending.outer.count;
  }

  // Whether the function may have stored to any of these bytes.
  bool has_stored(Range bytes) const { return stored_.overlaps(bytes); }
  // If an earlier store begins after the start of the load, and no barrier orders the two, returns
  // the bytes that they share.
  ASCSIM_HOT Range overtaken_tail(const AccessSeries& load, Range bytes) const {
    if (!stored_.overlaps(bytes)) return {};
    for (const AccessSeries& store : series_) {
      for (const Range& run : store.runs) {
        if (run.begin > bytes.begin && run.begin < bytes.end && store.through != load.through) {
          return run & bytes;
        }
      }
    }
    return {};
  }
  std::span<AccessSeries> all_series() { return series_; }
  void declare_all(Core& core);
  // For the next function.
  void clear();

  Tails tails;

 private:
  // Whether a pending store through another register may overlap these bytes.
  ASCSIM_HOT bool follows_a_store(const AccessSeries& series, Range bytes) const {
    return stored_.overlaps(bytes) && std::ranges::any_of(series_, [&](const AccessSeries& other) {
             return other.writes && other.pending.outer.count > 0 &&
                    other.through != series.through && other.hull.overlaps(bytes);
           });
  }
  void declare(Core& core, AccessSeries& series);
  void hold_back_tail(Core& core, AccessSeries& series);
  void declare_loads(Core& core);

  std::vector<AccessSeries> series_;
  AccessSeries* cursor_ = nullptr;  // where the next search starts; a loop uses its series in order
  Range stored_{};                  // the hull of the function's stores
  Range declared_stores_{};
};

}  // namespace ascsim::vf
