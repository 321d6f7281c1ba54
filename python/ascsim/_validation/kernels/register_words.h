// Shorthand for the fp32 vector functions of the measured kernels.
#pragma once

#include "tile_loop.h"

using Vector = Reg::RegTensor<float>;
using Floats = __ubuf__ float*;

constexpr auto kMerge = Reg::MaskMergeMode::MERGING;
constexpr auto kBroadcast = Reg::LoadDist::DIST_BRC_B32;
constexpr auto kFirstLane = Reg::StoreDist::DIST_FIRST_ELEMENT_B32;
constexpr float kLowest = -3.4028234e38f;
constexpr uint32_t kLanes = 64;
