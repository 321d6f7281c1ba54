#include "sim/calls/buffers/pools.h"

#include <fmt/core.h>

#include "sim/calls/library_state.h"

namespace ascsim {
namespace {

constexpr int kMaxBuffers = 64;

// Suggests a smaller size for the largest buffers, if that alone would make all buffers fit.
std::string advice_to_fit(const std::vector<UbBuffer>& budget, std::int64_t excess,
                          std::int64_t capacity) {
  if (total_bytes(budget) <= capacity)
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

Space require_memory_at(const Operation& op, abi::Position position) {
  const Space space = abi::memory_at(position);
  if (space != Space::gm) return space;
  op.stop(FindingKind::unsupported,
          fmt::format("{} names a position that is no local memory on {}, such as GM or CO2",
                      op.call, name_of(op.arch())));
}

std::int64_t capacity_of(const Operation& op, Space space) {
  if (const std::int64_t own = op.core.state.memory(space).size(); own > 0) return own;
  const Chip& chip = op.core.launch().chip;
  switch (space) {
    case Space::l1:
      return chip.l1_bytes();
    case Space::l0a:
      return chip.l0a_bytes();
    case Space::l0b:
      return chip.l0b_bytes();
    case Space::l0c:
      return chip.l0c_bytes();
    case Space::bias:
      return chip.bias_table_bytes();
    case Space::scale:
      return chip.scale_buffer_bytes();
    default:
      return chip.ub_bytes();
  }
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
  pools_.assign(kSpaceCount, {});
  pools_.front() = {{start, capacity_of(op, Space::ub)}, start};
}

Pools::Pool& Pools::at(const Operation& op, abi::Handle pool, Space space) {
  if (pipe_ == nullptr || pool < 0 || pool >= std::ssize(pools_)) {
    op.stop(
        FindingKind::queue_misuse,
        fmt::format("{} needs {}", op.call,
                    pipe_ == nullptr ? "a live TPipe" : "a TBufPool that InitBufPool has set up"));
  }
  if (pool != abi::kPipePool || space == Space::ub) return pools_[pool];
  Pool& whole = pools_[index_of(space)];
  if (whole.space != space) whole = {.bytes = {0, capacity_of(op, space)}, .space = space};
  return whole;
}

abi::Handle Pools::add(const Pool& pool) {
  for (std::size_t index = kSpaceCount; index < pools_.size(); ++index) {
    if (pools_[index].region != pool.region || pools_[index].space != pool.space) continue;
    pools_[index] = pool;
    return static_cast<abi::Handle>(index);
  }
  pools_.push_back(pool);
  return static_cast<abi::Handle>(pools_.size() - 1);
}

std::int32_t Pools::place(const Operation& op, abi::Handle handle, Space space, BufferRegion region,
                          std::int64_t bytes) {
  Pool& pool = at(op, handle, space);
  if (pool.space != space) {
    op.stop(FindingKind::queue_misuse, fmt::format("{} asks a pool in {} for memory in {}", op.call,
                                                   name_of(pool.space), name_of(space)));
  }
  BufferLayout& layout = op.core.state.layout(space);
  region.site = op.site;
  region.pool = handle;
  region.budgeted = handle == abi::kPipePool;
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
  if (pool.next > pool.bytes.end && handle != abi::kPipePool) {
    const BufferRegion& owner = layout[pool.region];
    op.stop(FindingKind::ub_overflow,
            fmt::format("the buffers of {} need {} bytes, but it has {}", owner.name(),
                        pool.next - pool.bytes.begin, pool.bytes.size()),
            {{owner.site, "the pool is set up here"}});
  }
  if (pool.next > pool.bytes.end && !overflow_) {
    overflow_ = op.site;
    overflowed_ = space;
  }
  return layout.add(region);
}

void Pools::stop_for_overflow(const Operation& op, Site site, Space space) {
  const std::vector<UbBuffer> budget = op.core.state.layout(space).budget();
  const std::int64_t needed = op.core.state.layout(space).used_bytes();
  const std::int64_t capacity = capacity_of(op, space);
  const std::int64_t excess = needed - capacity;
  Finding finding{FindingKind::ub_overflow, site,
                  fmt::format("the buffers need {} bytes, but {} has {}: {} too many", needed,
                              name_of(space), capacity, excess)};
  for (const UbBuffer& line : budget) {
    const std::int64_t total = line.count * line.bytes;
    finding.notes.push_back(
        {line.site, fmt::format("{}: {} x {} = {} bytes, at {}..{}", line.name, line.count,
                                line.bytes, total, line.address, line.address + total - 1)});
  }
  finding.notes.push_back({Site{}, advice_to_fit(budget, excess, capacity)});
  throw Fault{std::move(finding)};
}

}  // namespace ascsim
