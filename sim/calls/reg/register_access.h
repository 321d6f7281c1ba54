// Where one load or store of a vector function lies in UB.
//
// A load may go past the end of its buffer, as the last load of a row usually does. The extra bytes
// count as uninitialised, and cause an out-of-bounds finding only if they are used.
#pragma once

#include "sim/calls/reg/register_call.h"

namespace ascsim::vf {

class RegisterAccess {
 public:
  // The buffer is the one that `pointer` points into. `through` is the register that is loaded or
  // stored.
  ASCSIM_HOT RegisterAccess(RegisterCall& step, const void* pointer, const void* through,
                            AccessMode mode, int alignment)
      : step_(step),
        ub_(step.op.core.ub()),
        series_(step.function.accesses.find_series(step.record->site, through)),
        address_(reinterpret_cast<std::uintptr_t>(pointer) -
                 reinterpret_cast<std::uintptr_t>(ub_.data())),
        alignment_(alignment) {
    if (series_ == nullptr || !series_->buffer.contains({address_, address_ + 1})) {
      look_up(pointer, through, mode);
    }
    series_->stride = series_->address < 0 ? 0 : address_ - series_->address;
    series_->address = address_;
    step.record->block = static_cast<std::uint64_t>(address_) / kBlockBytes;
  }

  std::int64_t address() const { return address_; }
  // Tells a watch that the access has `count` lanes. For a store, each lane has `stored_size`
  // bytes.
  void in_lanes(int count, int stored_size = 0) const {
    if (step_.register_flow == nullptr) return;
    step_.register_flow->in_lanes(count, {address_, address_ + count * stored_size});
  }
  // Checks the step by which the call then moves its pointer, in bytes.
  void check_step(std::int64_t bytes) const {
    if ((bytes & (alignment_ - 1)) != 0 || step_.form.post != PostLiteral::POST_MODE_UPDATE) {
      report_bad_step(bytes);
    }
  }

  // Consecutive bytes, at most kPairBytes. The view is of UB itself or of `scratch`.
  ASCSIM_HOT View load(int bytes, Data& scratch) {
    const Range range{address_, address_ + bytes};
    series_->load_bytes = bytes;
    if (!is_plain(range) || (step_.op.core.checks() && !is_written(range)) ||
        !step_.function.accesses.overtaken_tail(*series_, range).empty() ||
        step_.register_flow != nullptr) {
      return load_slowly(bytes, scratch);
    }
    add(range);
    return {ub_.data() + address_};
  }
  ASCSIM_HOT void store(View from, int bytes) {
    const Range range{address_, address_ + bytes};
    if (bytes == 0 || !is_plain(range)) {
      declare({address_, bytes});
    } else {
      add(range);
    }
    if (bytes > 0) put(address_, from, bytes);
  }
  // The bytes that the footprint selects, which lie side by side in `from`.
  void store(const Footprint& footprint, View from);

  // For other shapes: declare the access, then move its pieces. A footprint has one outer step.
  void declare(const Footprint& footprint);
  void get(std::int64_t address, int bytes, Data& to, int offset);
  ASCSIM_HOT void put(std::int64_t address, const View& from, int bytes) {
    const Range range{address, address + bytes};
    if (bytes == kBytes) {
      std::memcpy(ub_.data() + address, from.bytes, kBytes);
    } else {
      std::memcpy(ub_.data() + address, from.bytes, bytes);
    }
    ub_.touch(range);
    if (!step_.op.core.checks()) return;
    if (is_whole_vector(range)) {
      ub_.written().set_vector(address);
    } else {
      ub_.written().assign(range, true);
    }
    if (step_.register_flow != nullptr) step_.register_flow->stored(range);
    if (!from.clean) put_uninit(address, from, bytes);
  }
  // Whether these bytes can be read directly: they are in the buffer, and written.
  bool holds_values(Range range) const {
    return series_->buffer.contains(range) && step_.register_flow == nullptr &&
           (!step_.op.core.checks() || ub_.written().all(range));
  }

 private:
  static bool is_whole_vector(Range range) {
    return range.size() == kBytes && range.begin % 8 == 0;
  }
  ASCSIM_HOT bool is_written(Range range) const {
    const WrittenBits& written = ub_.written();
    return is_whole_vector(range) ? written.has_vector(range.begin) : written.all(range);
  }
  bool is_plain(Range hull) const {
    return series_->buffer.contains(hull) && (address_ & (alignment_ - 1)) == 0;
  }
  ASCSIM_HOT void add(Range bytes) {
    step_.function.accesses.add(step_.op.core, *series_, bytes);
    order(bytes, true);
  }
  // Records what is needed to find a store that can overtake a load. `dense` says that the access
  // touches every byte of the hull.
  ASCSIM_HOT void order(Range hull, bool dense) {
    if (!series_->writes) {
      series_->loaded_at = hull.begin == address_ ? address_ : -1;
      series_->load_id = step_.id();
    } else if (dense && step_.op.core.checks()) {
      for (const AccessSeries& load : step_.function.accesses.all_series()) {
        if (load.loaded_from(hull)) check_overtaking(load, hull);
      }
    }
  }
  const char* role() const { return series_->writes ? "dstAddr" : "srcAddr"; }

  void look_up(const void* pointer, const void* through, AccessMode mode);
  void check_overtaking(const AccessSeries& load, Range stored) const;
  abi::LocalRef find_buffer();
  void declare_faulty(const abi::LocalRef& ref, Footprint footprint);
  void report_bad_step(std::int64_t bytes) const;
  View load_slowly(int bytes, Data& scratch);
  void put_uninit(std::int64_t address, View from, int bytes);

  RegisterCall& step_;
  LocalMemory& ub_;
  AccessSeries* series_;
  std::int64_t address_;
  int alignment_;
};

}  // namespace ascsim::vf
