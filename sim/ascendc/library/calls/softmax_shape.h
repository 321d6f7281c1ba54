// How the softmax calls are told their shape.
#pragma once

#include "sim/abi/vector_high_level.h"
#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/calls/signature.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL = 0, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

// For a kernel whose shape differs from the one that its host planned for.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(
    const SoftMaxShapeInfo& shape, uint32_t /*srcSize*/, uint32_t statisticSize,
    uint32_t /*scratchBytes*/, bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
    bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  SoftMaxTiling tiling;
  tiling.srcM = tiling.outMaxM = shape.srcM;
  tiling.srcK = shape.srcK;
  tiling.srcSize = shape.srcM * shape.srcK;
  tiling.outMaxK = statisticSize > 0 ? ascsim::kBlockBytes / statisticSize : 0;
  tiling.outMaxSize = tiling.outMaxM * tiling.outMaxK;
  return tiling;
}

}  // namespace AscendC

namespace ascsim::library {

// The 950 takes a constant shape for SoftmaxFlashV2 only.
constexpr SoftmaxConfig on_2201_only(const SoftmaxConfig& config) {
  return __NPU_ARCH__ == 2201 ? config : SOFTMAX_DEFAULT_CFG;
}

// The shape is the configuration's, the argument's, the source tensor's or else the tiling's.
template <class T, class Tiling>
abi::RowShape softmax_shape(Ub<T> src, const Tiling& tiling, const SoftMaxShapeInfo& given,
                            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG) {
  if (config.oriSrcM != 0 && config.oriSrcK != 0) {
    const int64_t pitch =
        greater(given.srcK, elements_in<T>(whole_blocks(bytes_of<T>(config.oriSrcK))));
    return {config.oriSrcM, pitch, config.oriSrcK};
  }
  if (given.srcM != 0 && given.srcK != 0) return {given.srcM, given.srcK, given.oriSrcK};
  const ShapeInfo info = src.GetShapeInfo();
  if (info.shapeDim == 0) return {tiling.srcM, tiling.srcK, tiling.srcK};
  abi::RowShape shape{1, info.shape[info.shapeDim - 1]};
  for (int axis = 0; axis + 1 < info.shapeDim; ++axis) shape.rows *= info.shape[axis];
  shape.length =
      info.originalShapeDim > 0 ? info.originalShape[info.originalShapeDim - 1] : shape.pitch;
  return shape;
}

// The arguments of one call, in the format and with the statistics that it asks for.
struct SoftmaxFormat {
  abi::RowShape shape;
  bool in_nz = false;
  Shaping statistics = Shaping::blocks;

  template <class T>
  Array rows(const char* role, Ub<T> tensor) const {
    return in_nz ? laid_out(Shaping::fractal, role, tensor, shape.rows)
                 : matrix(role, tensor, shape.pitch);
  }
  template <class T>
  Array statistic(const char* role, Ub<T> tensor, bool given = true) const {
    return given ? laid_out(statistics, role, tensor) : Array{};
  }

  // record(Formula&) writes the formula.
  template <class Record>
  void run(const LibraryCall& call, DataType type, Record&& record) const {
    CallSteps steps(call, type, on_both(kFloats));
    steps.in_range("the number of rows", shape.rows, 0);
    steps.in_range("the length of a row", shape.length, 1, shape.pitch);
    steps.require_padded(shape.pitch, type);
    steps.require(!in_nz || shape.pitch % kFractalColumns == 0,
                  "rows of a multiple of 16 elements");
    Formula formula({shape.rows, shape.pitch}, shape.length);
    record(formula);
    evaluate(steps, formula, InPlace::allowed);
  }
};

}  // namespace ascsim::library
