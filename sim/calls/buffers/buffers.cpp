// TPipe, TBuf, TBufPool and tensors at fixed addresses.
#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim::abi {
namespace {

LocalRef ref_at_position(const Operation& op, std::int32_t region, Position position) {
  LocalRef ref = op.core.layout().ref_to(region);
  ref.position = static_cast<std::uint8_t>(position);
  return ref;
}

void empty_pool(Operation& op, Handle handle) {
  Pools& pools = op.core.library.pools;
  pools.require_fit(op);
  Pools::Pool& pool = pools.at(op, handle);
  drain_queues(op, pool.bytes);
  op.core.launch().record_budget(op.core.layout());
  BufferLayout& layout = op.core.layout();
  layout.retire(pool.bytes, pool.region);
  for (std::int32_t index = 0; index < layout.size(); ++index) {
    BufferRegion& region = layout[index];
    if (region.released || region.pool < 0 || (handle != kWholeUb && region.pool != handle))
      continue;
    region.released = true;
    region.freed_at = op.site;
  }
  pool.next = pool.bytes.begin;
  pool.buffers = 0;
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
    empty_pool(op, kWholeUb);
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

Handle make_pool(Handle parent, std::int64_t bytes, Handle shared, std::int64_t most_buffers,
                 Site site) {
  return perform("InitBufPool", site, [&](Operation& op) {
    Pools& pools = op.core.library.pools;
    BufferRegion region{.kind = BufferRegion::Kind::pool, .site = site, .budgeted = false};
    std::int32_t index = 0;
    if (shared == kNoHandle) {
      index = pools.place(op, parent, region, bytes);
    } else {
      const Range room = pools.at(op, shared).bytes;
      op.in_range("len", bytes, 0, room.size());
      region.bytes = {room.begin, room.begin + round_up(bytes, kBlockBytes)};
      index = op.core.layout().add(region);
    }
    op.issue_scalar(ScalarCall::Job::setup);
    const Range range = op.core.layout()[index].bytes;
    return pools.add({range, range.begin, index, 0, most_buffers});
  });
}

void reset_pool(Handle pool, Site site) {
  perform("Reset", site, [&](Operation& op) {
    empty_pool(op, pool);
    if (pool == kWholeUb) start_afresh(op);
    op.issue_scalar(ScalarCall::Job::setup);
    op.issue(Pipe::scalar, Barrier{});
  });
}

LocalRef make_buffer(Handle pool, Position position, std::int64_t bytes, Site site) {
  return perform("InitBuffer", site, [&](Operation& op) {
    require_ub_position(op, position);
    op.issue_scalar(ScalarCall::Job::setup);
    return ref_at_position(op, op.core.library.pools.place(op, pool, {}, bytes), position);
  });
}

LocalRef view_buffer(const LocalRef& buffer, std::int64_t offset, std::int64_t bytes, Site site) {
  return perform("Get", site, [&](Operation& op) {
    op.core.library.pools.require_fit(op);
    if (buffer.region < 0 || buffer.region >= op.core.layout().size()) {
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
    // The device checks nothing here, so only a use of the excess is an error.
    if (offset + view.bytes > buffer.bytes) {
      op.report(FindingKind::past_tensor, [&] {
        return fmt::format("Get asks for bytes {}..{} of {}, which has {}", offset,
                           offset + view.bytes - 1, op.core.layout()[buffer.region].name(),
                           buffer.bytes);
      });
    }
    return view;
  });
}

LocalRef place_tensor(Position position, std::int64_t address, std::int64_t bytes,
                      bool by_allocator, Site site) {
  return perform(by_allocator ? "Alloc" : "LocalTensor", site, [&](Operation& op) {
    require_ub_position(op, position);
    op.in_range("the address", address, 0, UINT32_MAX);
    const std::int64_t offset = op.core.ub().offset_of(reinterpret_cast<const void*>(address));
    if (offset >= 0 && offset <= op.core.ub().size()) address = offset;  // it came from GetPhyAddr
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
    if (by_allocator) address += op.core.library.ub_arrays.end();
    const Range range{address, address + round_up(bytes, kBlockBytes)};
    op.core.library.ub_arrays.warn_of_overlap(op, range);
    const bool fits = address + bytes <= op.core.ub().size();
    const std::int32_t region = op.core.layout().add({.kind = BufferRegion::Kind::tensor,
                                                      .site = site,
                                                      .bytes = range,
                                                      .budgeted = !has_pipe || !fits});
    if (!fits) Pools::stop_for_overflow(op, site);
    return LocalRef{address, range.size(), region, 0, static_cast<std::uint8_t>(position)};
  });
}

LocalRef unused_memory(Position position, Site site) {
  return perform("PopStackBuffer", site, [&](Operation& op) {
    require_ub_position(op, position);
    Pools& pools = op.core.library.pools;
    pools.require_fit(op);
    const Range rest{
        pools.pipe() != nullptr ? pools.at(op, kWholeUb).next : op.core.layout().used_bytes(),
        op.core.ub().size()};
    const std::int32_t region = op.core.layout().add(
        {.kind = BufferRegion::Kind::stack, .site = site, .bytes = rest, .budgeted = false});
    op.issue_scalar();
    return ref_at_position(op, region, position);
  });
}

void set_tag(const LocalRef& tensor, std::int32_t tag, Site site) {
  perform("SetUserTag", site,
          [&](Operation& op) { op.core.library.user_tags[tensor.region] = tag; });
}

std::int32_t get_tag(const LocalRef& tensor, Site site) {
  return perform("GetUserTag", site,
                 [&](Operation& op) { return op.core.library.user_tags[tensor.region]; });
}

}  // namespace ascsim::abi
