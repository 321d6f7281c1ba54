// What each instruction computes on float, half and bfloat16_t.
#include <algorithm>
#include <initializer_list>
#include <type_traits>

#include "sim/isa/lanes/float_math.h"
#include "sim/isa/lanes/staging.h"
#include "sim/isa/lanes/table.h"

namespace ascsim::lanes {
namespace {

enum class Subnormals : std::uint8_t { kept, by_mode };

template <class Lane>
constexpr int kFloatSources = std::is_invocable_v<Lane, float>          ? 1
                              : std::is_invocable_v<Lane, float, float> ? 2
                                                                        : 3;

template <class Lane, Subnormals kSubnormals>
ASCSIM_LANE void float_loop(void* result, const void* a, const void* b, const void* c,
                            std::size_t count, const LaneMode& mode) {
  const float least = mode.flush_subnormals ? 0x1p-126F : 0.0F;
  each_lane_of<float, kFloatSources<Lane>>(result, a, b, c, count, [=](auto... x) {
    if constexpr (kSubnormals == Subnormals::by_mode) {
      return device_bits(flush_below(Lane{}(flush_below(x, least)...), least));
    } else {
      return device_bits(Lane{}(x...));
    }
  });
}

// A subnormal source changes no exponential, so these spare themselves flushing it.
template <int kSources>
ASCSIM_LANE void exp_loop(void* result, const void* a, const void* b, const void* c,
                          std::size_t count, const LaneMode& mode) {
  constexpr std::size_t kChunk = 256;
  const float least = mode.flush_subnormals ? 0x1p-126F : 0.0F;
  for (std::size_t done = 0; done < count; done += kChunk) {
    const std::size_t lanes = std::min(kChunk, count - done);
    alignas(64) float powers[kChunk];
    std::uint32_t largest = 0;  // as bits, in which NaN is larger than any number
    for (std::size_t i = 0; i < lanes; ++i) {
      powers[i] = load_as<float>(a, done + i);
      if constexpr (kSources == 2) powers[i] -= load_as<float>(b, done + i);
      largest = std::max(largest, bits_of(__builtin_fabsf(powers[i])));
    }
    float* const out = static_cast<float*>(result) + done;
    if (largest <= bits_of(kModerateExponent)) {
      each_lane<float>(out, powers, b, c, lanes, [](float x) { return moderate_exponential(x); });
    } else {
      each_lane<float>(out, powers, b, c, lanes, [least](float x) {
        const float value = exponential(x);
        return device_bits(value < least ? 0.0F : value);
      });
    }
  }
}

ASCSIM_LANE void round_loop(void* result, const void* a, const void* b, const void* c,
                            std::size_t count, const LaneMode& mode) {
  each_lane<float>(result, a, b, c, count, [rounding = mode.rounding](float x) {
    return device_bits(round_to_whole(x, rounding));
  });
}

template <LaneFunction kLoop, int kSources, DataType kResult, DataType kSource, Subnormals kRule>
struct FloatPlan {
  static constexpr Stages at(HostSimd level) {
    return {Compiled<kLoop>::at(level),  kSources, kResult, kSource, level,
            kRule == Subnormals::by_mode};
  }
};

// Adds an opcode's loop to the table, for the types that are asked for.
template <LaneFunction kLoop, int kSources, Subnormals kRule = Subnormals::kept>
struct FloatRows {
  Table& table;
  Opcode opcode;

  template <DataType kResult, DataType kSource = kResult>
  const FloatRows& also() const {
    if constexpr (kResult == DataType::f32 && kSource == DataType::f32) {
      table.add(opcode, kResult, kSource, Compiled<kLoop>::at(table.level()));
    } else {
      using Plan = FloatPlan<kLoop, kSources, kResult, kSource, kRule>;
      table.add(opcode, kResult, kSource, Staged<Plan>::at(table.level()));
    }
    return *this;
  }

