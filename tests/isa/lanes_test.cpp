#include "sim/isa/lanes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "sim/isa/reduce.h"
#include "tests/isa/lane_samples.h"
#include "tests/isa/real.h"

namespace ascsim {
namespace {

using namespace lane_samples;
using namespace reference;

Bits every_or_samples(DataType type) {
  if (bit_width_of(type) > 16) return samples(type, 20000, 1);
  Bits bits(1U << bit_width_of(type));
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = i;
  return bits;
}

template <class Visit>
void for_each_pair(Opcode opcode, Visit visit) {
  for (int r = 0; r < kDataTypeCount; ++r) {
    for (int s = 0; s < kDataTypeCount; ++s) {
      const auto result = static_cast<DataType>(r);
      const auto source = static_cast<DataType>(s);
      if (const LaneFunction lanes = find_lanes(opcode, result, source)) {
        SCOPED_TRACE(std::string(name_of(opcode)) + " " + name_of(source) + " to " +
                     name_of(result));
        visit(lanes, result, source);
      }
    }
  }
}

TEST(Lanes, CastsEverySmallValueAndSampledWideOnesInEveryMode) {
  int pairs = 0;
  for_each_pair(Opcode::cast, [&](LaneFunction lanes, DataType to, DataType from) {
    ++pairs;
    const Bits in = every_or_samples(from);
    const bool exact = format(from).precision == 0 && format(to).precision == 0;
    for (const Rounding rounding : kRoundings) {
      if (rounding == Rounding::odd && !(from == f32 && to == f16)) continue;
      if (rounding != Rounding::nearest_even && exact) continue;
      for (const bool saturate : {false, true}) {
        const Bits out = run(lanes, to, from, {in}, {rounding, {}, saturate, saturate});
        for (std::size_t i = 0; i < in.size(); ++i) {
          const Real x = value_of(in[i], from);
          const Real expected =
              from == to ? whole(x, rounding)
                         : rounded(x, to, rounding, saturate && !(from == f16 && to == bf16));
          if (same(value_of(out[i], to), expected)) continue;
          FAIL() << x << " gave " << value_of(out[i], to) << ", not " << expected << " in mode "
                 << static_cast<int>(rounding) << ", saturating " << saturate;
        }
      }
    }
  });
  EXPECT_EQ(pairs, 58);
}

TEST(Lanes, NarrowsAtEveryTieOfThe16BitFloats) {
  for (const DataType type : {f16, bf16}) {
    Bits in;
    for (std::uint64_t bits = 0; std::isfinite(value_of(bits, type)); ++bits) {
      const Real below = value_of(bits, type);
      const auto tie =
          std::bit_cast<std::uint32_t>(static_cast<float>(below + ulp(below, type) / 2));
      in.insert(in.end(), {tie - 1, tie, tie + 1, tie | 1U << 31});
    }
    for (const Rounding rounding : kRoundings) {
      const Bits out = run(find_lanes(Opcode::cast, type, f32), type, f32, {in}, {rounding});
      for (std::size_t i = 0; i < in.size(); ++i) {
        ASSERT_TRUE(same(value_of(out[i], type), rounded(value_of(in[i], f32), type, rounding)))
            << name_of(type) << " " << in[i];
      }
    }
  }
}

Real rectified(Real x) { return x <= 0 ? 0 : x; }
Real greater(Real a, Real b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}

struct Formula {
  Opcode opcode;
  Real (*of)(Real a, Real b, Real c);
  bool saturates_integers = false;
};

const Formula kFormulas[] = {
    {Opcode::abs, [](Real a, Real, Real) { return std::abs(a); }},
    {Opcode::neg, [](Real a, Real, Real) { return -a; }},
    {Opcode::relu, [](Real a, Real, Real) { return rectified(a); }},
    {Opcode::sqrt, [](Real a, Real, Real) { return std::sqrt(a); }},
    {Opcode::reciprocal, [](Real a, Real, Real) { return 1 / a; }},
    {Opcode::round, [](Real a, Real, Real) { return std::nearbyint(a); }},
    {Opcode::add, [](Real a, Real b, Real) { return a + b; }, true},
    {Opcode::sub, [](Real a, Real b, Real) { return a - b; }, true},
    {Opcode::mul, [](Real a, Real b, Real) { return a * b; }, true},
    {Opcode::mul_wide, [](Real a, Real b, Real) { return a * b; }},
    {Opcode::max, [](Real a, Real b, Real) { return greater(a, b); }},
    {Opcode::min, [](Real a, Real b, Real) { return -greater(-a, -b); }},
    {Opcode::leaky_relu, [](Real a, Real b, Real) { return std::signbit(a) ? a * b : a; }},
    {Opcode::mul_add, [](Real a, Real b, Real c) { return a * b + c; }, true},
    {Opcode::axpy, [](Real a, Real b, Real c) { return a * b + c; }, true},
    {Opcode::mul_add_relu, [](Real a, Real b, Real c) { return rectified(a * b + c); }},
};

TEST(Lanes, ArithmeticIsCorrectlyRounded) {
  for (const Formula& formula : kFormulas) {
    for_each_pair(formula.opcode, [&](LaneFunction lanes, DataType to, DataType from) {
      const bool fused = formula.opcode >= Opcode::mul_add;
      const bool too_wide = from == u64 || fused || formula.opcode == Opcode::mul;
      if (!is_float(to) &&
          (formula.opcode == Opcode::reciprocal || formula.opcode == Opcode::mul_add_relu))
        return;
      if (size_of(from) == 8 && too_wide) return;  // for a Real to hold the exact result
      const std::vector<Bits> in = {samples(from, 2001, 1), samples(from, 2001, 2),
                                    samples(to, 2001, 3)};
      for (const bool saturate : {false, true}) {
        const Bits out = run(lanes, to, from, in, {{}, {}, saturate, saturate});
        const bool clamps =
            saturate && (is_float(to) || (formula.saturates_integers && size_of(to) < 8));
        for (std::size_t i = 0; i < out.size(); ++i) {
          const Real a = value_of(in[0][i], from), b = value_of(in[1][i], from);
          const Real c = value_of(in[2][i], to);
          Real exact = formula.of(a, b, c);
          if (fused && (to == f32 || to == bf16)) {
            exact = std::fma(float(a), float(b), float(c));
            if (formula.opcode == Opcode::mul_add_relu) exact = rectified(exact);
          }
          ASSERT_TRUE(same(value_of(out[i], to), rounded(exact, to, {}, clamps)))
              << a << ", " << b << ", " << c << " gave " << value_of(out[i], to);
        }
      }
    });
  }
}

TEST(Lanes, DividesAndCompares) {
  for_each_pair(Opcode::div, [](LaneFunction lanes, DataType type, DataType) {
    const std::vector<Bits> in = {samples(type, 999, 1), samples(type, 999, 2)};
    const Bits out = run(lanes, type, type, in);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const Real a = value_of(in[0][i], type), b = value_of(in[1][i], type);
      if (!is_float(type) && b == 0) continue;
      const Real exact = is_float(type) ? a / b : (a - std::fmod(a, b)) / b;
      ASSERT_TRUE(same(value_of(out[i], type), rounded(exact, type))) << a << " / " << b;
    }
  });
  for_each_pair(Opcode::compare, [](LaneFunction lanes, DataType, DataType type) {
    std::vector<Bits> in = {samples(type, 999, 1), samples(type, 999, 2)};
    std::copy_n(in[0].begin(), 200, in[1].begin());
    for (int comparison = 0; comparison < 6; ++comparison) {
      const Bits out = run(lanes, boolean, type, in, {.comparison = Comparison(comparison)});
      for (std::size_t i = 0; i < out.size(); ++i) {
        const Real a = value_of(in[0][i], type), b = value_of(in[1][i], type);
        const bool holds[] = {(a < b), (a > b), a == b, a <= b, a >= b, a != b};
        ASSERT_EQ(out[i], holds[comparison]) << a << ", " << b;
      }
    }
  });
}

TEST(Lanes, ExpAndLnAreWithinOneUlp) {
  for (const DataType type : {f16, f32}) {
    Bits in = every_or_samples(type);
    for (std::uint64_t bits = 0; type == f32 && bits < 1ULL << 32; bits += 20011)
      in.push_back(bits);
    for (const Opcode opcode : {Opcode::exp, Opcode::ln}) {
      const Bits out = run(find_lanes(opcode, type, type), type, type, {in});
      for (std::size_t i = 0; i < in.size(); ++i) {
        const Real x = value_of(in[i], type), got = value_of(out[i], type);
        const Real exact = opcode == Opcode::exp ? std::exp(x) : std::log(x);
        ASSERT_TRUE(same(got, rounded(exact, type)) || std::abs(got - exact) < ulp(exact, type))
            << name_of(opcode) << " of " << x << " gave " << got;
      }
    }
  }
}

TEST(Lanes, ExpOfALaneDoesNotDependOnItsNeighbours) {
  constexpr int kCount = 200001;
  const LaneFunction exp = find_lanes(Opcode::exp, DataType::f32, DataType::f32);
  Bits alone(kCount);
  Bits beside_nan(2 * alone.size(), 0x7FC00000);
  for (std::size_t i = 0; i < alone.size(); ++i) {
    const float x = 87.0F * (2.0F * static_cast<float>(i) / (kCount - 1) - 1);
    beside_nan[2 * i] = alone[i] = std::bit_cast<std::uint32_t>(x);
  }
  alone = run(exp, DataType::f32, DataType::f32, {alone});
  beside_nan = run(exp, DataType::f32, DataType::f32, {beside_nan});
  for (std::size_t i = 0; i < alone.size(); ++i) ASSERT_EQ(alone[i], beside_nan[2 * i]) << i;
}

TEST(Lanes, GivesKnownBits) {
  const auto one = [](Opcode opcode, DataType to, DataType from, std::uint64_t a,
                      std::uint64_t b = 0, const LaneMode& mode = {}) {
    return run(find_lanes(opcode, to, from), to, from, {{a}, {b}}, mode)[0];
  };
  const LaneMode flush{.flush_subnormals = true};
  EXPECT_EQ(one(Opcode::div, f32, f32, 0x3F800000, 0x8036A794), 0xFF15E301);
  EXPECT_EQ(one(Opcode::div, f32, f32, 0x3F800000, 0x8036A794, flush), 0xFF800000);
  EXPECT_EQ(one(Opcode::div, f32, f32, 0x0014440B, 0x0053E3CF, flush), 0x7FFFFFFF);
  EXPECT_EQ(one(Opcode::exp, f16, f16, 0xCA00), 103);  // e^-12 is 103.08 subnormal steps
  EXPECT_EQ(one(Opcode::exp, f16, f16, 0xCA00, 0, flush), 0);
  EXPECT_EQ(one(Opcode::exp, f32, f32, 0xC2C80000, 0, flush), 0);         // e^-100
  EXPECT_EQ(one(Opcode::exp_sub, f32, f16, 0x4000, 0x3C00), 0x402DF854);  // e^(2 - 1)
  EXPECT_EQ(one(Opcode::rsqrt, f32, f32, 0x40800000), 0x3F000000);
  EXPECT_EQ(one(Opcode::shift_left, i16, i16, 0xAAAA, 1), 0xD554);
  EXPECT_EQ(one(Opcode::shift_left, u16, u16, 0xAAAA, 1), 0x5554);
  EXPECT_EQ(one(Opcode::shift_right, i16, i16, 0xAAAA, 3), 0xF555);
  EXPECT_EQ(one(Opcode::shift_right, i16, i16, 0xAAAA, 17), 0xFFFF);
  EXPECT_EQ(one(Opcode::shift_right, u32, u32, 0x80000000, 32), 0);
  EXPECT_EQ(one(Opcode::abs_sub, i64, i64, 3, 10), 7);
  EXPECT_EQ(one(Opcode::add_relu, i8, i16, 100, 100), 127);
  EXPECT_EQ(one(Opcode::sub_relu, i16, i16, 3, 10), 0);
  EXPECT_EQ(one(Opcode::mul_cast, u8, f16, 0x4000, 0x4200), 6);
  EXPECT_EQ(one(Opcode::bit_xor, u16, u16, 0xFF00, 0x0FF0), 0xF0F0);
}

TEST(Lanes, EveryHostLevelGivesTheSameBits) {
  if (host_simd() == HostSimd::portable) GTEST_SKIP() << "this host has only one level";
  for (int index = 0; index < kOpcodeCount; ++index) {
    const auto opcode = static_cast<Opcode>(index);
    for_each_pair(opcode, [&](LaneFunction, DataType to, DataType from) {
      const std::vector<Bits> in = {samples(from, 1101, 4), samples(from, 1101, 5),
                                    samples(to, 1101, 6)};
      for (int i = 0; i < 6; ++i) {
        const LaneMode mode{kRoundings[i], Comparison(i), i % 2 == 1, i < 4, i % 3 == 1};
        const auto at = [&](HostSimd level) {
          return run(find_lanes(opcode, to, from, level), to, from, in, mode);
        };
        const Bits portable = at(HostSimd::portable);
        ASSERT_EQ(at(HostSimd::avx2), portable);
        ASSERT_EQ(at(host_simd()), portable);
      }
    });
  }
}

TEST(Reduce, SumsAsATreeOfNeighbours) {
  std::vector<float> values(64 * 70);
  std::mt19937 random(7);
  for (float& value : values) value = std::ldexp(float(int(random())), -int(random() % 20));
  std::vector<float> sums(70);
  reduce_groups(Opcode::add, f32, sums.data(), values.data(), 70, 64, {});
  for (; values.size() > 70; values.resize(values.size() / 2)) {
    for (std::size_t i = 0; i < values.size() / 2; ++i)
      values[i] = values[2 * i] + values[2 * i + 1];
  }
  EXPECT_EQ(sums, values);
}

TEST(Reduce, FindsTheFirstExtreme) {
  const float values[] = {-1, 5, -INFINITY, 5, -INFINITY, NAN};
  const std::uint8_t active[] = {1, 0, 0, 1, 1, 0};
  EXPECT_EQ(first_extreme(Opcode::max, f32, values, 5), 1);
  EXPECT_EQ(first_extreme(Opcode::min, f32, values, 5), 2);
  EXPECT_EQ(first_extreme(Opcode::min, f32, values, 6), 5);
  EXPECT_EQ(first_extreme(Opcode::max, f32, values, 6, active), 3);
  EXPECT_EQ(first_extreme(Opcode::max, f32, values, 2, active + 1), 2);
  const std::int16_t integers[] = {3, -7, 9};
  EXPECT_EQ(first_extreme(Opcode::min, i16, integers, 3), 1);
  EXPECT_EQ(first_extreme(Opcode::max, u16, integers, 3), 1);
}

}  // namespace
}  // namespace ascsim
