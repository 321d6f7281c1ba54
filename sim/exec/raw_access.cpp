#include "sim/exec/raw_access.h"

#include <fmt/core.h>

#include "sim/exec/operation.h"
#include "sim/support/loaded_objects.h"

namespace ascsim {
namespace {

constexpr const char* kRawCall = "a pointer access";
constexpr std::int64_t kWidestAccess = 8;  // bytes; a larger copy takes several

// Constants and globals are on the device too.
bool is_program_data(const void* pointer) {
  static Range recent[4];
  static std::size_t oldest = 0;
  const auto address = reinterpret_cast<std::intptr_t>(pointer);
  for (const Range& segment : recent) {
    if (segment.begin <= address && address < segment.end) return true;
  }
  const Range segment = loaded_segment_around(pointer);
  if (!segment.empty()) recent[oldest++ % std::size(recent)] = segment;
  return !segment.empty();
}

// The bytes of a read that must have been written. A wide one copies a struct, padding and all.
Range significant(std::int64_t address, std::int64_t bytes) {
  return {address, address + (bytes > kWidestAccess ? 1 : bytes)};
}

std::int64_t bytes_in(const RawAccess& access) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(access.bytes, kMaxGmBytes));
}

// A pointer does not say which buffer it came from, but a loop that steps across an end shows it.
void check_step_across_end(const Operation& op, const abi::LocalRef& ref, const RawAccess& access) {
  if (ref.region < 0) return;
  BufferLayout& layout = op.core.layout();
  const bool at_end = ref.bytes == bytes_in(access);
  if (!at_end && ref.address != layout[ref.region].bytes.begin) return;
  RawAccessHistory& history = op.core.raw_accesses;
  std::uint64_t calls = 0;
  for (const Pipe pipe : kAllPipes) calls += op.core.stream.issued(pipe);
  calls -= history.records;

  using BufferEnd = RawAccessHistory::BufferEnd;
  auto last =
      std::ranges::find(history.buffer_ends, access.return_address, &BufferEnd::instruction);
  if (last == history.buffer_ends.end()) {
    last = history.buffer_ends.insert(last, {access.return_address});
  }
  const std::int32_t before =
      std::exchange(last->region, at_end ? ref.region : abi::LocalRef::kNoRegion);
  if (std::exchange(last->calls, calls) != calls || before < 0 ||
      layout[before].bytes.end != ref.address) {
    return;
  }
  op.report(FindingKind::past_tensor, [&] {
    return fmt::format("{} steps past the end of {} into {}", op.call, layout[before].name(),
                       layout[ref.region].name());
  });
}

void check_alignment(const Operation& op, const RawAccess& access, std::int64_t address) {
  const std::int64_t alignment = std::min<std::int64_t>(access.alignment, kWidestAccess);
  if ((address & (alignment - 1)) == 0) return;
  const auto message = [&] {
    return fmt::format("{} {} {}, and must be aligned to {} bytes", op.call,
                       access.mode == AccessMode::read ? "reads" : "writes",
                       op.core.describe(bytes_from(address, bytes_in(access))), alignment);
  };
  op.report(FindingKind::misaligned, message, {}, Severity::warning);
}

struct CheckedAccess {
  std::int64_t address;  // an offset in UB, or a simulated one in GM
  const void* read_from;
};

CheckedAccess check_in_ub(Operation& op, const RawAccess& access, bool timed) {
  const std::int64_t bytes = bytes_in(access);
  const abi::LocalRef ref = ref_at(op, "the pointer", access.pointer);
  check_step_across_end(op, ref, access);
  if (ref.region == abi::LocalRef::kNoRegion && op.core.layout().used_bytes() > 0 &&
      Range{0, op.core.ub().size()}.contains({ref.address, ref.address + bytes})) {
    op.report(FindingKind::out_of_bounds, [&] {
      const std::int32_t before = op.core.layout().find(op.core.layout().used_bytes() - 1);
      return fmt::format("{} touches {}, outside every buffer; the last is {}, which ends at {}",
                         op.call, op.core.describe({ref.address, ref.address + bytes}),
                         op.core.layout()[before].name(), op.core.layout().used_bytes());
    });
    if (access.mode == AccessMode::read) return {ref.address, access.pointer};
  }
  op.use_element("the pointer", ref, bytes, access.mode, timed);
  if (access.mode == AccessMode::read) op.require_written(significant(ref.address, bytes));
  check_alignment(op, access, ref.address);
  return {ref.address, access.pointer};
}

