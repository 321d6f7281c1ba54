// The forms of AscendQuant, AscendDequant and AscendAntiQuant that take counts and not a policy.
#pragma once

#include "sim/ascendc/library/calls/quantization.h"

namespace ascsim::library {

// ---- AscendQuant. Into int8_t it computes in half, as documented.

template <class D, class S, class Scale, class Offset>
void quantize_counted(const LibraryCall& call, Ub<D> dst, Ub<S> src, const Scale& scale,
                      const Offset& offset, const CountOrAll& scales, const CountOrAll& count,
                      const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG) {
  constexpr ScalingTypes kTypes{{kFloats, kAllFloats},
                                {TypeSet(DataType::i8), TypeSet(DataType::i8) | kFloat8s}};
  Scaling scaling = scaling_of(dst, src, scale, offset, true);
  if (std::is_same_v<D, int8_t> && !std::is_same_v<S, bfloat16_t>) scaling.work_type = kHalf;
  const bool constant = config.calcCount != 0 && config.workLocalSize != 0;
  const int64_t elements = constant ? config.calcCount : count_or_all(count, src);
  abi::require_range(call, "calCount", elements, 0, INT32_MAX);
  if constexpr (kIsLocalTensor<Scale>) {
    const int64_t width =
        constant && config.scaleCount != 0 ? config.scaleCount : count_or_all(scales, scale);
    abi::require_rule(call, width > 0 && width % 32 == 0 && elements % width == 0,
                      "a scaleCount that is a multiple of 32 and divides calCount");
    run_scaling(call, kTypes, scaling, {elements / width, width}, width, {Sharing::channel});
  } else {
    run_scaling(call, kTypes, scaling, {1, elements}, elements, {Sharing::tensor});
  }
}

// ---- AscendDequant.

template <DeQuantMode mode, class D, class Scale>
void dequantize_counted(const LibraryCall& call, Ub<D> dst, Ub<int32_t> src, const Scale& scale,
                        DequantParams params) {
  abi::require_range(call, "calCount", params.calCount, 1, params.n);
  if (mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW && params.m == 1 &&
      bytes_of<D>(params.calCount) % kBlockBytes == 0 && params.n % params.calCount == 0) {
    params = {params.n / params.calCount, params.calCount, params.calCount};
  }
  run_scaling(call, {on_both(TypeSet(kInt)), on_both(kAllFloats)},
              scaling_of(dst, src, scale, 0, false), {params.m, params.calCount}, params.n,
              {kIsLocalTensor<Scale> ? Sharing::channel : Sharing::tensor});
}

// ---- AscendAntiQuant. The source is [K, N], or [N, K] if transposed. Groups go along K.

template <bool transposed, class D, class S, class Scale, class Offset>
void antiquantize_counted(const LibraryCall& call, Ub<D> dst, Ub<S> src, const Scale& scale,
                          const Offset& offset, bool has_offset, int64_t k,
                          const AntiQuantShapeInfo& shape) {
  constexpr ScalingTypes kTypes{{TypeSet(DataType::i8, DataType::i4), kQuantized},
                                on_both(TypeSet(kHalf, DataType::bf16))};
  constexpr bool kFloat4 = kFloat4s.contains(type_of<S>());
  Scaling scaling = offset_first(scaling_of(dst, src, scale, offset, has_offset));
  if (std::is_same_v<D, half> && (std::is_same_v<S, int8_t> || std::is_same_v<S, int4b_t>)) {
    scaling.work_type = kHalf;
  }
  const int64_t elements = int64_t{src.GetSize()} * (kFloat4 ? 2 : 1);
  if constexpr (kIsLocalTensor<Scale>) {
    abi::require_range(call, "k", k, 1, elements);
    int64_t groups = transposed ? shape.scaleWidth : shape.scaleHeight;
    if (groups == 0) {
      const ShapeInfo info = scale.GetShapeInfo();
      groups = info.shapeDim == 2 ? info.shape[transposed ? 1 : 0] : 1;
    }
    const Area area = transposed ? Area{elements / k, k} : Area{k, elements / k};
    run_scaling(call, kTypes, scaling, area, area.columns,
                {Sharing::group, kFloat4 ? 32 : k / greater(groups, 1), transposed});
  } else {
    run_scaling(call, kTypes, scaling, {1, elements}, elements, {Sharing::tensor});
  }
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_QUANT(Template, D, config)                                                          \
  ASCSIM_DEFINE_BOTH(AscendQuant, Template, (Ub<D> dst, Ub<T> src),                                \
    (float scale, float offset, CountOrAll count = {}),                                            \
    quantize_counted(call, dst, src, scale, offset, {}, count, ASCSIM_VALUE_OF(config)))           \
  ASCSIM_DEFINE_BOTH(AscendQuant, Template, (Ub<D> dst, Ub<T> src),                                \
    (Ub<T> scale, Exactly<T> offset, CountOrAll scaleCount = {}, CountOrAll count = {}),           \
    quantize_counted(call, dst, src, scale, offset, scaleCount, count, ASCSIM_VALUE_OF(config)))   \
  ASCSIM_DEFINE_BOTH(AscendQuant, Template, (Ub<D> dst, Ub<T> src),                                \
    (Ub<T> scale, Ub<T> offset, CountOrAll scaleCount = {}, CountOrAll offsetCount = {},           \
     CountOrAll count = {}),                                                                       \
    abi::require_rule(call, offsetCount.count == scaleCount.count, "as many offsets as scales");   \
    quantize_counted(call, dst, src, scale, offset, scaleCount, count, ASCSIM_VALUE_OF(config)))
ASCSIM_QUANT((class T, bool isReuseSource = false,
              const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG), int8_t, config)
ASCSIM_QUANT((class D, class T, bool isReuseSource = false), D, ASCEND_QUANT_DEFAULT_CFG)
#undef ASCSIM_QUANT

#define ASCSIM_TEMPLATE (class D, class Scale,                                                     \
                         DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW)
ASCSIM_DEFINE_BOTH(AscendDequant, ASCSIM_TEMPLATE, (Ub<D> dst, Ub<int32_t> src, Ub<Scale> scale),
  (const DequantParams& params), dequantize_counted<mode>(call, dst, src, scale, params))
ASCSIM_DEFINE_BOTH(AscendDequant, ASCSIM_TEMPLATE, (Ub<D> dst, Ub<int32_t> src, Scale scale),
  (const DequantParams& params), dequantize_counted<mode>(call, dst, src, scale, params))
ASCSIM_DEFINE_BOTH(AscendDequant, ASCSIM_TEMPLATE, (Ub<D> dst, Ub<int32_t> src, Ub<Scale> scale),
  (CountOrAll count = {}),
  const auto elements = static_cast<uint32_t>(count_or_all(count, src));
  dequantize_counted<mode>(call, dst, src, scale,
                           {1, elements, static_cast<uint32_t>(lesser(scale.GetSize(), elements))}))
#undef ASCSIM_TEMPLATE

#define ASCSIM_ANTIQUANT(offset, has_offset, ...)                                                  \
  ASCSIM_DEFINE_BOTH(AscendAntiQuant, (class S, class D, bool isTranspose),                        \
    (Ub<D> dst, Ub<S> src, __VA_ARGS__), (int64_t k, const AntiQuantShapeInfo& shape = {}),        \
    antiquantize_counted<isTranspose>(call, dst, src, scale, offset, has_offset, k, shape))
ASCSIM_ANTIQUANT(offset, true, Ub<D> offset, Ub<D> scale)
ASCSIM_ANTIQUANT(offset, true, Exactly<D> offset, Exactly<D> scale)
ASCSIM_ANTIQUANT(0, false, Ub<D> scale)
ASCSIM_ANTIQUANT(0, false, Exactly<D> scale)
ASCSIM_ANTIQUANT(0, false, Ub<fp8_e8m0_t> scale)
#undef ASCSIM_ANTIQUANT
// clang-format on
