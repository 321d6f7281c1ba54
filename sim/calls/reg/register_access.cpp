#include "sim/calls/reg/register_access.h"

#include <fmt/core.h>

#include "sim/check/race_report.h"

namespace ascsim::vf {

void RegisterAccess::look_up(const void* pointer, const void* through, AccessMode mode) {
  Operation& op = step_.op;
  if (series_ == nullptr) {
    series_ = step_.function.accesses.add_series(
        op.core, {step_.record->site, through, mode == AccessMode::write, op.call, op.site});
  }
  if (address_ < 0 || address_ >= ub_.size()) address_ = ref_at(op, role(), pointer).address;
  const Range before = series_->buffer;
  find_buffer();
  if (series_->buffer == before) return;
  // A pointer does not say which buffer it was meant for, so this is only a warning. A Triton
  // kernel gets no warning, because one of its lines stands for many accesses to adjacent buffers.
  if (!op.core.library.is_from_triton && series_->stride > 0 &&
      address_ == series_->address + series_->stride && !before.empty() &&
      !series_->buffer.empty() && series_->buffer.begin >= before.end) {
    op.report(FindingKind::past_tensor, [&] {
      return fmt::format("{} steps on from {} into the next buffer, at {}", op.call,
                         op.core.describe(before), op.core.describe({address_, address_ + 1}));
    });
  }
  series_->address = -1;
}

// Leaves the series' buffer empty if every access at this address is an error.
abi::LocalRef RegisterAccess::find_buffer() {
  Core& core = step_.op.core;
  const abi::LocalRef ref = ref_at(step_.op, role(), ub_.data() + address_);
  const Range whole{0, ub_.size()};
  if (!core.checks() || (ref.region < 0 && core.layout().used_bytes() == 0)) {
    series_->buffer = whole;
  } else if (ref.region < 0 || core.layout()[ref.region].free) {
    series_->buffer = {};
  } else {
    series_->buffer = core.layout()[ref.region].bytes & whole;
  }
  return ref;
}

// Checks a store that follows a load of the same bytes. The checker covers the other orders, but
// not this one: such a store is safe if it depends on the loaded value, and only the registers show
// that. The end of a load often goes unused, so only its first byte is compared.
void RegisterAccess::check_overtaking(const AccessSeries& load, Range stored) const {
  if (load.through == series_->through || step_.function.depends_on(load.load_id)) return;
  const Operation& op = step_.op;
  const auto describe = [&](Finding& finding) {
    check::describe_overtaken_load(finding, op.call, op.core.describe(stored), load.call,
                                   load.site);
  };
  op.core.launch().findings.add(FindingKind::race, op.core.block(), op.site, load.site, describe);
}

void RegisterAccess::declare(const Footprint& footprint) {
  const Range hull = footprint.hull();
  if (is_plain(hull) && address_ < ub_.size()) {
    if (hull.empty()) return;
    step_.function.accesses.add(step_.op.core, *series_, footprint, hull);
    return order(hull, footprint.dense());
  }
  Operation& op = step_.op;
  const abi::LocalRef ref = find_buffer();
  const Range whole{0, ub_.size()};
  // A load may end in the room that follows UB, which the compiler keeps for itself.
  const bool faults = hull.begin < 0 || hull.begin >= whole.end ||
                      hull.end > whole.end + (series_->writes ? 0 : kPairBytes);
  const bool freed = ref.region >= 0 && op.core.layout()[ref.region].free;
  if (series_->writes && !faults && !freed && series_->buffer.empty() && !hull.empty()) {
    op.report(FindingKind::out_of_bounds, [&] {
      return fmt::format("{} writes {}, outside every buffer", op.call, op.core.describe(hull));
    });
  }
  if (series_->writes || faults) return declare_faulty(ref, footprint);

  const Range own = freed ? op.core.layout()[ref.region].bytes : series_->buffer;
  const bool misaligned = (address_ & (alignment_ - 1)) != 0;
  if (misaligned) declare_faulty(ref, {address_});
  footprint.for_each_range([&](Range range) {
    range = range & own;
    if (range.empty()) return;
    if (freed) return declare_faulty(ref, {range.begin, range.size()});
    add(range);
  });
}

// Uses the code of the memory-based calls, which reports the fault and declares the access.
void RegisterAccess::declare_faulty(const abi::LocalRef& ref, Footprint footprint) {
  Operation& op = step_.op;
  step_.function.accesses.declare_all(op.core);
  abi::LocalRef typed = ref;
  typed.type = step_.form.source.type;
  footprint.address -= address_;
  const int alignment = footprint.address == 0 ? alignment_ : 1;
  op.on(Pipe::vector);
  op.use(role(), typed, footprint, series_->writes ? AccessMode::write : AccessMode::read,
         {.alignment = alignment, .vector_register = series_->through});
  op.flow([](Flow& /*flow*/) {});
}

void RegisterAccess::report_bad_step(std::int64_t bytes) const {
  const Operation& op = step_.op;
  if (step_.form.post != PostLiteral::POST_MODE_UPDATE) {
    refuse(op, "POST_MODE_NORMAL in this form; add the offset to the pointer");
  }
  op.report(FindingKind::misaligned, [&] {
    return fmt::format("{} moves {} on by {} bytes, which must be a multiple of {}", op.call,
                       role(), bytes, alignment_);
  });
}

// If the end of a load races with a store, those bytes count as uninitialised, like bytes past the
// end of the buffer.
View RegisterAccess::load_slowly(int bytes, Data& scratch) {
  const Range range = bytes_from(address_, bytes);
  const Range raced =
      step_.op.core.checks()
          ? step_.function.accesses.overtaken_tail(*series_, range) & series_->buffer
          : Range{};
  if (!raced.empty() && raced.end < range.end) declare({raced.end, range.end - raced.end});
  declare({address_, raced.empty() ? bytes : raced.begin - address_});
  get(address_, bytes, scratch, 0);
  if (raced.empty()) return scratch;
  const int first = static_cast<int>(raced.begin - address_);
  std::memset(scratch.flags() + first, 1, raced.size());
  step_.note_origin({step_.op.call, step_.op.site, raced, UninitOrigin::Cause::race}, first);
  return scratch;
}

void RegisterAccess::get(std::int64_t address, int bytes, Data& to, int offset) {
  const Operation& op = step_.op;
  const Range range{address, address + bytes};
  const std::int64_t real = std::clamp<std::int64_t>(ub_.size() - address, 0, bytes);
  if (real > 0) std::memcpy(to.bytes + offset, ub_.data() + address, real);
  if (step_.register_flow != nullptr && real > 0) step_.register_flow->loaded(range, offset);
  if (real < bytes) std::memset(to.bytes + offset + real, kUninitByte, bytes - real);
  if (!op.core.checks() || holds_values(range)) return;

  const auto mark_uninit = [&](Range part, const UninitOrigin& origin) {
    if (part.empty()) return;
    const int first = offset + static_cast<int>(part.begin - address);
    std::memset(to.flags() + first, 1, part.size());
    step_.note_origin(origin, first);
  };
  const std::int32_t region = op.core.layout().find(address_);
  const bool freed = region >= 0 && op.core.layout()[region].free;  // which has been reported
  Range own = range & (freed ? Range{0, ub_.size()} : series_->buffer);
  if (own.empty()) own = {address, address};
  ub_.written().for_each_unwritten(own, [&](Range part) {
    const UninitOrigin earlier = ub_.origin_of(part.begin);
    mark_uninit(part, earlier.call != nullptr ? earlier : UninitOrigin{op.call, op.site, part});
  });
  const UninitOrigin overrun{
      op.call, op.site, {std::min(address_, address), range.end}, UninitOrigin::Cause::overrun};
  mark_uninit({range.begin, own.begin}, overrun);
  mark_uninit({own.end, range.end}, overrun);
}

void RegisterAccess::store(const Footprint& footprint, View from) {
  declare(footprint);
  const ByteMask selected =
      footprint.mask & ByteMask::first(footprint.inner.count * footprint.bytes);
  for (int begin = selected.find(true, 0); begin < kBytes;) {
    const std::int64_t piece = begin / footprint.bytes;
    const int end = std::min<int>(selected.find(false, begin), (piece + 1) * footprint.bytes);
    put(footprint.address + piece * (footprint.inner.stride - footprint.bytes) + begin,
        from + begin, end - begin);
    begin = selected.find(true, end);
  }
}

void RegisterAccess::put_uninit(std::int64_t address, View from, int bytes) {
  for (int begin = 0; begin < bytes;) {
    const void* first = std::memchr(from.uninit + begin, 1, bytes - begin);
    if (first == nullptr) return;
    begin = static_cast<int>(static_cast<const std::byte*>(first) - from.uninit);
    const void* after = std::memchr(first, 0, bytes - begin);
    const int end = after == nullptr
                        ? bytes
                        : static_cast<int>(static_cast<const std::byte*>(after) - from.uninit);
    ub_.write_uninit({address + begin, address + end}, step_.uninit_origin());
    begin = end;
  }
}

}  // namespace ascsim::vf
