// TPipe, TBuf, TBufPool and tensors at fixed addresses.
#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim::abi {
namespace {

LocalRef ref_at_position(const Operation& op, std::int32_t region, Position position) {
  LocalRef ref = op.core.state.layout(memory_at(position)).ref_to(region);
  ref.position = static_cast<std::uint8_t>(position);
  return ref;
}

void empty_pool_in(Operation& op, Handle handle, Pools::Pool& pool) {
  drain_queues(op, pool.space, pool.bytes);
  BufferLayout& layout = op.core.state.layout(pool.space);
  layout.retire(pool.bytes, pool.region);
  for (std::int32_t index = 0; index < layout.size(); ++index) {
    BufferRegion& region = layout[index];
    if (region.released || region.pool < 0 || (handle != kPipePool && region.pool != handle))
      continue;
    region.released = true;
    region.freed_at = op.site;
  }
  pool.next = pool.bytes.begin;
  pool.buffers = 0;
}

void empty_pool(Operation& op, Handle handle) {
  Pools& pools = op.core.library.pools;
  pools.require_fit(op);
  op.core.launch().record_budget(op.core.layout());
  empty_pool_in(op, handle, pools.at(op, handle));
  for (int index = index_of(Space::l1); handle == kPipePool && index < kSpaceCount; ++index) {
    const auto space = static_cast<Space>(index);
    if (op.core.state.layout(space).size() == 0) continue;
    empty_pool_in(op, handle, pools.at(op, handle, space));
  }
}

std::int32_t& tag_of(const Operation& op, const LocalRef& tensor) {
  return op.core.library.user_tags[tensor.region * kSpaceCount + index_of(tensor.space)];
}

void start_afresh(const Operation& op) {
  op.core.library.modes.initialise(op.core.state);
  op.core.library.event_ids.release_allocated();
}

}  // namespace

void open_pipe(void* pipe, Site site) {
  perform("TPipe", site, [&](Operation& op) {
    op.core.library.pools.open(op, pipe);
    start_afresh(op);
    op.issue_scalar(ScalarCall::Job::setup);
  });
}

void close_pipe(void* pipe, bool drain, Site site) {
  perform("~TPipe", site, [&](Operation& op) {
    Pools& pools = op.core.library.pools;
    if (pools.pipe() != pipe) return;
    empty_pool(op, kPipePool);
    pools.close();
    if (drain) op.issue(Pipe::scalar, Barrier{});
  });
}

void* current_pipe() {
  return perform("GetTPipePtr", Site{}, [](Operation& op) { return op.core.library.pools.pipe(); });
}

Site pipe_site() {
  return perform("~TPipe", Site{}, [](Operation& op) { return op.core.library.pools.pipe_site(); });
}

Handle make_pool(Handle parent, Position position, std::int64_t bytes, Handle shared,
                 std::int64_t most_buffers, Site site) {
  return perform("InitBufPool", site, [&](Operation& op) {
    Pools& pools = op.core.library.pools;
    BufferRegion region{.kind = BufferRegion::Kind::pool, .site = site, .budgeted = false};
    const Space space = require_memory_at(op, position);
    BufferLayout& layout = op.core.state.layout(space);
    std::int32_t index = 0;
    if (shared == kNoHandle) {
      index = pools.place(op, parent, space, region, bytes);
    } else {
      const Range room = pools.at(op, shared).bytes;
      op.in_range("len", bytes, 0, room.size());
      region.bytes = {room.begin, room.begin + round_up(bytes, kBlockBytes)};
      index = layout.add(region);
    }
    op.issue_scalar(ScalarCall::Job::setup);
    const Range range = layout[index].bytes;
    return pools.add({range, range.begin, index, 0, most_buffers, space});
  });
}

void reset_pool(Handle pool, Site site) {
  perform("Reset", site, [&](Operation& op) {
    empty_pool(op, pool);
    if (pool == kPipePool) start_afresh(op);
    op.issue_scalar(ScalarCall::Job::setup);
    op.issue(Pipe::scalar, Barrier{});
  });
}

LocalRef make_buffer(Handle pool, Position position, std::int64_t bytes, Site site) {
  return perform("InitBuffer", site, [&](Operation& op) {
    const Space space = require_memory_at(op, position);
    op.issue_scalar(ScalarCall::Job::setup);
    return ref_at_position(op, op.core.library.pools.place(op, pool, space, {}, bytes), position);
  });
}

