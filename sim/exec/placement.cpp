// Says what is wrong with where an operand lies: bounds, alignment and lifetime.
#include <fmt/core.h>

#include "sim/exec/operation.h"

namespace ascsim {
namespace {

// "Add writes bytes 0..1023"
std::string deed(const char* call, AccessMode mode, Range bytes, std::int64_t origin) {
  const char* verb = mode == AccessMode::read ? "reads" : "writes";
  if (bytes.empty()) return fmt::format("{} points at byte {}", call, bytes.begin - origin);
  return fmt::format("{} {} bytes {}..{}", call, verb, bytes.begin - origin,
                     bytes.end - 1 - origin);
}

// " (elements 0..255)"
std::string as_elements(DataType type, Range bytes, std::int64_t origin) {
  const int size = size_of(type);
  if (size == 1 || bytes.empty()) return "";
  const auto element = [&](std::int64_t byte) {
    return (byte - origin - ((byte - origin) & (size - 1))) / size;
  };
  const std::int64_t first = element(bytes.begin);
  const std::int64_t last = element(bytes.end - 1);
  return first == last ? fmt::format(" (element {})", first)
                       : fmt::format(" (elements {}..{})", first, last);
}

// Which burst of a copy is the first to pass `limit`, and what to do about it.
std::string first_burst_past(const Footprint& footprint, std::int64_t limit, const char* advice) {
  if (advice == nullptr || footprint.inner.count < 2 || footprint.inner.stride <= 0) return "";
  const std::int64_t room = limit - footprint.address - footprint.bytes;
  return fmt::format(": burst {} is the first past it. {}",
                     room < 0 ? 0 : room / footprint.inner.stride + 1, advice);
}

}  // namespace

void Operation::check_placement(const char* role, const abi::UbRef& ref, const Footprint& footprint,
                                std::int64_t alignment, AccessMode mode) const {
  UbLayout& layout = core.layout();
  if (ref.region == abi::UbRef::kNoMemory || ref.region >= layout.size()) {
    stop(FindingKind::invalid_argument,
         fmt::format("{}: {} is a LocalTensor that was never given memory", call, role));
  }
  const Range hull = footprint.hull();
  const std::int64_t ub_bytes = core.ub().size();
  const UbRegion* region = ref.region >= 0 ? &layout[ref.region] : nullptr;
  const Range extent = region != nullptr ? region->bytes : Range{0, ub_bytes};
  const auto name = [&] { return region != nullptr ? region->name() : "UB"; };
  const auto whereabouts = [&] {
    return fmt::format("{}{} of {}", deed(call, mode, hull, extent.begin),
                       as_elements(ref.type, hull, extent.begin), name());
  };
  const auto placed = [&] { return Note{region->site, "the buffer is set up here"}; };

  if (hull.begin < 0 || hull.begin >= ub_bytes || hull.end > ub_bytes) {
    stop(FindingKind::out_of_bounds,
         fmt::format("{} as {}: UB bytes {}..{}, but UB has {} bytes{}", whereabouts(), role,
                     hull.begin, std::max(hull.begin, hull.end - 1), ub_bytes,
                     hull.empty() ? "; the device faults even though no lane is active" : ""),
         region != nullptr ? std::vector{placed()} : std::vector<Note>{});
  }
  if (!core.checks()) return;
  if (footprint.address % alignment != 0) {
    report(FindingKind::misaligned, [&] {
      const std::int64_t offset = footprint.address - extent.begin;
      return fmt::format("{}: {} starts at byte {}{} of {}, and must be aligned to {} bytes", call,
                         role, offset, as_elements(ref.type, {offset, offset + 1}, 0), name(),
                         alignment);
    });
  }
  if (hull.empty()) return;
  if (region != nullptr && region->generation != ref.generation) {
    report(FindingKind::use_after_free,
           [&] { return fmt::format("{} as {} after it was freed", whereabouts(), role); },
           {{region->freed_at, "it is freed here"}});
  }
  if (!extent.contains(hull)) {
    report(FindingKind::out_of_bounds,
           [&] {
             return fmt::format("{} as {}, but it has {} bytes{}", whereabouts(), role,
                                extent.size(), first_burst_past(footprint, extent.end, advice_));
           },
           {placed()});
  } else if (const std::int64_t end = ref.address + ref.bytes; hull.end > end) {
    report(FindingKind::past_tensor, [&] {
      return fmt::format("{}, but the tensor {} ends at byte {}{}", whereabouts(), role,
                         end - extent.begin, first_burst_past(footprint, end, advice_));
    });
  }
}

void Operation::stop_for_stray(const char* role, const abi::GmRef& ref) const {
  if (ref.base == nullptr) {
    stop(FindingKind::out_of_bounds,
         fmt::format("{}: {} is null; it was given no memory, or a null pointer", call, role));
  }
  const GmBuffer* near = core.launch().memory.nearest(ref.base);
  stop(FindingKind::out_of_bounds,
       fmt::format(
           "{}: {} does not point into any GM buffer; {}", call, role,
           near == nullptr
               ? "it is host memory or a wild pointer"
               : fmt::format("it would be byte {} of the nearest, {}, which has {} bytes",
                             near->offset_of(ref.base) + ref.offset, near->name, near->bytes)));
}

// The footprint's address counts from the buffer's start.
void Operation::check_placement(const char* role, const abi::GmRef& ref, const GmBuffer* buffer,
                                const Footprint& footprint, std::int64_t alignment,
                                AccessMode mode) const {
  const Range hull = footprint.hull();
  if (hull.empty()) return;
  const auto whereabouts = [&] {
    return fmt::format("{}{} of {}", deed(call, mode, hull, 0), as_elements(ref.type, hull, 0),
                       buffer->name);
  };
  const auto overrun = [&] {
    return fmt::format("{}, which has {} bytes", whereabouts(), buffer->bytes);
  };
  if (buffer->freed) stop(FindingKind::use_after_free, whereabouts() + " after it was freed");
  if (mode != AccessMode::read && !buffer->writable) {
    stop(FindingKind::invalid_argument, whereabouts() + ", which is read-only");
  }
  if (!Range{0, buffer->padded_bytes()}.contains(hull)) stop(FindingKind::out_of_bounds, overrun());
  if (footprint.address % alignment != 0) {
    report(FindingKind::misaligned, [&] {
      return fmt::format("{}: {} starts at byte {} of {}, and must be aligned to {} bytes", call,
                         role, footprint.address, buffer->name, alignment);
    });
  }
  if (hull.end > buffer->bytes && mode != AccessMode::read) {
    // Without checks nothing would tell of the bytes that are dropped.
    if (!core.checks()) stop(FindingKind::out_of_bounds, overrun());
    report(FindingKind::out_of_bounds, [&] {
      return overrun() + (hull.end - buffer->bytes < kBlockBytes
                              ? "; to write a tail that is not whole blocks, use DataCopyPad"
                              : "");
    });
  } else if (hull.end > buffer->bytes) {
    report(FindingKind::padding_read,
           [&] { return overrun() + "; the rest is padding, and holds garbage"; });
  } else if (ref.bytes >= 0 && hull.end > buffer->offset_of(ref.base) + ref.bytes) {
    report(FindingKind::past_tensor, [&] {
      return fmt::format("{}, but SetGlobalBuffer gave {} only bytes {}..{}", whereabouts(), role,
                         buffer->offset_of(ref.base), buffer->offset_of(ref.base) + ref.bytes - 1);
    });
  }
}

}  // namespace ascsim
