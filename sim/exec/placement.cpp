#include "sim/exec/placement.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

// "Add writes bytes 0..1023"
std::string describe_access(const char* call, AccessMode mode, Range bytes, std::int64_t origin) {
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

[[noreturn]] void stop_for_stray(const CallContext& op, const char* role, const abi::GmRef& ref) {
  if (ref.base == nullptr) {
    op.stop(
        FindingKind::out_of_bounds,
        fmt::format("{}: {} is null; it was given no memory, or a null pointer", op.call, role));
  }
  const GmBuffer* near = op.core.launch().memory.nearest(ref.base);
  op.stop(FindingKind::out_of_bounds,
          fmt::format(
              "{}: {} does not point into any GM buffer; {}", op.call, role,
              near == nullptr
                  ? "it is host memory or a wild pointer"
                  : fmt::format("it would be byte {} of the nearest, {}, which has {} bytes",
                                near->offset_of(ref.base) + ref.offset, near->name, near->bytes)));
}

// The footprint's address counts from the buffer's start.
void check_gm_placement(const CallContext& op, const char* role, const abi::GmRef& ref,
                        const GmBuffer* buffer, const Footprint& footprint, std::int64_t alignment,
                        AccessMode mode) {
  const Range hull = footprint.hull();
  if (hull.empty()) return;
  const auto whereabouts = [&] {
    return fmt::format("{}{} of {}", describe_access(op.call, mode, hull, 0),
                       as_elements(ref.type, hull, 0), buffer->name);
  };
  const auto overrun = [&] {
    return fmt::format("{}, which has {} bytes", whereabouts(), buffer->bytes);
  };
  if (buffer->freed) op.stop(FindingKind::use_after_free, whereabouts() + " after it was freed");
  if (mode != AccessMode::read && !buffer->writable) {
    op.stop(FindingKind::invalid_argument, whereabouts() + ", which is read-only");
  }
  if (!Range{0, buffer->padded_bytes()}.contains(hull))
    op.stop(FindingKind::out_of_bounds, overrun());
  if (footprint.address % alignment != 0) {
    op.report(FindingKind::misaligned, [&] {
      return fmt::format("{}: {} starts at byte {} of {}, and must be aligned to {} bytes", op.call,
                         role, footprint.address, buffer->name, alignment);
    });
  }
  if (hull.end > buffer->bytes && mode != AccessMode::read) {
    // Without checks nothing would tell of the bytes that are dropped.
    if (!op.core.checks()) op.stop(FindingKind::out_of_bounds, overrun());
    op.report(FindingKind::out_of_bounds, [&] {
      return overrun() + (hull.end - buffer->bytes < kBlockBytes
                              ? "; to write a tail that is not whole blocks, use DataCopyPad"
                              : "");
    });
  } else if (hull.end > buffer->bytes) {
    op.report(FindingKind::padding_read,
              [&] { return overrun() + "; the rest is padding, and holds garbage"; });
  } else if (ref.bytes >= 0 && hull.end > buffer->offset_of(ref.base) + ref.bytes) {
    op.report(FindingKind::past_tensor, [&] {
      return fmt::format("{}, but SetGlobalBuffer gave {} only bytes {}..{}", whereabouts(), role,
                         buffer->offset_of(ref.base), buffer->offset_of(ref.base) + ref.bytes - 1);
    });
  }
}

// Arrays may lie side by side on the host, so a pointer that leaves one can land in another.
void check_origin(const CallContext& op, const char* role, const abi::GmRef& ref,
                  const GmBuffer& reached) {
  const auto* origin = reinterpret_cast<const void*>(ref.origin);
  const std::int64_t offset = reached.offset_of(origin);
  if (offset >= 0 && offset <= reached.bytes) return;
  const GmBuffer* meant = op.core.launch().memory.find(origin);
  if (meant == nullptr) return;
  const auto message = [&] {
    return fmt::format("{}: {} points at byte {} of {}, which has {} bytes, and so lands in {}",
                       op.call, role, meant->offset_of(ref.base) + ref.offset, meant->name,
                       meant->bytes, reached.name);
  };
  op.report(FindingKind::out_of_bounds, message, {}, Severity::warning);
}

}  // namespace

