// Gather, Scatter and Gatherb: moves within UB by byte offsets.
#include <fmt/core.h>

#include <utility>
#include <vector>

#include "sim/abi/vector_move.h"
#include "sim/calls/vector/lane_job.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/shuffle.h"
#include "sim/isa/sub_banks.h"

namespace ascsim {
namespace vector {
namespace {

// The offsets of a call's active lanes, and the pieces of a tensor that they point to.
class Offsets {
 public:
  // Reads the offsets. Each piece has `size` bytes, and starts at base + offset.
  Offsets(Operation& op, const char* role, const abi::LocalRef& tensor, const Repeats& repeats,
          std::int64_t base, int size)
      : role_(role), address_(tensor.address), repeats_(repeats), base_(base), size_(size) {
    const std::int64_t lanes = repeats.consecutive() ? repeats.span() : repeats.mask.end();
    Footprint footprint{.bytes = 4 * lanes};
    if (!repeats.consecutive()) footprint.outer = {repeats.count, 4 * repeats.lanes};
    // The offsets are copied, because the call may overwrite them after they have been checked.
    const std::int64_t bytes = footprint.hull().end;
    const std::byte* const given = op.read(role, tensor, footprint);
    data_ = static_cast<const std::uint32_t*>(std::memcpy(scratch(0, bytes), given, bytes));
    const auto take_in = [&](std::int64_t first, std::int64_t count) {
      const shuffle::OffsetBounds bounds = shuffle::bounds_of(data_ + first, count);
      op.require_written(bytes_from(tensor.address + 4 * first, 4 * count));
      reach_ = reach_ | Range{base + bounds.least, base + bounds.most + size};
      any_bits_ |= bounds.any_bits;
    };
    if (repeats.consecutive()) {
      if (lanes > 0) take_in(0, lanes);
    } else {
      repeats.for_each_run(repeats.lanes, [&](std::int64_t repeat, int lane, int count) {
        take_in(repeat * repeats.lanes + lane, count);
      });
    }
  }

  // The UB bytes that hold a lane's offset.
  Range source_of(std::int64_t repeat, int lane) const {
    return bytes_from(address_ + 4 * (repeat * repeats_.lanes + lane), 4);
  }

  // The offsets of all lanes. Use this only if no lane is masked off.
  std::span<const std::uint32_t> all() const { return {data_, data_ + repeats_.span()}; }

  // Calls visit(repeat, first lane, their offsets without the base) for each run of active lanes.
  template <class Visit>
  void for_each_run(Visit&& visit) const {
    repeats_.for_each_run(repeats_.lanes, [&](std::int64_t repeat, int first, int count) {
      visit(repeat, first, std::span(data_ + repeat * repeats_.lanes + first, count));
    });
  }

  // Calls visit(repeat, lane, offset) for each active lane.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for_each_run([&](std::int64_t repeat, int lane, auto run) {
      for (const std::uint32_t offset : run) visit(repeat, lane++, base_ + offset);
    });
  }

  // The bank-conflict degrees of all repeats, added up.
  std::uint32_t conflicts(const abi::LocalRef& table) const {
    std::int32_t addresses[kVectorBytes];
    std::size_t count = 0;
    std::int64_t current = 0;
    std::uint32_t sum = 0;
    for_each([&](std::int64_t repeat, int /*lane*/, std::int64_t offset) {
      if (std::exchange(current, repeat) != repeat)
        sum += conflict_degree({addresses, std::exchange(count, 0)});
      addresses[count++] = static_cast<std::int32_t>(table.address + offset);
    });
    return sum + conflict_degree({addresses, count});
  }

  // The bytes of `table` from the lowest piece to the highest.
  Footprint reach() const { return {.address = reach_.begin, .bytes = reach_.size()}; }

