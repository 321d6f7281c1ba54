// An operator's list of the instances of its template kernel. Host code makes a tiling key of the
// template's arguments. In a kernel the list has no effect, and any instance can be launched.
#pragma once

#ifdef __NPU_ARCH__
#include "kernel_operator.h"
#endif

enum { ASCENDC_TPL_1_BW = 1, ASCENDC_TPL_2_BW = 2, ASCENDC_TPL_4_BW = 4, ASCENDC_TPL_8_BW = 8 };
enum { ASCENDC_TPL_UI_RANGE, ASCENDC_TPL_UI_LIST, ASCENDC_TPL_UI_MIX };
enum {
  ASCENDC_TPL_AIV_ONLY,
  ASCENDC_TPL_AIC_ONLY,
  ASCENDC_TPL_MIX_AIV_1_0 = 4,
  ASCENDC_TPL_MIX_AIC_1_0,
  ASCENDC_TPL_MIX_AIC_1_1,
  ASCENDC_TPL_MIX_AIC_1_2,
};

// The values of ge::DataType and ge::Format.
// clang-format off
enum {
  C_DT_FLOAT, C_DT_FLOAT16, C_DT_INT8, C_DT_INT32, C_DT_UINT8, C_DT_INT16 = 6, C_DT_UINT16,
  C_DT_UINT32, C_DT_INT64, C_DT_UINT64, C_DT_DOUBLE, C_DT_BOOL, C_DT_COMPLEX64 = 16, C_DT_BF16 = 27,
  C_DT_INT4 = 29, C_DT_UINT1, C_DT_INT2, C_DT_COMPLEX32 = 33, C_DT_HIFLOAT8, C_DT_FLOAT8_E5M2,
  C_DT_FLOAT8_E4M3FN, C_DT_FLOAT4_E2M1 = 40, C_DT_FLOAT4_E1M2,
};
enum {
  C_FORMAT_NCHW, C_FORMAT_NHWC, C_FORMAT_ND, C_FORMAT_NC1HWC0, C_FORMAT_FRACTAL_Z,
  C_FORMAT_NDHWC = 27, C_FORMAT_FRACTAL_NZ = 29, C_FORMAT_NCDHW, C_FORMAT_NCL = 47,
};
// clang-format on

#ifdef ASCSIM_OPERATOR_HOST
#include "sim/ascendc/register/template_key.h"
#else
#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true)
#define ASCENDC_TPL_SEL(...) static_assert(true)
#endif
