// The formulas of the calls that work lane by lane, for both the kernel and the host's sizes.
#pragma once

#include "sim/ascendc/library/formulas/exact.h"
#include "sim/ascendc/library/formulas/exponential.h"
#include "sim/ascendc/library/formulas/special.h"

namespace AscendC {

enum class SinAlgo { POLYNOMIAL_APPROXIMATION = 0, RADIAN_REDUCTION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION = 0, RADIAN_REDUCTION };
struct SinConfig {
  SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};

}  // namespace AscendC

namespace ascsim::library {

struct LaneArguments {
  Array dst;
  Array a;
  Array b{};
  Array c{};
  double parameter = 0;
};
using LaneFormula = void (*)(Formula&, const LaneArguments&);

// ---- A function of one or two values, computed in float or in the arguments' own type.

template <Term (*function)(const Term&)>
void in_float(Formula& f, const LaneArguments& lanes) {
  f.store(lanes.dst, function(f.floats(lanes.a)));
}
template <Term (*function)(const Term&, const Term&)>
void pair_in_float(Formula& f, const LaneArguments& lanes) {
  const Term a = f.tensor(f.floats(lanes.a));
  f.store(lanes.dst, function(a, f.tensor(f.floats(lanes.b))));
}
template <Term (*function)(const Term&)>
void as_given(Formula& f, const LaneArguments& lanes) {
  f.store(lanes.dst, function(f.read(lanes.a)));
}
template <Term (*function)(const Term&, const Term&)>
void pair_as_given(Formula& f, const LaneArguments& lanes) {
  const Term a = f.read(lanes.a);
  f.store(lanes.dst, function(a, f.read(lanes.b)));
}
template <Term (*condition)(const Term&)>
void test_floats(Formula& f, const LaneArguments& lanes) {
  f.store(lanes.dst, truth_in(lanes.dst.type(), condition(f.floats(lanes.a))));
}

// ---- The others.

inline void sign_lanes(Formula& f, const LaneArguments& lanes) {
  f.store(lanes.dst, sign(is_float(lanes.a.type()) ? f.floats(lanes.a) : f.read(lanes.a)));
}
inline void taylor_lanes(Formula& f, const LaneArguments& lanes) {
  f.store(lanes.dst, taylor_exponential(f.floats(lanes.a), static_cast<int>(lanes.parameter)));
}
// The parameter is the number of rounds; 0 is for the usual number.
inline void remainder_lanes(Formula& f, const LaneArguments& lanes) {
  const int usual = lanes.a.type() == kHalf ? 2 : 1;
  const Term a = f.floats(lanes.a);
  const int rounds = lanes.parameter == 0 ? usual : static_cast<int>(lanes.parameter);
  f.store(lanes.dst, remainder(a, f.floats(lanes.b), rounds));
}
ASCSIM_PLANNING void integer_power_lanes(Formula& f, const LaneArguments& lanes) {
  const int bits = lanes.b.layout == Shaping::scalar ? 64 - __builtin_clzll(lanes.b.bits | 1)
                                                     : bit_width_of(lanes.b.type());
  const Term base = f.tensor(f.read(lanes.a));
  f.store(lanes.dst, integer_power(base, f.tensor(f.read(lanes.b)), bits));
}
// `c` is the second result.
inline void sine_cosine_lanes(Formula& f, const LaneArguments& lanes) {
  const Term angle = reduced_angle(f.floats(lanes.a));
  f.store(lanes.dst, sine(angle));
  f.store(lanes.c, cosine(angle));
}
inline void swish_gate_lanes(Formula& f, const LaneArguments& lanes) {
  const Term gate = swish(f.floats(lanes.b), lanes.parameter);
  f.store(lanes.dst, gate * f.floats(lanes.a));
}
inline void axpy_lanes(Formula& f, const LaneArguments& lanes) {
  const Term product = f.floats(lanes.a) * lanes.parameter;
  f.store(lanes.dst, product + f.floats(lanes.dst));
}
inline void multiply_add_lanes(Formula& f, const LaneArguments& lanes) {
  f.store(lanes.dst, multiply_add(f.read(lanes.a), f.read(lanes.b), f.read(lanes.c)));
}
inline void clamp_lanes(Formula& f, const LaneArguments& lanes) {
  const Term raised = maximum(f.read(lanes.a), f.read(lanes.b));
  f.store(lanes.dst, minimum(raised, f.read(lanes.c)));
}
inline void where_lanes(Formula& f, const LaneArguments& lanes) {
  f.store(lanes.dst, where(f.read(lanes.c), f.read(lanes.a), f.read(lanes.b)));
}

}  // namespace ascsim::library