  void check(const Operation& op, const abi::LocalRef& table) const {
    // The 3510 indexes 8- and 16-bit elements with 16 bits.
    const std::int64_t most = op.arch() == Arch::dav_3510 && size_ <= 2 ? size_ << 16 : INT64_MAX;
    const std::int64_t limit = op.core.ub().size() - table.address;
    if (reach_.end <= limit && reach_.end - base_ <= most && (any_bits_ | base_) % size_ == 0)
      return;
    for_each([&](std::int64_t repeat, int lane, std::int64_t offset) {
      const auto say = [&](const std::string& fault) {
        return fmt::format("{}: {}[{}] is {}{}, which {}", op.call, role_,
                           repeat * repeats_.lanes + lane, offset - base_,
                           base_ != 0 ? fmt::format(" from a base of {}", base_) : "", fault);
      };
      if (offset + size_ > limit) op.stop(FindingKind::out_of_bounds, say("lies outside UB"));
      if (offset - base_ >= most) {
        op.stop(FindingKind::invalid_argument, say(fmt::format("must be below {}", most)));
      }
      if (offset % size_ == 0) return;
      op.report(FindingKind::misaligned, [&] {
        return say(fmt::format("is not a multiple of {}; offsets count bytes", size_));
      });
    });
  }

 private:
  const char* role_;
  std::int64_t address_;
  const Repeats& repeats_;
  std::int64_t base_;
  int size_;
  const std::uint32_t* data_ = nullptr;
  std::uint32_t any_bits_ = 0;
  Range reach_{};
};

// `table` points at the base.
void move_lanes(const Offsets& offsets, std::byte* table, const Stream& lanes, bool scatters) {
  // A single repeat may scatter in place, so its lanes are read first.
  alignas(64) std::byte held[kVectorBytes];
  const bool holds = scatters && lanes.repeats().count == 1;
  if (holds) lanes.load(held, 0, 1);
  const auto move = [&](std::int64_t repeat, int first, std::span<const std::uint32_t> run) {
    std::byte* const lane = holds ? held + first * lanes.bits() / 8 : lanes.at(repeat, first);
    if (scatters) return shuffle::scatter(table, lane, run, lanes.bits() / 8);
    shuffle::gather(lane, table, run, lanes.bits() / 8);
  };
  lanes.dense() ? move(0, 0, offsets.all()) : offsets.for_each_run(move);
}

void check_and_flow(Operation& op, const Offsets& offsets, const abi::LocalRef& table,
                    const Stream& lanes, int width, bool scatters) {
  const int size = width * lanes.bits() / 8;
  const auto piece_at = [&](std::int64_t offset) {
    return Range{table.address + offset, table.address + offset + size};
  };
  const Range reach = offsets.reach().hull();
  const bool in_place =
      scatters && lanes.repeats().count == 1 && lanes.hull().begin == table.address;
  if (op.core.checks() && !in_place &&
      lanes.hull().overlaps({table.address + reach.begin, table.address + reach.end})) {
    offsets.for_each([&](std::int64_t, int, std::int64_t offset) {
      if (lanes.dense()) return check_apart(op, "dst", lanes.hull(), "src", piece_at(offset));
      expect_apart(op, lanes, scatters ? "dst" : "src", piece_at(offset));
    });
  }
  op.flow([&](Flow& flow) {
    offsets.for_each([&](std::int64_t repeat, int piece, std::int64_t offset) {
      const std::int64_t lane = lanes.address(repeat, piece * width);
      const std::int64_t place = table.address + offset;
      const std::int64_t to = scatters ? place : lane;
      flow.copy(to, scatters ? lane : place, size);
      flow.steered_by({to, to + size}, offsets.source_of(repeat, piece));
    });
  });
}

// Declares just the elements that are scattered to, and reports any that two lanes share.
std::byte* write_scattered(Operation& op, const Offsets& offsets, const abi::LocalRef& table,
                           int size) {
  std::vector<std::int64_t> places;
  offsets.for_each([&](std::int64_t, int, std::int64_t offset) { places.push_back(offset); });
  std::ranges::sort(places);
  if (const auto twice = std::ranges::adjacent_find(places); twice != places.end()) {
    op.report(FindingKind::invalid_argument, [&] {
      return fmt::format("{}: two lanes have the offset {}, and which of them wins is undefined",
                         op.call, *twice);
    });
  }
  for (auto first = places.begin(); first != places.end();) {
    const auto gap =
        std::adjacent_find(first, places.end(), [&](auto a, auto b) { return b > a + size; });
    const auto last = gap == places.end() ? gap - 1 : gap;
    op.write("dst", table, {.address = *first, .bytes = *last + size - *first}, 1);
    first = last + 1;
  }
  return op.write("dst", table, {});
}

