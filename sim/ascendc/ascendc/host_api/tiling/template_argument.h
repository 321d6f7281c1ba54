// An operator's list of the instances of its template kernel. Here any instance can be launched
// by name, so the list has no effect.
#pragma once

#include "kernel_operator.h"

#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true)
#define ASCENDC_TPL_SEL(...) static_assert(true)
