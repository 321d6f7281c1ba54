// The shape that a tensor may carry. No instruction reads it.
#pragma once

#include <cstdint>

#include "sim/abi/interned.h"
#include "sim/abi/system.h"

namespace AscendC {

inline constexpr int K_MAX_DIM = 8;

enum class DataFormat : uint8_t { ND = 0, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t extents[], uint8_t originalRank,
            const uint32_t originalExtents[], DataFormat format)
      : shapeDim(rank < K_MAX_DIM ? rank : K_MAX_DIM),
        originalShapeDim(originalRank < K_MAX_DIM ? originalRank : K_MAX_DIM),
        dataFormat(format) {
    for (int axis = 0; axis < shapeDim; ++axis) shape[axis] = extents[axis];
    for (int axis = 0; axis < originalShapeDim; ++axis) originalShape[axis] = originalExtents[axis];
  }
  ShapeInfo(uint8_t rank, const uint32_t extents[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, extents, rank, extents, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint8_t reserved = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
};

inline int GetShapeSize(const ShapeInfo& info) {
  uint32_t size = 1;
  for (int axis = 0; axis < info.shapeDim; ++axis) size *= info.shape[axis];
  return static_cast<int>(size);
}

}  // namespace AscendC

namespace ascsim {

// Holds the shape by pointer, so that tensors stay cheap to copy.
class Shaped {
 public:
  void SetShapeInfo(const AscendC::ShapeInfo& info) {
    shape_ = static_cast<const AscendC::ShapeInfo*>(abi::intern(&info, sizeof info));
  }
  AscendC::ShapeInfo GetShapeInfo() const {
    AscendC::ShapeInfo info;
    if (shape_ != nullptr) abi::read_interned(&info, shape_, sizeof info);
    return info;
  }

 private:
  const AscendC::ShapeInfo* shape_ = nullptr;
};

}  // namespace ascsim
