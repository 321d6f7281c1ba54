#include "sim/isa/reduce.h"

#include <algorithm>

#include "sim/isa/lanes/loop.h"

namespace ascsim {
namespace {

std::uint64_t infinity_bits(DataType type) {
  if (type == DataType::f16) return 0x7C00;
  return type == DataType::bf16 ? 0x7F80 : 0x7F800000;
}

}  // namespace

std::uint64_t reduction_identity(Opcode opcode, DataType type) {
  if (opcode == Opcode::add) return 0;
  const std::uint64_t sign = std::uint64_t{1} << (bit_width_of(type) - 1);
  if (is_float(type)) return infinity_bits(type) | (opcode == Opcode::max ? sign : 0);
  if (is_signed_integer(type)) return opcode == Opcode::max ? sign : sign - 1;
  return opcode == Opcode::max ? 0 : sign | (sign - 1);
}

void reduce_groups(Opcode opcode, DataType type, void* result, const void* values,
                   std::size_t groups, std::size_t width, const LaneMode& mode) {
  constexpr std::size_t kBytes = 4096;  // of each buffer; half of the widest group that fits
  alignas(64) std::byte even[kBytes], odd[kBytes], level[kBytes];
  const LaneFunction combine = find_lanes(opcode, type, type);
  const std::size_t size = size_of(type);
  // A maximum saturates only its result, so a NaN among its values still wins.
  const LaneMode between = opcode == Opcode::add ? mode : LaneMode{};
  const std::size_t batch = 2 * kBytes / (width * size);
  for (std::size_t done = 0; done < groups; done += batch) {
    const std::size_t count = std::min(batch, groups - done);
    const void* in = static_cast<const std::byte*>(values) + done * width * size;
    for (std::size_t pairs = count * width / 2; pairs >= count; pairs /= 2) {
      with_unsigned(size_of(type), [&]<class T>(T) {
        for (std::size_t i = 0; i < pairs; ++i) {
          store_as(even, i, load_as<T>(in, 2 * i));
          store_as(odd, i, load_as<T>(in, 2 * i + 1));
        }
      });
      combine(level, even, odd, nullptr, pairs, pairs == count ? mode : between);
      in = level;
    }
    std::memmove(static_cast<std::byte*>(result) + done * size, in, count * size);
  }
}

std::size_t first_extreme(Opcode opcode, DataType type, const void* values, std::size_t lanes,
                          const std::uint8_t* active) {
  return with_unsigned(size_of(type), [&]<class T>(T) {
    constexpr T kSign = T{1} << (8 * sizeof(T) - 1);
    const bool floats = is_float(type);
    const T flip = floats || is_signed_integer(type) ? kSign : 0;
    const T direction = opcode == Opcode::max ? 0 : T(-1);
    std::size_t first = lanes;
    T best = 0;
    for (std::size_t i = 0; i < lanes; ++i) {
      if (active != nullptr && active[i] == 0) continue;
      const T bits = load_as<T>(values, i);
      if (floats && T(bits & ~kSign) > infinity_bits(type)) return i;
      const T rank = (floats && bits >= kSign ? T(~bits) : T(bits ^ flip)) ^ direction;
      if (first == lanes || rank > best) {
        first = i;
        best = rank;
      }
    }
    return first;
  });
}

}  // namespace ascsim
