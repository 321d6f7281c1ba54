// The configurations and parameters of the quantisation calls.
#pragma once

#include <cstdint>

#include "sim/ascendc/vector/modes.h"

namespace AscendC {

#define ASCSIM_POLICIES PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP
#define ASCSIM_NEWER_CALL(Name)                       \
  enum class Name##Policy : int32_t{ASCSIM_POLICIES}; \
  struct Name##Params {                               \
    uint32_t m;                                       \
    uint32_t n;                                       \
    uint32_t groupSize = 0;                           \
  };
#define ASCSIM_OLDER_CALL(Name)                                                                   \
  enum class Name##Policy : int32_t{ASCSIM_POLICIES, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP}; \
  struct Name##Param {                                                                            \
    uint32_t m;                                                                                   \
    uint32_t n;                                                                                   \
    uint32_t calCount;                                                                            \
    uint32_t groupSize = 0;                                                                       \
  };
ASCSIM_NEWER_CALL(Quantize)
ASCSIM_NEWER_CALL(Dequantize)
ASCSIM_NEWER_CALL(AntiQuantize)
ASCSIM_OLDER_CALL(AscendQuant)
ASCSIM_OLDER_CALL(AscendDeQuant)
ASCSIM_OLDER_CALL(AscendAntiQuant)
#undef ASCSIM_POLICIES
#undef ASCSIM_NEWER_CALL
#undef ASCSIM_OLDER_CALL

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
struct AntiQuantizeConfig {
  AntiQuantizePolicy policy;
  bool hasOffset;
  int32_t kDim = 1;
};

// The first constructor is for the forms with a count, and the second for those with a policy.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch) {}
  constexpr AscendQuantConfig(bool offsets = false, int32_t axis = 1,
                              RoundMode mode = RoundMode::CAST_RINT)
      : hasOffset(offsets), kDim(axis), roundMode(mode) {}

  uint32_t calcCount = 0;
  uint32_t offsetCount = 0;
  uint32_t scaleCount = 0;
  uint32_t workLocalSize = 0;
  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{0, 0, 0, 0};

struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};
enum class DeQuantMode { DEQUANT_WITH_SINGLE_ROW = 0, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};
struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC
