// The two vector-core architectures and the sizes that they share.
#pragma once

#include <cstdint>

namespace ascsim {

// The values are those of __NPU_ARCH__.
enum class Arch : std::uint16_t { dav_2201 = 2201, dav_3510 = 3510 };

inline constexpr std::int64_t kBlockBytes = 32;
inline constexpr std::int64_t kVectorBytes = 256;
inline constexpr std::int64_t kBlocksPerVector = kVectorBytes / kBlockBytes;
inline constexpr std::int64_t kGmAlignment = 512;  // of every GM buffer's start and padded size
inline constexpr std::int64_t kScalarCacheLineBytes = 64;
inline constexpr int kFlagIds = 8;  // for each ordered pair of pipes
inline constexpr int kCrossCoreFlagIds = 16;
inline constexpr std::int64_t kMaxBlocks = 65535;

// For messages.
constexpr const char* name_of(Arch arch) {
  return arch == Arch::dav_2201 ? "A2 and A3 (dav-2201)" : "the 950 (dav-3510)";
}

constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return ceil_div(value, multiple) * multiple;
}

}  // namespace ascsim
