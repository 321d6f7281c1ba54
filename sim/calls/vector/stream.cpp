#include "sim/calls/vector/stream.h"

#include <fmt/core.h>

#include <vector>

#include "sim/isa/shuffle.h"

namespace ascsim::vector {
namespace {

// Each of the low 128 bits, twice.
ByteMask doubled(const ByteMask& mask) {
  ByteMask wide{};
  for (int word = 0; word < 4; ++word) {
    std::uint64_t x = static_cast<std::uint32_t>(mask.words[word / 2] >> 32 * (word % 2));
    x = (x | x << 16) & 0x0000FFFF0000FFFF;
    x = (x | x << 8) & 0x00FF00FF00FF00FF;
    x = (x | x << 4) & 0x0F0F0F0F0F0F0F0F;
    x = (x | x << 2) & 0x3333333333333333;
    x = (x | x << 1) & 0x5555555555555555;
    wide.words[word] = 3 * x;
  }
  return wide;
}

// Converts a bit for each lane to a bit for each byte. The last result is cached, because the
// operands of a call usually have the same mask.
ByteMask bytes_of_lanes(const ByteMask& lanes, int lane_bits) {
  static thread_local struct {
    ByteMask lanes;
    int lane_bits;
    ByteMask bytes;
  } last{};
  if (last.lanes != lanes || last.lane_bits != lane_bits) {
    last = {lanes, lane_bits, lanes};
    for (int bits = 8; bits < lane_bits; bits *= 2) last.bytes = doubled(last.bytes);
  }
  return last.bytes;
}

std::int64_t narrow_stride(const Operation& op, const char* role, const char* kind,
                           std::int64_t stride, int bits) {
  if (stride >> bits == 0) return stride;
  return op.narrow<std::uint16_t>(fmt::format("{}'s {} stride", role, kind).c_str(), stride, "",
                                  bits);
}

}  // namespace

std::byte* scratch(int slot, std::int64_t bytes) {
  thread_local std::vector<std::byte> buffers[4];
  std::vector<std::byte>& buffer = buffers[slot];
  const auto needed = static_cast<std::size_t>(bytes + kVectorBytes);
  if (buffer.size() < needed) buffer.resize(needed);
  return buffer.data();
}

Stream Stream::of(Operation& op, const char* role, const abi::Operand& operand,
                  const abi::Extent& extent, const Repeats& repeats, int bits) {
  if (bits == 0) bits = bit_width_of(operand.ref.type);
  if (operand.kind == abi::Operand::Kind::scalar) {
    Stream stream = scalar(operand.value, bits, repeats);
    stream.ref_.type = operand.ref.type;
    return stream;
  }
  if (operand.kind == abi::Operand::Kind::element) {
    const int size = size_of(operand.ref.type);
    std::uint64_t value = 0;
    std::memcpy(&value, op.read(role, operand.ref, {.bytes = size}, size), size);
    Stream stream = scalar(value, bits, repeats);
    stream.role_ = role;
    stream.hull_ = {operand.ref.address, operand.ref.address + size};
    return stream;
  }
  Stream stream(role, operand.ref, bits, repeats);
  if (extent.form == abi::Extent::Form::repeat) {
    const abi::Strides& given = operand.strides;
    stream.strided(
        kBlockBytes * narrow_stride(op, role, "block", given.block, given.block_bits),
        kBlockBytes * narrow_stride(op, role, "repeat", given.repeat, given.repeat_bits));
  }
  return stream;
}

Stream Stream::scalar(std::uint64_t value, int bits, const Repeats& repeats) {
  Stream stream("the scalar", {}, bits, repeats);
  stream.place_ = Place::scalar;
  stream.repeat_stride_ = 0;
  stream.pattern_ = bits < 64 ? value & ((std::uint64_t{1} << bits) - 1) : value;
  for (int filled = bits; filled < 64; filled *= 2) stream.pattern_ |= stream.pattern_ << filled;
  return stream;
}

Stream Stream::in_register(void* bytes, const Repeats& repeats) {
  Stream stream("the compare register", {}, 1, repeats);
  stream.place_ = Place::held;
  stream.repeat_stride_ = 0;
  stream.data_ = static_cast<std::byte*>(bytes);
  return stream;
}

ByteMask Stream::active_bytes(std::int64_t repeat) const {
  if (repeats_->consecutive()) return ByteMask::first(active_end(repeat));
  const ByteMask& mask = repeats_->mask;
  if (bits_ < 8) {
    ByteMask bytes{};
    for (int lane = mask.find(true, 0); lane < repeats_->lanes; lane = mask.find(true, lane + 1)) {
      bytes.set(lane * bits_ / 8);
    }
    return bytes;
  }
  return bytes_of_lanes(mask, bits_);
}

// For repeats that have the same active lanes.
Footprint Stream::footprint(std::int64_t first, std::int64_t count) const {
  const ByteMask active = active_bytes(first);
  const int end = active.end();
  const bool gapless = active.find(false, 0) == end;
  Footprint footprint{.address = first * repeat_stride_, .outer = {count, repeat_stride_}};
  if (gapless && (contiguous() || end <= kBlockBytes)) {
    footprint.bytes = end;
  } else {
    footprint.bytes = kBlockBytes;
    footprint.inner = {ceil_div(end, kBlockBytes), block_stride_};
    if (!gapless || end % kBlockBytes != 0) footprint.mask = active;
  }
  return footprint;
}

template <class Use>
void Stream::declare(const Operation& op, Use&& use) {
  if (!in_ub()) return;
  const std::int64_t count = repeats_->count;
  Range hull;
  if (dense() || count == 0) {
    hull = {0, dense_hull().size()};
    data_ = use(Footprint{.bytes = hull.end});
  } else {
    const bool short_end = count > 1 && repeats_->last_lanes < repeats_->lanes;
    const Footprint body = footprint(0, short_end ? count - 1 : count);
    data_ = use(body);
    hull = body.hull();
    if (short_end) {
      const Footprint last = footprint(count - 1, 1);
      use(last);
      hull.end = std::max(hull.end, last.hull().end);
    }
    whole_in_ub_ =
        ref_.address >= 0 && ref_.address + offset(count - 1, bytes_ - 1) < op.core.ub().size();
  }
  hull_ = {ref_.address + hull.begin, ref_.address + hull.end};
}

void Stream::read(Operation& op, std::int64_t alignment) {
  declare(op, [&](const Footprint& footprint) {
    return const_cast<std::byte*>(op.read(role_, ref_, footprint, alignment));
  });
}

void Stream::read_beside(Operation& op, const Stream& result) {
  if (!dense() || bits_ < 8 || ref_.space != Space::ub || !result.dense() ||
      dense_hull().overlaps(result.dense_hull())) {
    return read(op);
  }
  declare(op, [&](const Footprint& footprint) {
    op.use(role_, ref_, footprint, AccessMode::read, {.completes_loads = false});
    return const_cast<std::byte*>(op.core.ub().contents(dense_hull(), bits_ / 8));
  });
}

void Stream::write(Operation& op, std::int64_t alignment) {
  if (block_stride_ == 0 && repeats_->count > 0 && active_end(0) > kBlockBytes) {
    op.report(FindingKind::invalid_argument, [&] {
      return fmt::format("{}: a block stride of 0 leaves {} undefined", op.call, role_);
    });
  }
  declare(op,
          [&](const Footprint& footprint) { return op.write(role_, ref_, footprint, alignment); });
}

bool Stream::starts_like(const Stream& other) const {
  return in_ub() && other.in_ub() && ref_.address == other.ref_.address && bits_ == other.bits_ &&
         block_stride_ == other.block_stride_;
}

bool Stream::coincides_with(const Stream& other) const {
  return starts_like(other) && (repeats_->count <= 1 || repeat_stride_ == other.repeat_stride_);
}

bool Stream::repeats_are_apart() const {
  if (repeats_->count <= 1 || dense()) return true;
  const int end = active_end(0);
  return repeat_stride_ > offset(0, end - 1) ||
         (repeat_stride_ >= kBlockBytes && block_stride_ >= repeats_->count * repeat_stride_);
}

bool Stream::in_step_with(const Stream& other) const {
  if (!other.in_ub() || repeat_stride_ != other.repeat_stride_) return false;
  const std::int64_t last = std::max(ref_.address + offset(0, active_end(0) - 1),
                                     other.ref_.address + other.offset(0, other.active_end(0) - 1));
  return last - std::min(ref_.address, other.ref_.address) < repeat_stride_;
}

void Stream::load(std::byte* buffer, std::int64_t first, std::int64_t count) const {
  if (is_scalar()) {
    const std::uint64_t block[] = {pattern_, pattern_, pattern_, pattern_};
    for (std::int64_t at = 0, end = count * bytes_; at < end; at += kBlockBytes) {
      std::memcpy(buffer + at, block, kBlockBytes);
    }
    return;
  }
  if (has_whole_vectors()) {
    return shuffle::copy_vectors(buffer, {}, at(first, 0), {block_stride_, repeat_stride_}, count);
  }
  int end = active_end(first);
  for (std::int64_t repeat = first; repeat < first + count; ++repeat, buffer += bytes_) {
    if (repeat == repeats_->count - 1) end = active_end(repeat);
    const std::byte* from = data_ + repeat * repeat_stride_;
    int at = 0;
    for (const std::int64_t step = block_stride_; at + kBlockBytes <= end;
         at += kBlockBytes, from += step) {
      std::memcpy(buffer + at, from, kBlockBytes);
    }
    if (at < end) std::memcpy(buffer + at, from, end - at);
  }
}

void Stream::store(const std::byte* buffer, std::int64_t first, std::int64_t count) const {
  if (has_whole_vectors()) {
    return shuffle::copy_vectors(at(first, 0), {block_stride_, repeat_stride_}, buffer, {}, count);
  }
  ByteMask active = active_bytes(first);
  if (!repeats_->consecutive() && contiguous() && bytes_ == kVectorBytes && whole_in_ub_) {
    return shuffle::copy_chosen(at(first, 0), repeat_stride_, buffer, count, active);
  }
  for (std::int64_t repeat = first; repeat < first + count; ++repeat, buffer += bytes_) {
    if (repeat == repeats_->count - 1) active = active_bytes(repeat);
    std::byte* to = data_ + repeat * repeat_stride_;
    for (int at = 0, end = active.end(); at < end; at += kBlockBytes, to += block_stride_) {
      const auto chosen = static_cast<std::uint32_t>(active.words[at / 64] >> at % 64);
      if (chosen == UINT32_MAX) {
        std::memcpy(to, buffer + at, kBlockBytes);
        continue;
      }
      // A lane at a time, by the bit of its first byte.
      with_unsigned(std::max(bits_ / 8, 1), [&]<class T>(T) {
        constexpr std::uint32_t kFirstBytes = UINT32_MAX / ((1U << sizeof(T)) - 1);
        for (std::uint32_t left = chosen & kFirstBytes; left != 0; left &= left - 1) {
          const int byte = __builtin_ctz(left);
          std::memcpy(to + byte, buffer + at + byte, sizeof(T));
        }
      });
    }
  }
}

VectorOp dense_record(Opcode opcode, DataType type, std::int64_t repeats, std::int64_t to,
                      std::int64_t from) {
  const auto operand = [](std::int64_t address) {
    return VectorOperand{.address = static_cast<std::uint32_t>(address),
                         .blocks = kBlocksPerVector};
  };
  return {opcode, type, type,        false,          static_cast<std::uint32_t>(repeats),
          0,      0,    operand(to), {operand(from)}};
}

}  // namespace ascsim::vector