std::byte* read_gathered(Operation& op, const Offsets& offsets, const abi::LocalRef& table) {
  op.read("src", table, {});
  return const_cast<std::byte*>(op.read("src", table, offsets.reach(), 1));
}

}  // namespace
}  // namespace vector

void abi::move_by_offsets(const Call& call, const Extent& extent, const Operand& lanes,
                          const LocalRef& table, const LocalRef& offset_tensor, std::int64_t base) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = table.type;
    const int size = size_of(type);
    const bool scatters = call.id == VectorCall::Scatter;
    require_type(op, call.id, type);
    if (size == 1) require_form(op, extent, type);
    base = op.narrow<std::uint32_t>(scatters ? "dstBaseAddr" : "srcBaseAddr", base);
    const Repeats repeats = resolve(op, extent, lanes_of(type));

    op.on(Pipe::vector);
    const Offsets offsets(op, scatters ? "dstOffset" : "srcOffset", offset_tensor, repeats, base,
                          size);
    offsets.check(op, table);
    Stream stream = Stream::of(op, scatters ? "src" : "dst", lanes, extent, repeats);
    std::byte* data = nullptr;
    if (scatters) {
      stream.read(op);
      data = write_scattered(op, offsets, table, size);
    } else {
      data = read_gathered(op, offsets, table);
      stream.write(op);
    }
    check_and_flow(op, offsets, table, stream, 1, scatters);

    VectorOp record = record_of({stream, {}}, row_of(call.id).opcode, type, type);
    record.elements = static_cast<std::uint32_t>(repeats.span());
    const bool has_sub_banks = op.arch() == Arch::dav_3510 && op.core.timed();
    record.conflicts = has_sub_banks ? offsets.conflicts(table) : record.repeats;
    record.sources[0] = {.address = static_cast<std::uint32_t>(offset_tensor.address), .blocks = 8};
    if (scatters) std::swap(record.result, record.sources[1]);
    move_lanes(offsets, data + base, stream, scatters);
    op.issue(record);
  });
}

void abi::gather_blocks(const Call& call, const Operand& dst, const LocalRef& src,
                        const LocalRef& offset_tensor, std::int64_t repeat_count) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    require_type(op, call.id, src.type);
    const int block_lanes = kBlockBytes / size_of(src.type);
    const std::int64_t count = kBlocksPerVector * narrow_repeats(op, repeat_count);
    const Repeats blocks = Repeats::first(count, kBlocksPerVector);
    const Repeats repeats = Repeats::first(count * block_lanes, lanes_of(src.type));
    Operand strided = dst;
    if (strided.strides.block == 0 && op.arch() == Arch::dav_3510) {
      op.warn(FindingKind::invalid_argument, "does not take a block stride of 0 on dav-3510");
    }
    if (strided.strides.block == 0) strided.strides.block = 1;

    op.on(Pipe::vector);
    const Offsets offsets(op, "offset", offset_tensor, blocks, 0, kBlockBytes);
    offsets.check(op, src);
    std::byte* const data = read_gathered(op, offsets, src);
    Stream result = Stream::of(op, "dst", strided, {Extent::Form::repeat}, repeats);
    result.write(op);
    check_and_flow(op, offsets, src, result, block_lanes, false);
    offsets.for_each([&](std::int64_t repeat, int block, std::int64_t offset) {
      std::memmove(result.at(repeat, block * block_lanes), data + offset, kBlockBytes);
    });
    op.issue(record_of({result, {}}, Opcode::gather_block, src.type, src.type));
  });
}

}  // namespace ascsim
