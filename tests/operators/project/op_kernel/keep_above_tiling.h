// What the host code and the kernel of KeepAbove share.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

struct KeepAboveTiling {
  int64_t threshold;
};

ASCENDC_TPL_ARGS_DECL(KeepAbove, ASCENDC_TPL_DATATYPE_DECL(Element, C_DT_INT32, C_DT_INT64),
                      ASCENDC_TPL_UINT_DECL(kStep, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 1, 3,
                                            100),
                      ASCENDC_TPL_BOOL_DECL(kNegate, 0, 1), );

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(Element, C_DT_INT32, C_DT_INT64),
                                     ASCENDC_TPL_UINT_SEL(kStep, ASCENDC_TPL_UI_LIST, 2, 100),
                                     ASCENDC_TPL_BOOL_SEL(kNegate, 0, 1)), );
