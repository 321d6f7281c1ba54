// A vector function's loads and stores, as the checker and the compiler's own sync learn of them.
// Those of one call in a loop are told as one, unless their order could matter.
#pragma once

#include <span>
#include <vector>

#include "sim/calls/reg/view.h"
#include "sim/exec/core.h"

namespace ascsim::vf {

// The accesses of one call in the source, through one register.
struct Run {
  std::uint32_t key = 0;  // the call's RegisterOp::site
  const void* through = nullptr;
  bool writes = false;
  const char* call = "";
  Site site{};
  Range buffer{};  // in which the last one lay; empty if it must be looked up again

  // Not yet declared, if outer.count is positive.
  Footprint pending{.outer = {0, 0}};
  Range hull{};
  Range next{};  // the consecutive bytes that would be its next step, if that is known
  // The last address, and the step to it from the one before in the same buffer.
  std::int64_t address = -1;
  std::int64_t stride = 0;
  // Of the last plain load, until a barrier orders it before stores: its start and its number.
  std::int64_t loaded_at = -1;
  std::uint64_t load_id = 0;

  bool loaded_from(Range bytes) const { return bytes.begin <= loaded_at && loaded_at < bytes.end; }
};

class Accesses {
 public:
  // Null if there is none yet. A run is valid until another is added.
  ASCSIM_HOT Run* find_run(std::uint32_t key, const void* through) {
    Run* const begin = runs_.data();
    Run* const end = begin + runs_.size();
    Run* const last = cursor_;
    if (last == nullptr) return nullptr;
    do {
      if (++cursor_ == end) cursor_ = begin;
      if (cursor_->key == key && cursor_->through == through) return cursor_;
    } while (cursor_ != last);
    return nullptr;
  }
  Run* add_run(Core& core, const Run& run);

  // `access` has one outer step, and `hull` is its hull, which is not empty.
  void add(Core& core, Run& run, const Footprint& access, Range hull);
  ASCSIM_HOT void add(Core& core, Run& run, Range bytes) {
    if (follows_a_store(run, bytes)) declare_all(core);
    if (bytes != run.next) return add(core, run, {bytes.begin, bytes.size()}, bytes);
    advance(run);
  }
  // Null unless these bytes, in its buffer, are the run's next step and follow no store.
  ASCSIM_HOT Run* expecting(std::uint32_t key, const void* through, Range bytes) {
    Run* const run = find_run(key, through);
    if (run != nullptr && run->next == bytes && run->buffer.contains(bytes) &&
        !follows_a_store(*run, bytes)) {
      return run;
    }
    if (run != nullptr) cursor_ = run == runs_.data() ? &runs_.back() : run - 1;
    return nullptr;
  }
  ASCSIM_HOT void advance(Run& run) {
    const Range bytes = run.next;
    if (run.writes) stored_ = stored_ | bytes;
    run.next = {bytes.begin + run.pending.outer.stride, bytes.end + run.pending.outer.stride};
    run.hull = run.hull | bytes;
    ++run.pending.outer.count;
  }

  // Whether the function may have stored to any of these bytes.
  bool has_stored(Range bytes) const { return stored_.overlaps(bytes); }
  std::span<Run> runs() { return runs_; }
  void declare_all(Core& core);
  // For the next function.
  void clear();

 private:
  // Whether a pending store through another register may overlap these bytes.
  ASCSIM_HOT bool follows_a_store(const Run& run, Range bytes) const {
    return stored_.overlaps(bytes) && std::ranges::any_of(runs_, [&](const Run& other) {
             return other.writes && other.pending.outer.count > 0 && other.through != run.through &&
                    other.hull.overlaps(bytes);
           });
  }
  void declare_loads(Core& core);

  std::vector<Run> runs_;
  Run* cursor_ = nullptr;  // a loop asks for its runs in turn
  Range stored_{};         // the hull of the function's stores
};

}  // namespace ascsim::vf
