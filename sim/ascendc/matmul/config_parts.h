// GetMMConfig, which builds a MatmulConfig from a template and any of four groups of options.
#pragma once

#include "sim/ascendc/matmul/config.h"

struct MatmulShapeParams {
  std::uint32_t singleCoreM = 0;
  std::uint32_t singleCoreN = 0;
  std::uint32_t singleCoreK = 0;
  std::uint32_t basicM = 0;
  std::uint32_t basicN = 0;
  std::uint32_t basicK = 0;
};

struct MatmulQuantParams {
  bool isPerTensor = false;
  bool hasAntiQuantOffset = false;
};

struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
};

struct MatmulFuncParams {
  bool intrinsicsLimit = false;
  bool enVecND2NZ = false;
  bool enableDoubleCache = false;
  bool enableL1CacheUB = false;
  std::uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true;
  bool enableUBReuse = false;
  bool isPartialOutput = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool enableL1BankConflictOptimise = false;
};

namespace ascsim::matmul_api {

constexpr void apply(MatmulConfig& config, const MatmulShapeParams& shape) {
  config.singleCoreM = shape.singleCoreM;
  config.singleCoreN = shape.singleCoreN;
  config.singleCoreK = shape.singleCoreK;
  config.basicM = shape.basicM;
  config.basicN = shape.basicN;
  config.basicK = shape.basicK;
}

constexpr void apply(MatmulConfig& config, const MatmulQuantParams& quant) {
  config.isPerTensor = quant.isPerTensor;
  config.hasAntiQuantOffset = quant.hasAntiQuantOffset;
}

constexpr void apply(MatmulConfig& config, const MatmulBatchParams& batch) {
  config.isNBatch = batch.isNBatch;
  config.batchMode = batch.batchMode;
  config.isBiasBatch = batch.isBiasBatch;
  config.bmmOutMode = batch.bmmOutMode;
}

constexpr void apply(MatmulConfig& config, const MatmulFuncParams& options) {
  config.intrinsicsCheck = options.intrinsicsLimit;
  config.enVecND2NZ = options.enVecND2NZ;
  config.enableDoubleCache = options.enableDoubleCache;
  config.enableL1CacheUB = options.enableL1CacheUB;
  config.doMTE2Preload = options.doMTE2Preload;
  config.iterateOrder = options.iterateOrder;
  config.scheduleType = options.scheduleType;
  config.enableReuse = options.enableReuse;
  config.enableUBReuse = options.enableUBReuse;
  config.isPartialOutput = options.isPartialOutput;
  config.isA2B2Shared = options.isA2B2Shared;
  config.isEnableChannelSplit = options.isEnableChannelSplit;
  config.enableKdimReorderLoad = options.enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = options.enableL1BankConflictOptimise;
}

}  // namespace ascsim::matmul_api

template <MatmulConfigMode mode, class... Groups>
constexpr MatmulConfig GetMMConfig(const Groups&... groups) {
  MatmulConfig config = mode == MatmulConfigMode::CONFIG_NORM         ? GetNormalConfig()
                        : mode == MatmulConfigMode::CONFIG_MDL        ? GetMDLConfig()
                        : mode == MatmulConfigMode::CONFIG_SPECIALMDL ? GetSpecialMDLConfig()
                                                                      : GetIBShareNormConfig();
  (ascsim::matmul_api::apply(config, groups), ...);
  return config;
}

// Kernels also write these with the namespace.
namespace AscendC {
// NOLINTBEGIN(misc-unused-using-decls)
using ::BatchMode, ::BatchOutMode, ::CFG_IBSHARE_NORM, ::CFG_MDL, ::CFG_NORM, ::GetBasicConfig,
    ::GetIBShareNormConfig, ::GetMDLConfig, ::GetMMConfig, ::GetNormalConfig, ::GetSpecialMDLConfig,
    ::IterateMode, ::IterateOrder, ::MatmulBatchParams, ::MatmulConfig, ::MatmulConfigMode,
    ::MatmulFuncParams, ::MatmulQuantParams, ::MatmulShapeParams, ::MM_CFG_BB, ::ScheduleType;
// NOLINTEND(misc-unused-using-decls)
}  // namespace AscendC
