#include <fmt/core.h>

#include <cstring>

#include "sim/abi/scalar.h"
#include "sim/calls/type_check.h"
#include "sim/calls/type_sets.h"
#include "sim/exec/operation.h"
#include "sim/isa/lanes.h"

namespace ascsim::abi {
namespace {

using enum DataType;

void load_scalar(Operation& op, const GmRef& from, void* value, int bytes, bool cached) {
  const GmOperand gm =
      op.use("the tensor", from, {.bytes = bytes}, AccessMode::read, {.cached = cached});
  op.require_written({gm.address(), gm.address() + bytes});
  gm.load(value, 0, bytes);
  op.issue(ScalarAccess{gm.address(), Space::gm, false, cached});
}

void store_scalar(Operation& op, const GmRef& to, const void* value, int bytes, bool cached) {
  const GmOperand gm =
      op.use("the tensor", to, {.bytes = bytes}, AccessMode::write, {.cached = cached});
  gm.store(0, value, bytes);
  op.issue(ScalarAccess{gm.address(), Space::gm, true, cached});
}

void require_scalar_reach(const Operation& op, const LocalRef& ref) {
  if (ref.space == Space::ub) return;
  op.stop(FindingKind::unsupported, fmt::format("{} is given a tensor in {}, which the scalar unit "
                                                "cannot reach",
                                                op.call, name_of(ref.space)));
}

// Empty for the atomics that only replace the value.
std::optional<Opcode> opcode_of(ScalarAtomic operation) {
  if (operation == ScalarAtomic::add) return Opcode::add;
  if (operation == ScalarAtomic::max) return Opcode::max;
  if (operation == ScalarAtomic::min) return Opcode::min;
  return std::nullopt;
}

}  // namespace

void get_value(const LocalRef& from, void* value, int bytes, Site site) {
  perform("GetValue", site, [&](Operation& op) {
    require_scalar_reach(op, from);
    std::memcpy(value, op.use_element("the tensor", from, bytes, AccessMode::read), bytes);
    op.require_written({from.address, from.address + bytes});
    op.issue(ScalarAccess{from.address});
  });
}

void set_value(const LocalRef& to, const void* value, int bytes, Site site) {
  perform("SetValue", site, [&](Operation& op) {
    require_scalar_reach(op, to);
    std::memcpy(op.use_element("the tensor", to, bytes, AccessMode::write), value, bytes);
    op.issue(ScalarAccess{to.address, Space::ub, true});
  });
}

void get_value(const GmRef& from, void* value, int bytes, Site site) {
  perform("GetValue", site, [&](Operation& op) { load_scalar(op, from, value, bytes, true); });
}

void set_value(const GmRef& to, const void* value, int bytes, Site site) {
  perform("SetValue", site, [&](Operation& op) { store_scalar(op, to, value, bytes, true); });
}

// The access itself is then checked as one through a raw pointer. With clang it is timed there too.
void* element(const LocalRef& ref, int bytes, Site site) {
  return perform("operator()", site, [&](Operation& op) {
    require_scalar_reach(op, ref);
    std::byte* address = peek(op, "the tensor", ref, bytes);
    const Range range{ref.address, ref.address + bytes};
    op.core.ub().touch(range);
    op.core.stream.await_users_of(range, op.call, site);
    if (!op.core.launch().times_pointers) op.issue(ScalarAccess{ref.address});
    return address;
  });
}

void* element(const GmRef& ref, int bytes, Site site) {
  return perform("operator()", site, [&](Operation& op) {
    const GmOperand gm = op.use("the tensor", ref, {}, AccessMode::read);
    const GmBuffer& buffer = gm.buffer();
    const std::int64_t offset = gm.address() - buffer.address;
    if (!Range{0, buffer.bytes}.contains({offset, offset + bytes})) {
      op.stop(FindingKind::out_of_bounds,
              fmt::format("operator() refers to bytes {}..{} of {}, which has {} bytes", offset,
                          offset + bytes - 1, buffer.name, buffer.bytes));
    }
    if (!op.core.launch().times_pointers) op.issue(ScalarAccess{gm.address(), Space::gm});
    return buffer.data + offset;
  });
}

std::uint64_t host_address(std::int64_t address) {
  Core* core = Core::current();
  if (core == nullptr) fail_outside_kernel("GetPhyAddr", Site{});
  return reinterpret_cast<std::uintptr_t>(core->ub().data()) + address;
}

void read_past_cache(const GmRef& from, void* value, Site site) {
  perform("ReadGmByPassDCache", site, [&](Operation& op) {
    require_type(op, from.type, type_sets::kIntegers);
    op.core.scheduler().before_shared_access(op.core);
    load_scalar(op, from, value, size_of(from.type), false);
  });
}

void write_past_cache(const GmRef& to, const void* value, Site site) {
  perform("WriteGmByPassDCache", site, [&](Operation& op) {
    require_type(op, to.type, type_sets::kIntegers);
    op.core.scheduler().before_shared_access(op.core);
    store_scalar(op, to, value, size_of(to.type), false);
  });
}

void clean_cache(const GmRef& ref, bool entire, Site site) {
  perform("DataCacheCleanAndInvalid", site, [&](Operation& op) {
    op.core.scheduler().before_shared_access(op.core);
    const std::int64_t address = entire ? 0 : op.use("dst", ref, {}, AccessMode::read).address();
    op.issue(CacheClean{address, entire});
  });
}

void cast_scalar(void* result, DataType type, float value, CastMode mode) {
  find_lanes(Opcode::cast, type, f32)(result, &value, nullptr, nullptr, 1,
                                      {.rounding = rounding_of(mode), .saturate_integer = true});
}

void scalar_atomic(const char* call, ScalarAtomic operation, const GmRef& ref, void* value,
                   const void* expected, Site site) {
  perform(call, site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    const std::optional<Opcode> arithmetic = opcode_of(operation);
    require_type(op, ref.type, arithmetic ? TypeSet(i32, u32, i64, u64, f32) : TypeSet(u32, u64));
    op.core.scheduler().before_shared_access(op.core);
    const int bytes = size_of(ref.type);
    const GmOperand gm =
        op.use("address", ref, {.bytes = bytes}, AccessMode::atomic, {.alignment = bytes});
    op.require_written({gm.address(), gm.address() + bytes});
    std::uint64_t old = 0;
    gm.load(&old, 0, bytes);
    if (arithmetic) find_lanes(*arithmetic, ref.type, ref.type)(value, &old, value, nullptr, 1, {});
    if (operation != ScalarAtomic::compare_and_swap || std::memcmp(&old, expected, bytes) == 0) {
      gm.store(0, value, bytes);
    }
    std::memcpy(value, &old, bytes);
    op.issue(ScalarAccess{gm.address(), Space::gm, false, false});  // it waits as a read does
  });
}

}  // namespace ascsim::abi
