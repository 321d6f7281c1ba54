// The runtime's part in the high-level calls that are written as Ascend C.
#include "sim/abi/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "sim/calls/high_level/operand_rules.h"
#include "sim/calls/type_check.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/registers.h"

namespace ascsim {

void abi::begin_library_call(const LibraryCall& call) {
  perform(call.name, call.site, [](Operation& op) {
    op.approximate();
    vector::registers(op).counter_mode = false;
  });
}

void abi::end_library_call(const LibraryCall& call) {
  perform(call.name, call.site,
          [](Operation& op) { vector::registers(op).mask = ByteMask::full(); });
}

void abi::vector_barrier(const LibraryCall& call) {
  perform(call.name, call.site, [](Operation& op) { op.issue(Pipe::vector, Barrier{}); });
}

void abi::require_type(const LibraryCall& call, DataType type, const ArchTypes& types) {
  perform(call.name, call.site, [&](Operation& op) {
    const TypeSet offered = op.arch() == Arch::dav_2201 ? types.on_2201 : types.on_3510;
    if (offered.contains(type)) return;
    if (offered.empty()) op.require(Arch::dav_3510);
    if (type == DataType::other) {
      op.stop(FindingKind::not_modelled,
              fmt::format("{} is not modelled for this element type", op.call));
    }
    refuse_types(op, name_of(type), offered_types(offered, {}, type));
  });
}

void abi::require_3510(const LibraryCall& call, const char* what) {
  perform(call.name, call.site, [&](Operation& op) {
    if (op.arch() == Arch::dav_3510) return;
    op.require(Arch::dav_3510, fmt::format("{} with {}", op.call, what).c_str());
  });
}

void abi::require_range(const LibraryCall& call, const char* what, std::int64_t value,
                        std::int64_t low, std::int64_t high) {
  perform(call.name, call.site, [&](Operation& op) { op.in_range(what, value, low, high); });
}

void abi::require_rule(const LibraryCall& call, bool holds, const char* rule) {
  if (holds) return;
  perform(call.name, call.site, [&](Operation& op) {
    op.stop(FindingKind::invalid_argument, fmt::format("{} needs {}", op.call, rule));
  });
}

void abi::check_overlap(const LibraryCall& call, const Argument& result, const Argument& source,
                        InPlace in_place) {
  const Range written = bytes_from(result.address, result.bytes);
  const Range read = bytes_from(source.address, source.bytes);
  if (!written.overlaps(read)) return;
  perform(call.name, call.site, [&](Operation& op) {
    if (written != read || in_place == InPlace::wrong) {
      vector::check_apart(op, result.role, written, source.role, read);
    } else if (in_place == InPlace::not_promised) {
      vector::warn_of_work_in_place(op);
    }
  });
}

abi::LocalRef abi::take_scratch(const LibraryCall& call, std::int64_t least) {
  return perform(call.name, call.site,
                 [&](Operation& op) { return vector::scratch_space(op, call.scratch, least); });
}

bool abi::starts_with(const LibraryCall& call, const LocalRef& scratch, std::uint64_t bits) {
  return perform(call.name, call.site, [&](Operation& op) {
    return std::memcmp(op.core.ub().data() + scratch.address, &bits, sizeof bits) == 0;
  });
}

}  // namespace ascsim
