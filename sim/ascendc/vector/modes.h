// The modes and settings that vector calls take.
#pragma once

#include <cstdint>

namespace AscendC {

enum class RoundMode {
  CAST_NONE = 0,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  UNKNOWN = 255,
};

enum class CMPMODE : uint8_t { LT = 0, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t {
  VSEL_CMPMASK_SPR = 0,
  VSEL_TENSOR_SCALAR_MODE,
  VSEL_TENSOR_TENSOR_MODE
};
enum class MaskMode : uint8_t { NORMAL = 0, COUNTER };
enum class ReduceType { SUM = 0, MAX, MIN };
enum class ReduceOrder {
  ORDER_VALUE_INDEX = 0,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};
inline constexpr uint64_t FULL_MASK = UINT64_MAX;

enum class ExpAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SqrtAlgo {
  INTRINSIC = 0,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class RsqrtAlgo {
  INTRINSIC = 0,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class DivAlgo {
  INTRINSIC = 0,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};

}  // namespace AscendC

namespace ascsim {

template <class Algo>
struct AlgoConfig {
  Algo algo = Algo::INTRINSIC;
};

template <class Algo>
constexpr bool keeps_subnormals(Algo algo) {
  return algo != Algo::INTRINSIC && algo != Algo::PRECISION_1ULP_FTZ_TRUE;
}
constexpr bool keeps_subnormals(AscendC::DivAlgo algo) {
  return algo >= AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE;
}

}  // namespace ascsim

namespace AscendC {

using ExpConfig = ascsim::AlgoConfig<ExpAlgo>;
using LnConfig = ascsim::AlgoConfig<LnAlgo>;
using ReciprocalConfig = ascsim::AlgoConfig<ReciprocalAlgo>;
using SqrtConfig = ascsim::AlgoConfig<SqrtAlgo>;
using RsqrtConfig = ascsim::AlgoConfig<RsqrtAlgo>;
using DivConfig = ascsim::AlgoConfig<DivAlgo>;
inline constexpr ExpConfig DEFAULT_EXP_CONFIG{};
inline constexpr LnConfig DEFAULT_LN_CONFIG{};
inline constexpr ReciprocalConfig DEFAULT_RECIPROCAL_CONFIG{};
inline constexpr SqrtConfig DEFAULT_SQRT_CONFIG{};
inline constexpr RsqrtConfig DEFAULT_RSQRT_CONFIG{};
inline constexpr DivConfig DEFAULT_DIV_CONFIG{};

// Which of two tensors stands for a scalar: 0 for the left, 1 for the right.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};
struct BinaryDefaultType {};

}  // namespace AscendC
