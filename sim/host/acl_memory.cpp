// The acl calls for memory. They keep each buffer's record of which bytes were ever written.
#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <stdexcept>
#include <vector>

#include "sim/host/acl_call.h"
#include "sim/host/host_memory.h"

namespace ascsim {
namespace {

// One side of a copy or a fill.
struct MemorySpan {
  GmBuffer* buffer = nullptr;  // null in host memory
  Range offsets{};

  Range addresses() const {
    return buffer != nullptr ? shifted(offsets, buffer->address) : Range{};
  }
};

// An acl call that uses GM. It is a task of a stream, or else the host does it at once.
struct MemoryCall {
  const char* name;
  const void* caller;
  std::optional<aclrtStream> stream{};

  // Calls work() in the task's turn, and warns if nothing orders it after a task that it must
  // follow.
  template <class Work>
  void perform(Session& session, Range read, Range written, Work work) const {
    Streams& streams = session.streams();
    if (stream) streams.queue().wait_for(streams.order().end_of(*stream));
    streams.queue().share_with_host(read);
    streams.queue().share_with_host(written);
    work();
    check_order(session, read, written);
    streams.queue().share_with_host(written);
  }

  void check_order(Session& session, Range read, Range written) const {
    StreamOrder& order = session.streams().order();
    TaskUse use{stream ? order.add_task(*stream) : order.add_host_task(), name, Site(), caller};
    if (!session.options().checks) return;
    use.use.add(AccessMode::read, read);
    use.use.add(AccessMode::write, written);
    if (auto race = session.streams().add_use(std::move(use))) session.add_host_finding(*race);
  }
};

MemorySpan locate_span(Session& session, const char* role, const void* pointer, std::size_t bytes) {
  if (pointer == nullptr) throw AclMisuse{fmt::format("the {} is null", role)};
  GmBuffer* buffer = session.device().memory().find(pointer);
  if (buffer == nullptr) return {};
  const std::int64_t offset = static_cast<const std::byte*>(pointer) - buffer->data;
  // Host memory may start right where a caller's array ends.
  if (offset == buffer->bytes && buffer->storage.data() == nullptr) return {};
  if (buffer->freed) {
    throw AclMisuse{fmt::format("the {} is in {}, which has been freed", role, buffer->name),
                    FindingKind::use_after_free};
  }
  require_inside(fmt::format("the {}", role), *buffer, offset, bytes);
  return {buffer, {offset, offset + static_cast<std::int64_t>(bytes)}};
}

MemorySpan locate_destination(Session& session, void* dst, std::size_t dst_max, std::size_t bytes) {
  if (bytes > dst_max) {
    throw AclMisuse{fmt::format("{} bytes do not fit a destination of {}", bytes, dst_max)};
  }
  const MemorySpan span = locate_span(session, "destination", dst, bytes);
  if (span.buffer != nullptr && !span.buffer->writable) {
    throw AclMisuse{fmt::format("the destination, {}, is read-only", span.buffer->name)};
  }
  return span;
}

// A CPU tensor may stand for memory on either side.
void check_side(const MemorySpan& span, const void* pointer, const char* role, bool on_device) {
  if ((span.buffer != nullptr) == on_device || (on_device && is_known_host_memory(pointer))) return;
  throw AclMisuse{fmt::format("the kind of copy puts the {} on the {}, but it is not there", role,
                              on_device ? "device" : "host")};
}

// The destination's bytes count as written where the source's do.
void carry_written_bytes(const MemorySpan& to, const MemorySpan& from) {
  if (to.buffer == nullptr) return;
  std::vector<Range> holes;
  if (from.buffer != nullptr) {
    const std::int64_t shift = to.offsets.begin - from.offsets.begin;
    from.buffer->unwritten.for_each_in(from.offsets, [&](Range hole) {
      holes.push_back({hole.begin + shift, hole.end + shift});
    });
  }
  to.buffer->unwritten.erase(to.offsets);
  for (const Range hole : holes) to.buffer->unwritten.insert(hole);
}

auto copying(MemoryCall call, void* dst, std::size_t dst_max, const void* src, std::size_t bytes,
             aclrtMemcpyKind kind) {
  return [=](Session& session) {
    if (bytes == 0) return ACL_SUCCESS;
    const MemorySpan to = locate_destination(session, dst, dst_max, bytes);
    const MemorySpan from = locate_span(session, "source", src, bytes);
    if (kind != ACL_MEMCPY_DEFAULT) {
      const bool both = kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
      check_side(to, dst, "destination", both || kind == ACL_MEMCPY_HOST_TO_DEVICE);
      check_side(from, src, "source", both || kind == ACL_MEMCPY_DEVICE_TO_HOST);
    }
    call.perform(session, from.addresses(), to.addresses(), [&] {
      std::memmove(dst, src, bytes);
      carry_written_bytes(to, from);
    });
    if (kind == ACL_MEMCPY_HOST_TO_HOST) {
      throw AclMisuse{"a device does not make this copy from host to host; use aclrtMemcpy",
                      FindingKind::unsupported, Severity::warning,
                      ACL_ERROR_RT_FEATURE_NOT_SUPPORT};
    }
    return ACL_SUCCESS;
  };
}

auto filling(MemoryCall call, void* dst, std::size_t dst_max, int value, std::size_t bytes) {
  return [=](Session& session) {
    if (bytes == 0) return ACL_SUCCESS;
    const MemorySpan to = locate_destination(session, dst, dst_max, bytes);
    call.perform(session, {}, to.addresses(), [&] {
      carry_written_bytes(to, {});
      std::memset(dst, value, bytes);
    });
    return ACL_SUCCESS;
  };
}

void check_allocation(void** pointer, std::size_t bytes) {
  not_null(pointer) = nullptr;
  if (bytes == 0) throw AclMisuse{"a device refuses an allocation of 0 bytes"};
}

}  // namespace
}  // namespace ascsim

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  return ASCSIM_ACL_CALL([&](ascsim::Session& session) {
    ascsim::check_allocation(pointer, bytes);
    if (bytes > ascsim::kMaxGmBytes) return ACL_ERROR_RT_MEMORY_ALLOCATION;
    ascsim::GlobalMemory& memory = session.device().memory();
    try {
      const std::string name = fmt::format("allocation {}", session.count_allocation());
      *pointer = memory.allocate(static_cast<std::int64_t>(bytes), name).data;
      return ACL_SUCCESS;
    } catch (const std::invalid_argument&) {  // the chip's memory is full
      return ACL_ERROR_RT_MEMORY_ALLOCATION;
    } catch (const std::bad_alloc&) {
      return ACL_ERROR_RT_MEMORY_ALLOCATION;
    }
  });
}

