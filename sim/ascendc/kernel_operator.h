// ascsim's Ascend C: the header that kernels include. It is C++17, and thin over the runtime.
#pragma once

// Kernels and their host code expect these to come along.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "sim/ascendc/base/atomics.h"
#include "sim/ascendc/base/buffers.h"
#include "sim/ascendc/base/copy.h"
#include "sim/ascendc/base/copy_axes.h"
#include "sim/ascendc/base/cross_core.h"
#include "sim/ascendc/base/debug.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/pipe.h"
#include "sim/ascendc/base/scalar.h"
#include "sim/ascendc/base/std.h"
#include "sim/ascendc/base/sync.h"
#include "sim/ascendc/base/system.h"
#include "sim/ascendc/base/tensor_list.h"
#include "sim/ascendc/high_level/functions.h"
#include "sim/ascendc/high_level/rows.h"
#include "sim/ascendc/high_level/sort.h"
#include "sim/ascendc/not_modelled.h"
#include "sim/ascendc/old_spellings.h"
#include "sim/ascendc/reg/arithmetic.h"
#include "sim/ascendc/reg/function.h"
#include "sim/ascendc/reg/masks.h"
#include "sim/ascendc/reg/rearrange.h"
#include "sim/ascendc/reg/spellings.h"
#include "sim/ascendc/vector/arithmetic.h"
#include "sim/ascendc/vector/cast.h"
#include "sim/ascendc/vector/fill.h"
#include "sim/ascendc/vector/gather.h"
#include "sim/ascendc/vector/layout.h"
#include "sim/ascendc/vector/mask.h"
#include "sim/ascendc/vector/operators.h"
#include "sim/ascendc/vector/reduce.h"
#include "sim/ascendc/vector/select.h"
#include "sim/ascendc/vector/sort.h"
