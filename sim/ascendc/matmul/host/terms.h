// What the host's tiling classes are told, in the vendor's terms.
#pragma once

#include <cstdint>

#include "sim/ascendc/graph/types.h"
#include "sim/ascendc/tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

// clang-format off
enum class TPosition : std::int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM,
  MAX
};
enum class CubeFormat : std::int32_t {
  ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8
};
// clang-format on

// The codes are those of ge::DataType. Kernel code has these names as macros.
#ifdef DT_FLOAT16
using ge::DataType;
using ge::DT_FLOAT;
#define DT_BFLOAT16 DT_BF16
#else
// Host code takes its size.
struct half {
  std::uint16_t bits;
};

// clang-format off
enum class DataType : std::int32_t {
  DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6,
  DT_UINT16 = 7, DT_UINT32 = 8, DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12,
  DT_BF16 = 27, DT_BFLOAT16 = DT_BF16, DT_UNDEFINED = 28, DT_INT4 = 29, DT_HIFLOAT8 = 34,
  DT_FLOAT8_E5M2 = 35, DT_FLOAT8_E4M3FN = 36, DT_FLOAT8_E8M0 = 37, DT_FLOAT4_E2M1 = 40,
  DT_FLOAT4_E1M2 = 41, DT_MAX
};
// clang-format on
#endif

enum class MatrixTraverse : std::int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : std::int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : std::int32_t { SCALAR, TENSOR };
enum class ScheduleType : std::int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  std::uint64_t l1Size = 0;
  std::uint64_t l0CSize = 0;
  std::uint64_t ubSize = 0;
  std::uint64_t l0ASize = 0;
  std::uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(std::int32_t type = 1, bool cachesUb = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool convertsByVector = false)
      : mmConfigType(type),
        enableL1CacheUB(cachesUb),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(convertsByVector) {}

  std::int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

struct SysTilingTempBufSize {
  std::int32_t ubSize = 0;
  std::int32_t l1Size = 0;
  std::int32_t l0cSize = 0;
};

}  // namespace matmul_tiling