aclError aclrtFree(void* pointer) {
  if (pointer == nullptr) return ACL_ERROR_INVALID_PARAM;  // harmless in clean-up code
  const ascsim::MemoryCall call{__func__, __builtin_return_address(0)};
  return ASCSIM_ACL_CALL([&](ascsim::Session& session) {
    const ascsim::GmBuffer* const buffer = session.device().memory().find(pointer);
    if (buffer != nullptr && buffer->data == pointer && !buffer->freed) {
      ascsim::Streams& streams = session.streams();
      streams.queue().wait_for(streams.order().end_of_all());
      call.check_order(session, {}, ascsim::bytes_from(buffer->address, buffer->bytes));
    }
    try {
      session.device().memory().free(pointer);
      return ACL_SUCCESS;
    } catch (const std::invalid_argument& error) {
      throw ascsim::AclMisuse{error.what()};
    }
  });
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
  return ASCSIM_ACL_CALL([&](ascsim::Session& /*session*/) {
    ascsim::check_allocation(pointer, bytes);
    constexpr std::size_t kAlignment = 64;
    return posix_memalign(pointer, kAlignment, bytes) == 0 ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
  });
}

aclError aclrtFreeHost(void* pointer) {
  if (pointer == nullptr) return ACL_ERROR_INVALID_PARAM;
  return ASCSIM_ACL_CALL([&](ascsim::Session& session) {
    if (ascsim::locate_span(session, "pointer", pointer, 0).buffer != nullptr) {
      throw ascsim::AclMisuse{"this is device memory, which aclrtFree frees"};
    }
    std::free(pointer);
    return ACL_SUCCESS;
  });
}

aclError aclrtMemcpy(void* dst, size_t dst_max, const void* src, size_t bytes,
                     aclrtMemcpyKind /*kind*/) {
  const ascsim::MemoryCall call{__func__, __builtin_return_address(0)};
  return ASCSIM_ACL_CALL(ascsim::copying(call, dst, dst_max, src, bytes, ACL_MEMCPY_DEFAULT));
}

aclError aclrtMemcpyAsync(void* dst, size_t dst_max, const void* src, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  const ascsim::MemoryCall call{__func__, __builtin_return_address(0), stream};
  return ASCSIM_ACL_CALL(ascsim::copying(call, dst, dst_max, src, bytes, kind));
}

aclError aclrtMemset(void* dst, size_t dst_max, int32_t value, size_t bytes) {
  const ascsim::MemoryCall call{__func__, __builtin_return_address(0)};
  return ASCSIM_ACL_CALL(ascsim::filling(call, dst, dst_max, value, bytes));
}

aclError aclrtMemsetAsync(void* dst, size_t dst_max, int32_t value, size_t bytes,
                          aclrtStream stream) {
  const ascsim::MemoryCall call{__func__, __builtin_return_address(0), stream};
  return ASCSIM_ACL_CALL(ascsim::filling(call, dst, dst_max, value, bytes));
}
