// The modes of Reg:: calls, spelled as kernels spell them.
#pragma once

#include <cstdint>

namespace ascsim::abi::reg {

// clang-format off
enum class MaskMergeMode : std::uint8_t { UNKNOWN, MERGING, ZEROING };
enum class RegLayout : std::int8_t { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode : std::int8_t { UNKNOWN = -1, NO_SAT, SAT };
enum class PostLiteral : std::uint8_t { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode : std::uint8_t { DATA_BLOCK_COPY };
enum class HighLowPart : std::uint8_t { LOWEST, HIGHEST };
enum class IndexOrder : std::uint8_t { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode : std::uint8_t { NO_STORE_REG, STORE_REG };
enum class PairReduce : std::uint8_t { SUM };
enum class HistogramsBinType : std::uint8_t { BIN0, BIN1 };
enum class HistogramsType : std::uint8_t { FREQUENCY, ACCUMULATE };
enum class MaskDist : std::uint8_t { DIST_NORM, DIST_US, DIST_DS, DIST_PACK };

enum class MaskPattern : std::uint8_t {
  ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15,
};
enum class MemType : std::uint8_t {
  VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL,
};
enum class LoadDist : std::uint8_t {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8, DIST_US_B16, DIST_DS_B8,
  DIST_DS_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_UNPACK_B32, DIST_UNPACK4_B8, DIST_BLK,
  DIST_E2B_B16, DIST_E2B_B32, DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_DINTLV_B32,
};
enum class StoreDist : std::uint8_t {
  DIST_NORM, DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32, DIST_PACK_B16, DIST_PACK_B32, DIST_PACK_B64,
  DIST_PACK4_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_INTLV_B32,
};
// clang-format on

}  // namespace ascsim::abi::reg
