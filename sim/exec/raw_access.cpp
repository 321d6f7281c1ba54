// Checks a kernel's loads and stores through raw pointers. With -fsanitize=kernel-address, the
// host compiler calls these hooks before each one.
#include <fmt/core.h>

#include <cstring>

#include "sim/exec/operation.h"
#include "sim/support/loaded_objects.h"

namespace ascsim {
namespace {

constexpr const char* kRawCall = "a pointer access";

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
  return {address, address + (bytes > 8 ? 1 : bytes)};
}

// A pointer does not say which buffer it came from, but a loop that steps across an end shows it.
void check_step_across_end(const Operation& op, const abi::UbRef& ref, std::int64_t bytes) {
  std::vector<RawAccessEnd>& ends = op.core.raw_access_ends;
  if (op.site.line >= ends.size()) ends.resize(op.site.line + 1);
  std::int64_t instructions = 0;
  for (const Pipe pipe : kAllPipes)
    instructions += static_cast<std::int64_t>(op.core.stream.issued(pipe));
  const RawAccessEnd last =
      std::exchange(ends[op.site.line], {ref.address + bytes, ref.region, instructions});
  if (last.address != ref.address || last.instructions != instructions || last.region < 0 ||
      ref.region < 0 || op.core.layout()[last.region].bytes.end != ref.address) {
    return;
  }
  op.report(FindingKind::past_tensor, [&] {
    return fmt::format("{} steps past the end of {} into {}", op.call,
                       op.core.layout()[last.region].name(), op.core.layout()[ref.region].name());
  });
}

void check_raw_ub(Operation& op, const void* pointer, std::int64_t bytes, AccessMode mode) {
  const abi::UbRef ref = ref_at(op, "the pointer", pointer);
  check_step_across_end(op, ref, bytes);
  if (ref.region == abi::UbRef::kNoRegion && op.core.layout().used_bytes() > 0 &&
      Range{0, op.core.ub().size()}.contains({ref.address, ref.address + bytes})) {
    op.report(FindingKind::out_of_bounds, [&] {
      const std::int32_t before = op.core.layout().find(op.core.layout().used_bytes() - 1);
      return fmt::format("{} touches {}, outside every buffer; the last is {}, which ends at {}",
                         op.call, op.core.describe({ref.address, ref.address + bytes}),
                         op.core.layout()[before].name(), op.core.layout().used_bytes());
    });
    if (mode == AccessMode::read) return;
  }
  op.use("the pointer", ref, {.bytes = bytes}, mode, {.alignment = 1, .timed = false});
  if (mode == AccessMode::read) op.require_written(significant(ref.address, bytes));
}

// The access goes on to touch host memory, so a write must stay inside what the buffer really has.
void check_raw_gm(Operation& op, const void* pointer, std::int64_t bytes, AccessMode mode) {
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
  const GmOperand gm = op.use("the pointer", abi::GmRef{.base = buffer->data, .offset = offset},
                              {.bytes = bytes}, mode, {.cached = true, .timed = false});
  if (mode == AccessMode::read) op.require_written(significant(gm.address(), bytes));
}

// With checks off, a store need only stay inside UB or a GM buffer that may be written.
bool is_plain_store(Core& core, const void* pointer, std::size_t size) {
  const auto bytes = static_cast<std::int64_t>(size);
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

[[gnu::noinline]] void check_raw(Core& core, const void* pointer, std::size_t size, AccessMode mode,
                                 const void* return_address) {
  if (!core.in_kernel_code() || size == 0) return;
  if (!core.checks() && (mode == AccessMode::read || is_plain_store(core, pointer, size))) return;
  const Site last_site = core.last_site();
  perform(kRawCall, last_site, [&](Operation& /*outer*/) {
    const bool in_ub = core.ub().reserves(pointer);
    if (!in_ub && core.launch().memory.find(pointer) == nullptr && is_program_data(pointer)) return;
    const void* instruction = static_cast<const char*>(return_address) - 1;
    Operation op(core, kRawCall, core.launch().code_sites.site_of(instruction, last_site));
    (in_ub ? check_raw_ub : check_raw_gm)(op, pointer, static_cast<std::int64_t>(size), mode);
    op.flow([](Flow& /*flow*/) {});
  });
}

[[gnu::always_inline]] inline void on_raw_access(const void* pointer, std::size_t bytes,
                                                 AccessMode mode) {
  Core* core = Core::current();
  if (core == nullptr || core->fiber().reserves(pointer)) return;
  check_raw(*core, pointer, bytes, mode, __builtin_return_address(0));
}

// A launch copies its arguments from host memory in this way too, so a read is checked only in
// UB and GM.
[[gnu::always_inline]] inline void on_bulk_access(const void* pointer, std::size_t bytes,
                                                  AccessMode mode) {
  Core* core = Core::current();
  if (core == nullptr || core->fiber().reserves(pointer)) return;
  if (mode == AccessMode::write || core->ub().reserves(pointer) ||
      core->launch().memory.find(pointer) != nullptr) {
    check_raw(*core, pointer, std::min<std::size_t>(bytes, kMaxGmBytes), mode,
              __builtin_return_address(0));
  }
}

}  // namespace

// sim/ascendc/prelude.h sends the C library's functions here.
#define ASCSIM_COPY_HOOK(name)                                                    \
  extern "C" void* ascsim_##name(void* to, const void* from, std::size_t bytes) { \
    on_bulk_access(from, bytes, AccessMode::read);                                \
    on_bulk_access(to, bytes, AccessMode::write);                                 \
    return std::name(to, from, bytes);                                            \
  }
ASCSIM_COPY_HOOK(memcpy)
ASCSIM_COPY_HOOK(memmove)
extern "C" void* ascsim_memset(void* to, int value, std::size_t bytes) {
  on_bulk_access(to, bytes, AccessMode::write);
  return std::memset(to, value, bytes);
}

// The real sanitizer's library has these names too. Ours serve if this library is loaded first.
#define ASCSIM_HOOKS(suffix, bytes, ...)                                 \
  void __asan_load##suffix##_noabort(const void* pointer __VA_ARGS__) {  \
    on_raw_access(pointer, bytes, AccessMode::read);                     \
  }                                                                      \
  void __asan_store##suffix##_noabort(const void* pointer __VA_ARGS__) { \
    on_raw_access(pointer, bytes, AccessMode::write);                    \
  }
extern "C" {
ASCSIM_HOOKS(1, 1)
ASCSIM_HOOKS(2, 2)
ASCSIM_HOOKS(4, 4)
ASCSIM_HOOKS(8, 8)
ASCSIM_HOOKS(16, 16)
ASCSIM_HOOKS(N, size, , std::size_t size)
#ifndef __SANITIZE_ADDRESS__  // a sanitized library needs the real ones itself
void __asan_handle_no_return() {}
// g++ calls these around the constructors of globals.
void __asan_before_dynamic_init(const char* /*module*/) {}
void __asan_after_dynamic_init() {}
#endif
}

}  // namespace ascsim
