#include "sim/calls/buffers/pools.h"

#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim {
namespace {

constexpr int kMaxBuffers = 64;

// How far the largest buffers must shrink, if shrinking them alone is enough.
std::string advice_to_fit(const std::vector<UbBuffer>& budget, std::int64_t excess,
                          std::int64_t ub_bytes) {
  if (total_bytes(budget) <= ub_bytes)
    return "they would fit without the gaps: place the last at a lower address";
  const std::int64_t largest = std::ranges::max(budget, {}, &UbBuffer::bytes).bytes;
  int count = 0;
  for (const UbBuffer& line : budget) count += line.bytes == largest ? line.count : 0;
  const std::int64_t fits = largest - round_up(ceil_div(excess, count), kBlockBytes);
  if (fits <= 0) return "use fewer or smaller buffers";
  if (count == 1) return fmt::format("the buffer of {} bytes fits at {}", largest, fits);
  return fmt::format("the {} buffers of {} bytes fit at {} each", count, largest, fits);
}

}  // namespace

void require_ub_position(const Operation& op, abi::Position position) {
  using abi::Position;
  if (position == Position::VECIN || position == Position::VECOUT ||
      position == Position::VECCALC) {
    return;
  }
  op.stop(
      FindingKind::not_modelled,
      fmt::format("{} names a position outside UB; ascsim models VECIN, VECOUT and VECCALC, and "
                  "not the cube unit's memories",
                  op.call));
}

void check_top_of_ub(const Operation& op, std::int64_t bytes, Severity severity) {
  if (!op.core.checks()) return;
  const std::int32_t region = op.core.layout().find_buffer_past(op.core.ub().size() - bytes);
  if (region < 0) return;
  const auto message = [&] {
    return fmt::format("{} overwrites the top {} bytes of UB, where {} lies; leave them free",
                       op.call, bytes, op.core.layout()[region].name());
  };
  op.report(FindingKind::ub_overflow, message, {}, severity);
}

void Pools::open(const Operation& op, void* pipe) {
  if (pipe_ != nullptr && pipe_ != pipe) {
    op.report(
        FindingKind::queue_misuse,
        [] { return "a second TPipe is made while the first is live; Destroy that one first"; },
        {{pipe_site_, "the first is made here"}});
  }
  pipe_ = pipe;
  pipe_site_ = op.site;
  const std::int64_t start = op.core.library.ub_arrays.end();
  pools_.assign(1, Pool{{start, op.core.ub().size()}, start});
}

Pools::Pool& Pools::at(const Operation& op, abi::Handle pool) {
  if (pipe_ == nullptr || pool < 0 || pool >= std::ssize(pools_)) {
    op.stop(
        FindingKind::queue_misuse,
        fmt::format("{} needs {}", op.call,
                    pipe_ == nullptr ? "a live TPipe" : "a TBufPool that InitBufPool has set up"));
  }
  return pools_[pool];
}

abi::Handle Pools::add(const Pool& pool) {
  for (std::size_t index = 1; index < pools_.size(); ++index) {
    if (pools_[index].region != pool.region) continue;
    pools_[index] = pool;
    return static_cast<abi::Handle>(index);
  }
  pools_.push_back(pool);
  return static_cast<abi::Handle>(pools_.size() - 1);
}

std::int32_t Pools::place(const Operation& op, abi::Handle handle, BufferRegion region,
                          std::int64_t bytes) {
  Pool& pool = at(op, handle);
  region.site = op.site;
  region.pool = handle;
  region.budgeted = handle == abi::kWholeUb;
  region.bytes = {pool.next,
                  pool.next + round_up(op.in_range("len", bytes, 0, UINT32_MAX), kBlockBytes)};
  pool.next = region.bytes.end;
  if (region.kind != BufferRegion::Kind::pool && ++pool.buffers > pool.most_buffers) {
    op.warn(FindingKind::queue_misuse,
            "sets up more buffers than this TBufPool's bufIDSize, which is 4 by default");
  }
  if (pool.buffers > kMaxBuffers) {
    op.stop(FindingKind::event_limit,
            fmt::format("{} sets up more than the {} buffers that a kernel may have", op.call,
                        kMaxBuffers));
  }
  if (pool.next > pool.bytes.end && handle != abi::kWholeUb) {
    const BufferRegion& owner = op.core.layout()[pool.region];
    op.stop(FindingKind::ub_overflow,
            fmt::format("the buffers of {} need {} bytes, but it has {}", owner.name(),
                        pool.next - pool.bytes.begin, pool.bytes.size()),
            {{owner.site, "the pool is set up here"}});
  }
  if (pool.next > pool.bytes.end && !overflow_) overflow_ = op.site;
  return op.core.layout().add(region);
}

void Pools::stop_for_overflow(const Operation& op, Site site) {
  const std::vector<UbBuffer> budget = op.core.layout().budget();
  const std::int64_t needed = op.core.layout().used_bytes();
  const std::int64_t excess = needed - op.core.ub().size();
  Finding finding{FindingKind::ub_overflow, site,
                  fmt::format("the buffers need {} bytes, but UB has {}: {} too many", needed,
                              op.core.ub().size(), excess)};
  for (const UbBuffer& line : budget) {
    const std::int64_t total = line.count * line.bytes;
    finding.notes.push_back(
        {line.site, fmt::format("{}: {} x {} = {} bytes, at {}..{}", line.name, line.count,
                                line.bytes, total, line.address, line.address + total - 1)});
  }
  finding.notes.push_back({Site{}, advice_to_fit(budget, excess, op.core.ub().size())});
  throw Fault{std::move(finding)};
}

}  // namespace ascsim