// The access goes on to touch host memory, so a write must stay inside what the buffer really has.
CheckedAccess check_in_gm(Operation& op, const RawAccess& access, bool timed) {
  const void* pointer = access.pointer;
  const std::int64_t bytes = bytes_in(access);
  const AccessMode mode = access.mode;
  const GmBuffer* buffer = op.core.launch().memory.find(pointer);
  if (buffer == nullptr) buffer = op.core.launch().memory.nearest(pointer);
  if (buffer == nullptr) {
    op.stop(
        FindingKind::crash,
        fmt::format("the kernel {} through a wild pointer ({}): it is not in GM, UB or the stack",
                    mode == AccessMode::read ? "reads" : "writes", pointer),
        {{Site{}, "a kernel has no heap, so new, containers and throw end in this way too"}});
  }
  const std::int64_t offset = buffer->offset_of(pointer);
  if (mode == AccessMode::write && offset + bytes > buffer->bytes) {
    op.stop(FindingKind::out_of_bounds,
            fmt::format("{} writes bytes {}..{} of {}, which has {} bytes", op.call, offset,
                        offset + bytes - 1, buffer->name, buffer->bytes));
  }
  const GmOperand gm = op.use(
      "the pointer", abi::GmRef{.base = buffer->data, .offset = offset, .origin = access.origin},
      {.bytes = bytes}, mode, {.cached = true, .timed = timed});
  if (mode == AccessMode::read) op.require_written(significant(gm.address(), bytes));
  check_alignment(op, access, gm.address());
  if (offset + bytes <= buffer->bytes || buffer->storage.data() != nullptr) {
    return {gm.address(), pointer};
  }
  std::vector<std::byte>& padded = op.core.raw_accesses.padded;
  padded.resize(bytes);
  gm.load(padded.data(), 0, bytes);
  return {gm.address(), padded.data()};
}

// With checks off, a store need only stay inside UB or a GM buffer that may be written.
bool is_plain_store(Core& core, const void* pointer, std::int64_t bytes) {
  if (core.ub().reserves(pointer)) {
    const Range stored = bytes_from(core.ub().offset_of(pointer), bytes);
    if (!Range{0, core.ub().size()}.contains(stored)) return false;
    core.ub().touch(stored);  // so that no later block finds it
    return true;
  }
  const GmBuffer* buffer = core.launch().memory.find(pointer);
  return buffer != nullptr && buffer->writable && !buffer->freed &&
         buffer->offset_of(pointer) + bytes <= buffer->bytes;
}

bool needs_no_check(Core& core, const void* pointer) {
  return !is_in_ub_or_gm(core, pointer) && is_program_data(pointer);
}

// Issues a record for each machine access.
void issue_accesses(Operation& op, ScalarAccess record, std::int64_t bytes) {
  constexpr std::int64_t kLongCopy = 4096;  // bytes; its records must not pile up in one batch
  for (std::int64_t done = 0; done < bytes; done += kWidestAccess) {
    if (done >= kLongCopy) op.core.scheduler().after_call(op.core.index(), op.core.stream.size());
    op.issue(record);
    ++op.core.raw_accesses.records;
    record.address += kWidestAccess;
  }
}

}  // namespace

bool is_in_ub_or_gm(Core& core, const void* pointer) {
  return core.ub().reserves(pointer) || core.launch().memory.find(pointer) != nullptr;
}

// Other cores run before the check and not after it, so that none comes between it and the access.
const void* check_and_time(Core& core, const RawAccess& access, Site site) {
  if (!core.in_kernel_code() || access.bytes == 0) return access.pointer;
  return perform</*kMayYield=*/false>(kRawCall, site, [&](Operation& op) {
    if (needs_no_check(core, access.pointer)) return access.pointer;
    core.scheduler().after_call(core.index(), core.stream.size());
    const bool in_ub = core.ub().reserves(access.pointer);
    const auto [address, read_from] =
        (in_ub ? check_in_ub : check_in_gm)(op, access, /*timed=*/true);
    const bool writes = access.mode == AccessMode::write;
    if (core.stream.wants_data_flow()) op.flow([](Flow& /*flow*/) {});
    issue_accesses(op, {address, in_ub ? Space::ub : Space::gm, writes}, bytes_in(access));
    return read_from;
  });
}

const void* check_untimed(Core& core, const RawAccess& access) {
  if (!core.in_kernel_code() || access.bytes == 0) return access.pointer;
  if (!core.checks() &&
      (access.mode == AccessMode::read || is_plain_store(core, access.pointer, bytes_in(access)))) {
    return access.pointer;
  }
  const Site last_site = core.last_site();
  return perform(kRawCall, last_site, [&](Operation& /*outer*/) {
    if (needs_no_check(core, access.pointer)) return access.pointer;
    const void* instruction = static_cast<const char*>(access.return_address) - 1;
    Operation op(core, kRawCall, core.launch().code_sites.site_of(instruction, last_site));
    const CheckedAccess checked = (core.ub().reserves(access.pointer) ? check_in_ub : check_in_gm)(
        op, access, /*timed=*/false);
    op.flow([](Flow& /*flow*/) {});
    return checked.read_from;
  });
}

}  // namespace ascsim