  const FloatRows& floats() const {
    also<DataType::f32>();
    also<DataType::f16>();
    return also<DataType::bf16>();
  }
};

template <Subnormals kRule = Subnormals::kept, class Lane>
auto rows(Table& table, Opcode opcode, Lane /*lane*/) {
  return FloatRows<float_loop<Lane, kRule>, kFloatSources<Lane>, kRule>{table, opcode};
}

}  // namespace

void add_float_lanes(Table& table) {
  using enum DataType;
  using enum Opcode;
  constexpr Subnormals kByMode = Subnormals::by_mode;

  rows(table, abs, [](float a) { return __builtin_fabsf(a); }).floats();
  rows(table, neg, [](float a) { return -a; }).floats();
  rows(table, relu, [](float a) { return rectify(a); }).floats();
  rows<kByMode>(table, ln, [](float a) { return static_cast<float>(logarithm(a)); }).floats();
  rows<kByMode>(table, log2, [](float a) {
    return static_cast<float>(logarithm(a) * 1.4426950408889634);
  }).floats();
  rows<kByMode>(table, log10, [](float a) {
    return static_cast<float>(logarithm(a) * 0.4342944819032518);
  }).floats();
  rows<kByMode>(table, sqrt, [](float a) { return __builtin_sqrtf(a); }).floats();
  rows<kByMode>(table, rsqrt, [](float a) { return 1 / __builtin_sqrtf(a); }).floats();
  rows<kByMode>(table, reciprocal, [](float a) { return 1 / a; }).floats();
  FloatRows<exp_loop<1>, 1, kByMode>{table, exp}.floats();
  FloatRows<round_loop, 1>{table, round}.floats();

  rows(table, add, [](float a, float b) { return a + b; }).floats();
  rows(table, sub, [](float a, float b) { return a - b; }).floats();
  rows<kByMode>(table, div, [](float a, float b) { return a / b; }).floats();
  rows(table, max, [](float a, float b) { return maximum(a, b); }).floats();
  rows(table, min, [](float a, float b) { return minimum(a, b); }).floats();
  rows(table, abs_sub, [](float a, float b) { return __builtin_fabsf(a - b); }).floats();
  rows(table, leaky_relu, [](float a, float b) {
    return bits_of(a) >> 31 != 0 ? a * b : a;
  }).floats();
  rows(table, add_relu, [](float a, float b) { return rectify(a + b); })
      .floats()
      .also<f16, f32>()
      .also<i8, f16>()
      .also<i8, i16>();
  rows(table, sub_relu, [](float a, float b) { return rectify(a - b); })
      .floats()
      .also<f16, f32>()
      .also<i8, f16>()
      .also<i8, i16>();
  FloatRows<exp_loop<2>, 2, kByMode>{table, exp_sub}.floats().also<f32, f16>();
  FloatRows<compare_lanes<float>, 2>{table, compare}.also<boolean, f16>().also<boolean, bf16>();
  table.add(compare, boolean, f32, Compiled<compare_lanes<float>>::at(table.level()));
  table.add(compare, boolean, f64, Compiled<compare_lanes<double>>::portable);

  const auto product = [](float a, float b) { return a * b; };
  rows(table, mul, product).floats();
  rows(table, mul_cast, product).also<f16, f32>().also<i8, f16>().also<u8, f16>();

  const auto fused = [](float a, float b, float c) { return __builtin_fmaf(a, b, c); };
  const auto fused_half = [](float a, float b, float c) { return half_multiply_add(a, b, c); };
  for (const Opcode opcode : {mul_add, axpy}) {
    rows(table, opcode, fused).also<f32>().also<bf16>().also<f32, f16>();
    rows(table, opcode, fused_half).also<f16>();
  }
  rows(table, mul_add_relu, [](float a, float b, float c) {
    return rectify(__builtin_fmaf(a, b, c));
  }).also<f32>();
  rows(table, mul_add_relu, [](float a, float b, float c) {
    return rectify(half_multiply_add(a, b, c));
  }).also<f16>();
}

}  // namespace ascsim::lanes
