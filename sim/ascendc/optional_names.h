// Names that only some toolkits have in namespace AscendC, and that kernels also define themselves.
//
// Two definitions would be ambiguous, so each name has a namespace of its own here.
// python/ascsim/_toolchain/rewriting/builtin_names.py lists the same names, and makes one visible
// in AscendC for a source that uses it and does not define it.
#pragma once

#include "sim/ascendc/base/layout.h"

#define ASCSIM_CONSTANT(type, name, value) \
  namespace ascsim::optional_##name {      \
    inline constexpr type name = value;    \
  }
#define ASCSIM_TEMPLATE(name, home)   \
  namespace ascsim::optional_##name { \
    using home::name;                 \
  }

ASCSIM_CONSTANT(int32_t, B8_BYTE_SIZE, 1)
ASCSIM_CONSTANT(int32_t, B16_BYTE_SIZE, 2)
ASCSIM_CONSTANT(int32_t, B32_BYTE_SIZE, 4)
ASCSIM_CONSTANT(int32_t, B64_BYTE_SIZE, 8)
ASCSIM_CONSTANT(int32_t, B8_DATA_NUM_PER_BLOCK, 32)
ASCSIM_CONSTANT(int32_t, B64_DATA_NUM_PER_BLOCK, 4)
ASCSIM_CONSTANT(int32_t, B8_DATA_NUM_PER_REPEAT, 256)
ASCSIM_CONSTANT(int32_t, B64_DATA_NUM_PER_REPEAT, 32)
ASCSIM_CONSTANT(uint32_t, ONE_BLOCK_SIZE, 32)
ASCSIM_CONSTANT(uint8_t, ONE_REPEAT_FLOAT_SIZE, 64)
ASCSIM_CONSTANT(uint8_t, ONE_REPEAT_HALF_SIZE, 128)
ASCSIM_CONSTANT(int32_t, MAX_REPEAT_FLOAT_SIZE, 64 * 255)
ASCSIM_CONSTANT(int32_t, MAX_REPEAT_HALF_SIZE, 128 * 255)
ASCSIM_CONSTANT(int32_t, BRCB_BROADCAST_NUMBER, 8)
ASCSIM_CONSTANT(uint32_t, VECTOR_REG_WIDTH, 256)  // bytes
ASCSIM_CONSTANT(int32_t, BLOCK_CUBE, 16)
ASCSIM_CONSTANT(int32_t, CUBE_MAX_SIZE, 16 * 16)
ASCSIM_CONSTANT(uint32_t, TMP_UB_SIZE, 8 * 1024)
ASCSIM_CONSTANT(uint32_t, TOTAL_VEC_LOCAL_SIZE, (__NPU_ARCH__ == 2201 ? 184 : 248) * 1024)
ASCSIM_CONSTANT(uint32_t, TOTAL_L1_SIZE, ASC_L1_SIZE)
ASCSIM_CONSTANT(uint32_t, TOTAL_L0C_SIZE, ASC_L0C_SIZE)
ASCSIM_CONSTANT(int32_t, TWO, 2)
ASCSIM_CONSTANT(float, PI, 3.14159265358979F)
// These three are the bits of a float.
ASCSIM_CONSTANT(uint32_t, F32_INF, 0x7F800000)
ASCSIM_CONSTANT(uint32_t, F32_NEG_INF, 0xFF800000)
ASCSIM_CONSTANT(uint32_t, F32_NAN, 0x7FC00000)

// NOLINTBEGIN(misc-unused-using-decls)
ASCSIM_TEMPLATE(Complex, ascsim)
ASCSIM_TEMPLATE(Coord, layouts)
ASCSIM_TEMPLATE(Layout, layouts)
ASCSIM_TEMPLATE(Shape, layouts)
ASCSIM_TEMPLATE(Stride, layouts)
// NOLINTEND(misc-unused-using-decls)

namespace ascsim::optional_Align {

template <class T>
constexpr T Align(T value, std::common_type_t<T> multiple) {
  return multiple == 0 ? 0 : (value + multiple - 1) / multiple * multiple;
}

}  // namespace ascsim::optional_Align

#undef ASCSIM_CONSTANT
#undef ASCSIM_TEMPLATE