void check_placement(const CallContext& op, const char* role, const abi::LocalRef& ref,
                     const Footprint& footprint, std::int64_t alignment, AccessMode mode,
                     const char* advice) {
  if (op.core.state.memory(ref.space).size() == 0) throw ForeignCall{};
  BufferLayout& layout = op.core.state.layout(ref.space);
  if (ref.region == abi::LocalRef::kNoMemory || ref.region >= layout.size()) {
    op.stop(FindingKind::invalid_argument,
            fmt::format("{}: {} is a LocalTensor that was never given memory", op.call, role));
  }
  const Range hull = footprint.hull();
  const std::int64_t memory_bytes = op.core.state.memory(ref.space).size();
  const char* const memory = name_of(ref.space);
  const BufferRegion* region = ref.region >= 0 ? &layout[ref.region] : nullptr;
  const Range extent = region != nullptr ? region->bytes : Range{0, memory_bytes};
  const auto name = [&] { return region != nullptr ? region->name() : memory; };
  const auto whereabouts = [&] {
    return fmt::format("{}{} of {}", describe_access(op.call, mode, hull, extent.begin),
                       as_elements(ref.type, hull, extent.begin), name());
  };
  const auto placed = [&] { return Note{region->site, "the buffer is set up here"}; };

  if (hull.begin < 0 || hull.begin >= memory_bytes || hull.end > memory_bytes) {
    op.stop(
        FindingKind::out_of_bounds,
        fmt::format("{} as {}: {} bytes {}..{}, but {} has {} bytes{}", whereabouts(), role, memory,
                    hull.begin, std::max(hull.begin, hull.end - 1), memory, memory_bytes,
                    hull.empty() ? "; the device faults even though no lane is active" : ""),
        region != nullptr ? std::vector{placed()} : std::vector<Note>{});
  }
  if (!op.core.checks()) return;
  if (footprint.address % alignment != 0) {
    op.report(FindingKind::misaligned, [&] {
      const std::int64_t offset = footprint.address - extent.begin;
      return fmt::format("{}: {} starts at byte {}{} of {}, and must be aligned to {} bytes",
                         op.call, role, offset, as_elements(ref.type, {offset, offset + 1}, 0),
                         name(), alignment);
    });
  }
  if (hull.empty()) return;
  if (region != nullptr && region->generation != ref.generation) {
    op.report(FindingKind::use_after_free,
              [&] { return fmt::format("{} as {} after it was freed", whereabouts(), role); },
              {{region->freed_at, "it is freed here"}});
  } else if (region != nullptr && region->released) {
    op.report(
        FindingKind::use_after_free,
        [&] {
          return fmt::format(
              "{} as {} after a Reset or Destroy gave its memory back; call InitBuffer again",
              whereabouts(), role);
        },
        {{region->freed_at, "it is given back here"}}, Severity::warning);
  }
  if (!extent.contains(hull)) {
    op.report(FindingKind::out_of_bounds,
              [&] {
                return fmt::format("{} as {}, but it has {} bytes{}", whereabouts(), role,
                                   extent.size(), first_burst_past(footprint, extent.end, advice));
              },
              {placed()});
  } else if (const std::int64_t end = ref.address + ref.bytes; hull.end > end) {
    op.report(FindingKind::past_tensor, [&] {
      return fmt::format("{}, but the tensor {} ends at byte {}{}", whereabouts(), role,
                         end - extent.begin, first_burst_past(footprint, end, advice));
    });
  }
}

void expect_room(const CallContext& op, const char* role, const abi::LocalRef& ref,
                 std::int64_t used, std::int64_t needed) {
  if (ref.bytes < used || ref.bytes >= needed) return;
  op.report(FindingKind::past_tensor, [&] {
    return fmt::format("{} needs {} bytes as {} on a device, and the tensor has {}", op.call,
                       needed, role, ref.bytes);
  });
}

std::byte* peek(const CallContext& op, const char* role, const abi::LocalRef& ref,
                std::int64_t bytes) {
  if (bytes <= 0 || !is_well_placed(op.core.state, ref, bytes_from(ref.address, bytes))) {
    check_placement(op, role, ref, {ref.address, bytes}, 1, AccessMode::read);
  }
  return op.core.state.memory(ref.space).data_for(bytes_from(ref.address, bytes)) + ref.address;
}

GmOperand locate(const CallContext& op, const char* role, const abi::GmRef& ref,
                 Footprint footprint, AccessMode mode, std::int64_t alignment) {
  GlobalMemory& memory = op.core.launch().memory;
  GmBuffer* buffer = memory.find(ref.base);
  if (buffer == nullptr) {
    buffer = memory.find(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(ref.base) + ref.offset));
  }
  if (buffer == nullptr) stop_for_stray(op, role, ref);
  const std::int64_t base = buffer->offset_of(ref.base);
  footprint.address += base + ref.offset;
  const Range hull = footprint.hull();
  if (ref.origin != 0 && !hull.empty()) check_origin(op, role, ref, *buffer);
  if (buffer->freed || (mode != AccessMode::read && !buffer->writable) ||
      !Range{0, buffer->bytes}.contains(hull) || (ref.bytes >= 0 && hull.end > base + ref.bytes) ||
      (footprint.address & (alignment - 1)) != 0) {
    check_gm_placement(op, role, ref, buffer, footprint, alignment, mode);
  }
  return {*buffer, base + ref.offset};
}

abi::LocalRef ref_at(const CallContext& op, const char* role, const void* pointer) {
  const LocalMemory& ub = op.core.ub();
  auto address = reinterpret_cast<std::intptr_t>(pointer);  // a small one is a device address
  if (ub.reserves(pointer)) {
    address = ub.offset_of(pointer);
  } else if (address < 0 || address >= ub.size()) {
    op.stop(FindingKind::out_of_bounds,
            fmt::format("{}: {} is {}, which does not point into UB", op.call, role, pointer));
  }
  const std::int32_t index = op.core.layout().find(address);
  if (index < 0) return {address, ub.size() - address, abi::LocalRef::kNoRegion};
  const BufferRegion& region = op.core.layout()[index];
  return {address, region.bytes.end - address, index, region.generation - (region.free ? 1 : 0)};
}

}  // namespace ascsim
