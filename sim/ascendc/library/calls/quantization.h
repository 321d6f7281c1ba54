// The quantisation calls that take a policy. Only the 3510 has them.
#pragma once

#include "sim/ascendc/library/calls/quantization_params.h"
#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/sequences/scaling.h"

namespace ascsim::library {

// From a tensor or a number.
template <class Argument>
Factors factors_in(const char* role, const Argument& argument, bool given = true) {
  if (!given) return {};
  if constexpr (!kIsLocalTensor<Argument>) {
    return {array_of(kFloat, Shaping::scalar), static_cast<float>(argument)};
  } else if constexpr (std::is_same_v<typename Argument::PrimType, fp8_e8m0_t>) {
    return {{role, retyped(argument.ref(), DataType::u8), Shaping::row}};
  } else {
    return {laid_out(Shaping::row, role, argument)};
  }
}

// The types on either side of a call.
struct ScalingTypes {
  ArchTypes src;
  ArchTypes dst;
};
inline constexpr TypeSet kQuantized = TypeSet(DataType::i8) | kFloat8s | kFloat4s;
inline constexpr ScalingTypes kQuantizes{on_3510(kAllFloats), on_3510(kQuantized)};
inline constexpr ScalingTypes kDequantizes{on_3510(TypeSet(kInt, kFloat)), on_3510(kAllFloats)};
inline constexpr ScalingTypes kAntiQuantizes{on_3510(kQuantized), on_3510(kAllFloats)};

// The source's rows are `pitch` long, and the result's are padded to whole blocks.
ASCSIM_PLANNING void run_scaling(const LibraryCall& call, const ScalingTypes& types,
                                 Scaling scaling, Area area, int64_t pitch,
                                 const Grouping& grouping) {
  CallSteps steps(call, scaling.src.type(), types.src);
  const DataType type = scaling.dst.type();
  abi::require_type(call, type, types.dst);
  scaling.src.pitch = pitch;
  scaling.dst.pitch = round_up(pitch, 8 * kBlockBytes / bit_width_of(type));
  if (area.rows > 1) steps.require_padded(pitch, scaling.src.type());
  steps.require(
      (grouping.sharing == Sharing::tensor) == (scaling.scale.array.layout == Shaping::scalar),
      "a number as the scale of a whole tensor, and a tensor for the other policies");
  if (kFloat4s.contains(type) || kFloat4s.contains(scaling.src.type())) {
    steps.require(grouping.sharing == Sharing::group, "the policy PER_GROUP for 4-bit floats");
    scaling.offset = {};
  }
  scale_matrix(steps, scaling, area, grouping);
}

template <class Policy, class Params>
void scale_by_policy(const LibraryCall& call, const ScalingTypes& types, const Scaling& scaling,
                     Policy policy, bool along_rows, const Params& params, int64_t rows) {
  abi::require_3510(call, "a policy");
  abi::require_range(call, "the policy", static_cast<int>(policy), 0, 3);
  const auto sharing = static_cast<Sharing>(policy);
  abi::require_rule(call, sharing != Sharing::group || params.groupSize % 32 == 0,
                    "a groupSize that is a multiple of 32");
  run_scaling(call, types, scaling, {rows, params.n}, params.n,
              {sharing, params.groupSize, along_rows});
}

// The older calls give their rows by a count of elements.
template <class Params>
int64_t counted_rows(const LibraryCall& call, const Params& params) {
  abi::require_rule(call, params.n > 0 && params.calCount % params.n == 0,
                    "a calCount that is a multiple of n");
  return params.calCount / params.n;
}

template <class D, class S, class Scale, class Offset>
Scaling scaling_of(Ub<D> dst, Ub<S> src, const Scale& scale, const Offset& offset,
                   bool has_offset) {
  return {matrix("dst", dst), matrix("src", src), factors_in("scale", scale),
          factors_in("offset", offset, has_offset)};
}
// A mode that the cast lacks falls back to the default, as documented.
inline Scaling rounding_by(RoundMode mode, Scaling scaling) {
  const bool exists = mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC;
  if (exists) scaling.rounding = static_cast<CastMode>(mode);
  return scaling;
}
inline Scaling offset_first(Scaling scaling) {
  scaling.offset_first = true;
  return scaling;
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_TYPES class D, class S, class Scale, class Offset
ASCSIM_DEFINE_BOTH(Quantize, (const QuantizeConfig& config, ASCSIM_TYPES),
  (Ub<D> dst, Ub<S> src), (const Scale& scale, const Offset& offset, const QuantizeParams& params),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  scale_by_policy(call, kQuantizes,
                  rounding_by(options.roundMode,
                              scaling_of(dst, src, scale, offset, options.hasOffset)),
                  options.policy, options.kDim == 1, params, params.m))
ASCSIM_DEFINE_BOTH(Dequantize, (const DequantizeConfig& config, ASCSIM_TYPES),
  (Ub<D> dst, Ub<S> src, const Scale& scale, const Offset& offset),
  (const DequantizeParams& params),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  scale_by_policy(call, kDequantizes, scaling_of(dst, src, scale, offset, false),
                  options.policy, options.kDim == 1, params, params.m))
ASCSIM_DEFINE_BOTH(AntiQuantize, (const AntiQuantizeConfig& config, ASCSIM_TYPES),
  (Ub<D> dst, Ub<S> src, const Scale& scale, const Offset& offset),
  (const AntiQuantizeParams& params),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  scale_by_policy(call, kAntiQuantizes,
                  offset_first(scaling_of(dst, src, scale, offset, options.hasOffset)),
                  options.policy, options.kDim == 1, params, params.m))
#undef ASCSIM_TYPES

ASCSIM_DEFINE_BOTH(AscendQuant,
  (class D, class S, class Scale, bool isReuseSource = false, const AscendQuantConfig& config,
   const AscendQuantPolicy& policy, class Offset),
  (Ub<D> dst, Ub<S> src), (Ub<Scale> scale, const Offset& offset, const AscendQuantParam& params),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  scale_by_policy(call, kQuantizes,
                  rounding_by(options.roundMode,
                              scaling_of(dst, src, scale, offset, options.hasOffset)),
                  policy, options.kDim == 1, params, counted_rows(call, params)))
ASCSIM_DEFINE_BOTH(AscendDequant,
  (class D, class S, class Scale, const AscendDeQuantConfig& config,
   const AscendDeQuantPolicy& policy),
  (Ub<D> dst, Ub<S> src, Ub<Scale> scale, Ub<Scale> offset), (const AscendDeQuantParam& params),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  scale_by_policy(call, kDequantizes, scaling_of(dst, src, scale, offset, false), policy,
                  options.kDim == 1, params, counted_rows(call, params)))
ASCSIM_DEFINE_BOTH(AscendAntiQuant,
  (class D, class S, class Scale, const AscendAntiQuantConfig& config,
   const AscendAntiQuantPolicy& policy),
  (Ub<D> dst, Ub<S> src, Ub<Scale> scale, Ub<Scale> offset), (const AscendAntiQuantParam& params),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  scale_by_policy(call, kAntiQuantizes,
                  offset_first(scaling_of(dst, src, scale, offset, options.hasOffset)),
                  policy, (options.kDim == 1) != options.isTranspose, params,
                  counted_rows(call, params)))
// clang-format on
