// Tensors without their C++ types: what the kernel-facing headers hand to the runtime.
#pragma once

#include <cstdint>

#include "sim/isa/data_type.h"
#include "sim/isa/pipe.h"
#include "sim/isa/site.h"

namespace ascsim::abi {

struct LocalRef {
  static constexpr std::int32_t kNoMemory = -1;  // a tensor that was never given any
  static constexpr std::int32_t kNoRegion = -2;  // an address outside every known buffer

  std::int64_t address = 0;  // an offset in `space`
  std::int64_t bytes = 0;    // from `address` to the tensor's end; negative if it starts past it
  std::int32_t region = kNoMemory;  // the buffer that it lies in
  std::uint32_t generation = 0;     // of that buffer, which each FreeTensor renews
  std::uint8_t position = 0;        // a TPosition
  DataType type = DataType::other;
  Space space = Space::ub;

  constexpr LocalRef advanced(std::int64_t offset) const {
    LocalRef moved = *this;
    moved.address += offset;
    moved.bytes -= offset;
    return moved;
  }
};

struct GmRef {
  const void* base = nullptr;  // given to SetGlobalBuffer: it decides which buffer is meant
  std::int64_t offset = 0;     // bytes from `base`
  std::int64_t bytes = -1;     // from `base` to the tensor's end; -1 if no size was given
  std::uint8_t read_hint = 0;  // a CacheHint
  std::uint8_t write_hint = 0;
  DataType type = DataType::other;
  std::uintptr_t origin = 0;  // the pointer that the kernel added to, to get `base`; 0 if unknown

  constexpr GmRef advanced(std::int64_t by) const {
    GmRef moved = *this;
    moved.offset += by;
    return moved;
  }
};

// With clang, python/ascsim/_toolchain/ir/origins.py replaces the calls. The function gives 0.
extern "C" [[gnu::const]] std::uintptr_t ascsim_origin_of(const void* pointer) noexcept;

}  // namespace ascsim::abi
