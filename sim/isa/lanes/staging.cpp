#include "sim/isa/lanes/staging.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <algorithm>
#include <limits>

#include "sim/isa/lanes/float_math.h"

namespace ascsim::lanes {
namespace {

ASCSIM_LANE float saturate(float x, float largest) {
  const float capped = x > largest ? largest : x;
  const float bounded = capped < -largest ? -largest : capped;
  return x != x ? 0.0F : bounded;
}

template <class T>
ASCSIM_LANE float integer_to_float(T value) {
  return static_cast<float>(value);
}

template <class T, float (*kWiden)(T)>
ASCSIM_LANE void widen(void* result, const void* a, const void* b, const void* c, std::size_t count,
                       const LaneMode& /*mode*/) {
  each_lane<T>(result, a, b, c, count, [](T x) { return kWiden(x); });
}

template <std::uint16_t (*kNarrow)(float), const float& kLargest>
ASCSIM_LANE void narrow_to_float16(void* result, const void* a, const void* b, const void* c,
                                   std::size_t count, const LaneMode& mode) {
  if (mode.saturate_float16 && !(mode.spares_bfloat16 && kLargest == kLargestBfloat16)) {
    each_lane<float>(result, a, b, c, count,
                     [](float x) { return kNarrow(saturate(x, kLargest)); });
  } else {
    each_lane<float>(result, a, b, c, count,
                     [](float x) { return kNarrow(float_from_bits(device_bits(x))); });
  }
}

template <class T>
ASCSIM_LANE void narrow_to_integer(void* result, const void* a, const void* b, const void* c,
                                   std::size_t count, const LaneMode& mode) {
  using Limits = std::numeric_limits<T>;
  each_lane<float>(result, a, b, c, count, [rounding = mode.rounding](float x) {
    constexpr float kBeyond = static_cast<float>(std::int64_t{Limits::max()} + 1);
    const float whole = round_to_whole(x == x ? x : 0.0F, rounding);
    const float bounded = whole < Limits::min() ? Limits::min() : whole;
    const auto inside = static_cast<std::int32_t>(bounded < kBeyond ? bounded : 0.0F);
    return static_cast<T>(bounded < kBeyond ? inside : Limits::max());
  });
}

constexpr auto widen_halves = widen<std::uint16_t, half_to_float>;
constexpr auto narrow_to_halves = narrow_to_float16<float_to_half, kLargestHalf>;

#if defined(__x86_64__)
// Compilers do not find the half conversion instructions by themselves.
[[ASCSIM_AVX2]] void widen_halves_f16c(void* result, const void* a, const void* b, const void* c,
                                       std::size_t count, const LaneMode& mode) {
  auto* floats = static_cast<float*>(result);
  const auto* halves = static_cast<const __m128i*>(a);
  for (; count >= 8; count -= 8, floats += 8) {
    _mm256_storeu_ps(floats, _mm256_cvtph_ps(_mm_loadu_si128(halves++)));
  }
  if (count > 0) Compiled<widen_halves>::portable(floats, halves, b, c, count, mode);
}

[[ASCSIM_AVX2]] void narrow_to_halves_f16c(void* result, const void* a, const void* b,
                                           const void* c, std::size_t count, const LaneMode& mode) {
  auto* halves = static_cast<__m128i*>(result);
  const auto* floats = static_cast<const float*>(a);
  const float largest = mode.saturate_float16 ? kLargestHalf : kInfinity;
  const __m256 for_nan =
      _mm256_set1_ps(mode.saturate_float16 ? 0 : float_from_bits(kDeviceNanBits));
  for (; count >= 8; count -= 8, floats += 8) {
    const __m256 x = _mm256_loadu_ps(floats);
    const __m256 bounded =
        _mm256_max_ps(_mm256_min_ps(x, _mm256_set1_ps(largest)), _mm256_set1_ps(-largest));
    const __m256 chosen = _mm256_blendv_ps(bounded, for_nan, _mm256_cmp_ps(x, x, _CMP_UNORD_Q));
    _mm_storeu_si128(halves++, _mm256_cvtps_ph(chosen, _MM_FROUND_TO_NEAREST_INT));
  }
  if (count > 0) Compiled<narrow_to_halves>::portable(halves, floats, b, c, count, mode);
}
#endif

ASCSIM_LANE void flush_halves(void* result, const void* a, const void* b, const void* c,
                              std::size_t count, const LaneMode& /*mode*/) {
  each_lane<std::uint16_t>(result, a, b, c, count, [](std::uint16_t x) {
    return static_cast<std::uint16_t>((x & 0x7C00) == 0 ? x & 0x8000 : x);
  });
}

template <class T>
using Widened = Compiled<widen<T, integer_to_float<T>>>;

}  // namespace

LaneFunction widener(DataType type, HostSimd level) {
  switch (type) {
    case DataType::f16:
#if defined(__x86_64__)
      if (level != HostSimd::portable) return widen_halves_f16c;
#endif
      return Compiled<widen_halves>::portable;
    case DataType::bf16:
      return Compiled<widen<std::uint16_t, bfloat16_to_float>>::at(level);
    case DataType::i8:
      return Widened<std::int8_t>::at(level);
    case DataType::u8:
      return Widened<std::uint8_t>::at(level);
    case DataType::i16:
      return Widened<std::int16_t>::at(level);
    case DataType::i32:
      return Widened<std::int32_t>::at(level);
    default:
      return nullptr;
  }
}

LaneFunction narrower(DataType type, HostSimd level) {
  switch (type) {
    case DataType::f16:
#if defined(__x86_64__)
      if (level != HostSimd::portable) return narrow_to_halves_f16c;
#endif
      return Compiled<narrow_to_halves>::portable;
    case DataType::bf16:
      return Compiled<narrow_to_float16<float_to_bfloat16, kLargestBfloat16>>::at(level);
    case DataType::i8:
      return Compiled<narrow_to_integer<std::int8_t>>::at(level);
    case DataType::u8:
      return Compiled<narrow_to_integer<std::uint8_t>>::at(level);
    case DataType::i16:
      return Compiled<narrow_to_integer<std::int16_t>>::at(level);
    case DataType::i32:
      return Compiled<narrow_to_integer<std::int32_t>>::at(level);
    default:
      return nullptr;
  }
}

void run_stages(const Stages& stages, void* result, const void* a, const void* b, const void* c,
                std::size_t count, const LaneMode& mode) {
  constexpr std::size_t kChunk = 512;  // lanes: all buffers stay in the first-level cache
  alignas(64) float floats[3][kChunk];
  const void* const sources[] = {a, b, c};
  const DataType types[] = {stages.source, stages.source, stages.result};
  const LaneFunction narrow = narrower(stages.result, stages.level);
  const bool flushes = stages.flushes && mode.flush_subnormals && stages.result == DataType::f16;
  const LaneFunction flush = Compiled<flush_halves>::at(stages.level);

  for (std::size_t done = 0; done < count; done += kChunk) {
    const std::size_t lanes = std::min(kChunk, count - done);
    void* const out = static_cast<std::byte*>(result) + done * size_of(stages.result);
    const void* in[3] = {};
    for (int i = 0; i < stages.sources; ++i) {
      in[i] = static_cast<const std::byte*>(sources[i]) + done * size_of(types[i]);
      if (flushes) {
        flush(floats[2], in[i], nullptr, nullptr, lanes, mode);  // none has a third source
        in[i] = floats[2];
      }
      if (const LaneFunction widen = widener(types[i], stages.level)) {
        widen(floats[i], in[i], nullptr, nullptr, lanes, mode);
        in[i] = floats[i];
      }
    }
    if (stages.in_float != nullptr) {
      stages.in_float(narrow != nullptr ? floats[0] : out, in[0], in[1], in[2], lanes, mode);
      in[0] = floats[0];
    }
    if (narrow != nullptr) narrow(out, in[0], nullptr, nullptr, lanes, mode);
    if (flushes) flush(out, out, nullptr, nullptr, lanes, mode);
  }
}

}  // namespace ascsim::lanes
