// The high-level vector calls that are written over the basic ones. docs/high-level.md describes
// them, and docs/development.md the layout of this folder.
#pragma once

#include "sim/ascendc/library/calls/activation.h"
#include "sim/ascendc/library/calls/fill.h"
#include "sim/ascendc/library/calls/logic.h"
#include "sim/ascendc/library/calls/math.h"
#include "sim/ascendc/library/calls/padding.h"
#include "sim/ascendc/library/calls/reduction.h"