LocalRef view_buffer(const LocalRef& buffer, std::int64_t offset, std::int64_t bytes, Site site) {
  return perform("Get", site, [&](Operation& op) {
    op.core.library.pools.require_fit(op);
    const BufferLayout& layout = op.core.state.layout(buffer.space);
    if (buffer.region < 0 || buffer.region >= layout.size()) {
      op.stop(FindingKind::queue_misuse, "this TBuf has no memory; call InitBuffer on it first");
    }
    LocalRef view = buffer.advanced(offset);
    if (bytes >= 0) view.bytes = bytes;
    if (offset % kBlockBytes != 0) {
      op.report(FindingKind::misaligned, [&] {
        return fmt::format("GetWithOffset: the offset is {}, and must be a multiple of {} bytes",
                           offset, kBlockBytes);
      });
    }
    // The device does not check this size. So this is a warning, and only an access to the extra
    // bytes is an error.
    if (offset + view.bytes > buffer.bytes) {
      op.report(FindingKind::past_tensor, [&] {
        return fmt::format("Get asks for bytes {}..{} of {}, which has {}", offset,
                           offset + view.bytes - 1, layout[buffer.region].name(), buffer.bytes);
      });
    }
    return view;
  });
}

LocalRef place_tensor(Position position, std::int64_t address, std::int64_t bytes,
                      bool by_allocator, Site site) {
  return perform(by_allocator ? "Alloc" : "LocalTensor", site, [&](Operation& op) {
    const Space space = require_memory_at(op, position);
    op.in_range("the address", address, 0, UINT32_MAX);
    const std::int64_t offset = op.core.ub().offset_of(reinterpret_cast<const void*>(address));
    const bool in_ub = space == Space::ub;
    // Such an address came from GetPhyAddr.
    if (in_ub && offset >= 0 && offset <= capacity_of(op, space)) address = offset;
    op.in_range("the size in bytes", bytes, 0, UINT32_MAX);
    const bool has_pipe = op.core.library.pools.pipe() != nullptr;
    if (has_pipe && by_allocator) {
      op.report(FindingKind::queue_misuse, [] {
        return "LocalMemAllocator and TPipe hand out the same memory; use only one";
      });
    }
    if (address % kBlockBytes != 0) {
      op.report(FindingKind::misaligned, [&] {
        return fmt::format("a LocalTensor is placed at {}, which is not a multiple of {} bytes",
                           address, kBlockBytes);
      });
    }
    if (by_allocator && in_ub) address += op.core.library.ub_arrays.end();
    const Range range{address, address + round_up(bytes, kBlockBytes)};
    if (in_ub) op.core.library.ub_arrays.warn_of_overlap(op, range);
    const bool fits = address + bytes <= capacity_of(op, space);
    const std::int32_t region = op.core.state.layout(space).add({.kind = BufferRegion::Kind::tensor,
                                                                 .site = site,
                                                                 .bytes = range,
                                                                 .budgeted = !has_pipe || !fits});
    if (!fits) Pools::stop_for_overflow(op, site, space);
    return LocalRef{address,         range.size(), region, 0, static_cast<std::uint8_t>(position),
                    DataType::other, space};
  });
}

LocalRef unused_memory(Position position, Site site) {
  return perform("PopStackBuffer", site, [&](Operation& op) {
    const Space space = require_memory_at(op, position);
    Pools& pools = op.core.library.pools;
    pools.require_fit(op);
    BufferLayout& layout = op.core.state.layout(space);
    const Range rest{
        pools.pipe() != nullptr ? pools.at(op, kPipePool, space).next : layout.used_bytes(),
        capacity_of(op, space)};
    const std::int32_t region = layout.add(
        {.kind = BufferRegion::Kind::stack, .site = site, .bytes = rest, .budgeted = false});
    op.issue_scalar();
    return ref_at_position(op, region, position);
  });
}

void set_tag(const LocalRef& tensor, std::int32_t tag, Site site) {
  perform("SetUserTag", site, [&](Operation& op) { tag_of(op, tensor) = tag; });
}

std::int32_t get_tag(const LocalRef& tensor, Site site) {
  return perform("GetUserTag", site, [&](Operation& op) { return tag_of(op, tensor); });
}

}  // namespace ascsim::abi
