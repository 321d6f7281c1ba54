// One operand of a vector instruction: where its lanes lie, repeat by repeat.
#pragma once

#include <cstring>

#include "sim/calls/vector/repeats.h"
#include "sim/exec/operation.h"
#include "sim/isa/bytes.h"

namespace ascsim::vector {

// Host memory for a call's intermediate values, valid until the next use of the same `slot`.
std::byte* scratch(int slot, std::int64_t bytes);

// A stream refers to its Repeats, which must outlive it.
class Stream {
 public:
  // Lanes of `bits` bits, one after another. `role` is the parameter's name.
  Stream(const char* role, const abi::LocalRef& ref, int bits, const Repeats& repeats)
      : role_(role),
        ref_(ref),
        repeats_(&repeats),
        bits_(bits),
        bytes_(repeats.lanes * bits / 8),
        repeat_stride_(bytes_) {}

  // A call's operand, of lanes as wide as its type unless `bits` is given.
  static Stream of(Operation& op, const char* role, const abi::Operand& operand,
                   const abi::Extent& extent, const Repeats& repeats, int bits = 0);
  // Every lane is `value`.
  static Stream scalar(std::uint64_t value, int bits, const Repeats& repeats);
  // Every repeat is these bytes of a register, a bit for each lane.
  static Stream in_register(void* bytes, const Repeats& repeats);

  // In bytes, from start to start.
  Stream& strided(std::int64_t block, std::int64_t repeat) {
    block_stride_ = bytes_ > kBlockBytes ? block : kBlockBytes;
    repeat_stride_ = repeat;
    return *this;
  }

  // These declare the access. One of them must be called before any function below.
  void read(Operation& op, std::int64_t alignment = kBlockBytes);
  // Like read(). If the lanes have just been loaded, and `result` lies elsewhere, data() may point
  // at their source in GM.
  void read_beside(Operation& op, const Stream& result);
  void write(Operation& op, std::int64_t alignment = kBlockBytes);

  const char* role() const { return role_; }
  const Repeats& repeats() const { return *repeats_; }
  DataType type() const { return ref_.type; }
  int bits() const { return bits_; }
  std::int64_t repeat_bytes() const { return bytes_; }
  std::int64_t repeat_stride() const { return repeat_stride_; }
  bool in_ub() const { return place_ == Place::ub; }
  bool is_scalar() const { return place_ == Place::scalar; }
  bool contiguous() const { return block_stride_ == kBlockBytes; }  // within a repeat
  // packed() says whether the lanes are contiguous, including the masked-off lanes. dense() also
  // requires that no lane is masked off.
  bool packed() const {
    return in_ub() && contiguous() && (repeats_->count <= 1 || repeat_stride_ == bytes_);
  }
  bool dense() const { return packed() && repeats_->consecutive(); }
  // Whether data() can be read as a plain array, whatever the mask.
  bool is_array() const { return packed() && (repeats_->consecutive() || whole_in_ub_); }
  // Whether both streams have each lane at the same address. starts_like() compares only the first
  // repeat, and coincides_with() compares all repeats.
  bool starts_like(const Stream& other) const;
  bool coincides_with(const Stream& other) const;
  // Whether no repeat of either shares a byte with another repeat of either.
  bool in_step_with(const Stream& other) const;
  // Whether no two repeats share a byte. May be false for an odd shape where none do.
  bool repeats_are_apart() const;

  std::byte* data() const { return data_; }
  // The UB bytes that hold the stream; for a scalar, those that it came from, if any.
  Range hull() const { return hull_; }
  // The UB address of the byte that holds a lane's first bit.
  std::int64_t address(std::int64_t repeat, int lane) const {
    return ref_.address + offset(repeat, lane * bits_ / 8);
  }
  // The UB bytes of `count` lanes that lie side by side, or those that a scalar came from.
  Range range(std::int64_t repeat, int lane, int count = 1) const {
    if (!in_ub()) return hull_;
    const std::int64_t begin = address(repeat, lane);
    return {begin, begin + ceil_div(lane * bits_ % 8 + count * bits_, 8)};
  }
  std::byte* at(std::int64_t repeat, int lane) const {
    if (is_scalar()) return reinterpret_cast<std::byte*>(&pattern_);
    return data_ + offset(repeat, lane * bits_ / 8);
  }
  // A bit for each byte of the repeat that holds an active lane.
  ByteMask active_bytes(std::int64_t repeat) const;

  // These copy `count` repeats, starting at `first`, to or from a contiguous buffer. After load(),
  // the masked-off lanes of the buffer are unspecified. store() does not change masked-off lanes.
  void load(std::byte* buffer, std::int64_t first, std::int64_t count) const;
  void store(const std::byte* buffer, std::int64_t first, std::int64_t count) const;

  VectorOperand record() const {
    if (!in_ub() || repeats_->count == 0) return {};
    return {static_cast<std::uint32_t>(ref_.address),
            static_cast<std::uint16_t>(block_stride_ / kBlockBytes),
            static_cast<std::uint16_t>(repeat_stride_ / kBlockBytes),
            static_cast<std::uint8_t>(ceil_div(active_end(0), kBlockBytes))};
  }

 private:
  enum class Place : std::uint8_t { ub, scalar, held };

  std::int64_t offset(std::int64_t repeat, std::uint32_t byte) const {
    constexpr std::uint32_t kBlock = kBlockBytes;
    return repeat * repeat_stride_ + byte / kBlock * block_stride_ + byte % kBlock;
  }
  bool has_whole_vectors() const {
    return repeats_->consecutive() && repeats_->last_lanes == repeats_->lanes &&
           bytes_ == kVectorBytes;
  }
  Range dense_hull() const {
    return bytes_from(ref_.address, ceil_div(repeats_->span() * bits_, 8));
  }
  Footprint footprint(std::int64_t first, std::int64_t count) const;
  // The byte after the repeat's last active lane.
  int active_end(std::int64_t repeat) const {
    if (!repeats_->consecutive()) return (repeats_->mask.end() * bits_ + 7) >> 3;
    return ((repeat == repeats_->count - 1 ? repeats_->last_lanes : repeats_->lanes) * bits_ + 7) >>
           3;
  }
  template <class Use>
  void declare(const Operation& op, Use&& use);

  const char* role_;
  abi::LocalRef ref_;
  const Repeats* repeats_;
  Place place_ = Place::ub;
  bool whole_in_ub_ = false;  // even the masked-off end of the last repeat
  int bits_;
  std::int64_t bytes_;  // of one repeat
  std::int64_t block_stride_ = kBlockBytes;
  std::int64_t repeat_stride_;
  std::byte* data_ = nullptr;
  mutable std::uint64_t pattern_ = 0;  // a scalar, repeated to fill the word
  Range hull_{};
};

// The record of whole vectors that go from one address to another.
VectorOp dense_record(Opcode opcode, DataType type, std::int64_t repeats, std::int64_t to,
                      std::int64_t from);

}  // namespace ascsim::vector
