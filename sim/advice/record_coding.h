// How a record is split into a shape, which loops repeat, and one field that moves on.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "sim/isa/instruction.h"

namespace ascsim::advice {

// A pointer to the field, or nullptr itself for work that has none.
template <class Work>
auto moving_field(Work& work) {
  if constexpr (requires { work.gm_address; }) {
    return &work.gm_address;
  } else if constexpr (requires { work.gm.gm_address; }) {
    return &work.gm.gm_address;
  } else if constexpr (requires { work.address; }) {
    return &work.address;
  } else if constexpr (std::is_same_v<Work, Await>) {
    return &work.count;
  } else {
    return nullptr;
  }
}

template <class Work>
inline constexpr bool kMoves = std::is_pointer_v<decltype(moving_field(std::declval<Work&>()))>;

// The latest value of the moving fields in one block. An Await's count is apart from addresses.
class MovingValues {
 public:
  template <class Work>
  std::uint64_t& of(Pipe pipe) {
    return values_[pipe][std::is_same_v<Work, Await> ? 1 : 0];
  }

 private:
  PerPipe<std::array<std::uint64_t, 2>> values_{};
};

[[gnu::always_inline]] inline void write_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
}

inline std::uint64_t read_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

// These make a small negative step a small number, and back.
constexpr std::uint64_t zigzag(std::uint64_t step) { return step << 1 ^ (0 - (step >> 63)); }
constexpr std::uint64_t unzigzag(std::uint64_t code) { return code >> 1 ^ (0 - (code & 1)); }

}  // namespace ascsim::advice
