// The Reg:: calls that compute lane by lane, and the reductions.
#pragma once

#include "sim/ascendc/reg/registers.h"

namespace AscendC {

enum class LogAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };

}  // namespace AscendC

namespace ascsim::reg {

template <class Algo>
struct AlgoMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Algo algo = Algo::INTRINSIC;
};
template <class Algo>
struct PrecisionMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  Algo algo = Algo::INTRINSIC;
};

// A call's `auto mode` is a MaskMergeMode, or points to one of the above.
constexpr MaskMergeMode merge_of(MaskMergeMode mode) { return mode; }
template <class Mode>
constexpr MaskMergeMode merge_of(const Mode* mode) {
  return mode->mrgMode;
}

template <class T>
constexpr int algorithm_of(MaskMergeMode /*mode*/) {
  return 0;
}
template <class T, class Algo>
constexpr int algorithm_of(const AlgoMode<Algo>* mode) {
  return keeps_subnormals(mode->algo) ? kKeepsSubnormals : 0;
}
template <class T, class Algo>
constexpr int algorithm_of(const PrecisionMode<Algo>* mode) {
  const Algo algo = mode->algo;
  const bool exact = (algo != Algo::INTRINSIC && algo != Algo::PRECISION_1ULP_FTZ_TRUE &&
                      algo != Algo::PRECISION_1ULP_FTZ_FALSE) ||
                     (mode->precisionMode && std::is_same_v<T, float>);
  return (keeps_subnormals(algo) ? kKeepsSubnormals : 0) | (exact ? kExact : 0);
}

template <Call call, class T, class Tensor, auto mode>
inline constexpr const Form& kAlgorithmForm =
    kForm<call, T, Tensor, algorithm_of<typename Tensor::ActualT>(mode), merge_of(mode)>;

// The reductions of each kind follow one another as ReduceType does.
constexpr Call reduction(Call sum, AscendC::ReduceType type) {
  return static_cast<Call>(static_cast<int>(sum) + static_cast<int>(type));
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

using AscendC::DivAlgo;
using AscendC::ExpAlgo;
using AscendC::LnAlgo;
using AscendC::Log10Algo;
using AscendC::Log2Algo;
using AscendC::LogAlgo;
using AscendC::SqrtAlgo;
using ExpSpecificMode = ascsim::reg::AlgoMode<ExpAlgo>;
using LnSpecificMode = ascsim::reg::AlgoMode<LnAlgo>;
using LogSpecificMode = ascsim::reg::AlgoMode<LogAlgo>;
using Log2SpecificMode = ascsim::reg::AlgoMode<Log2Algo>;
using Log10SpecificMode = ascsim::reg::AlgoMode<Log10Algo>;
using SqrtSpecificMode = ascsim::reg::PrecisionMode<SqrtAlgo>;
using DivSpecificMode = ascsim::reg::PrecisionMode<DivAlgo>;

#define ASCSIM_UNARY(Name, Mode)                                                                \
  template <class T = DefaultType, Mode mode = MaskMergeMode::ZEROING, class U>                 \
  ASCSIM_REG_CALL void Name(U& dst, U& src, MaskReg& mask, ASCSIM_SITE) {                       \
    using namespace ascsim::reg;                                                                \
    compute(kAlgorithmForm<Call::Name, T, U, mode>, dst.reg, src.reg, nullptr, mask.reg, site); \
  }
#define ASCSIM_BINARY(Name, Id, Mode)                                                           \
  template <class T = DefaultType, Mode mode = MaskMergeMode::ZEROING, class U>                 \
  ASCSIM_REG_CALL void Name(U& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_SITE) {             \
    using namespace ascsim::reg;                                                                \
    compute(kAlgorithmForm<Call::Id, T, U, mode>, dst.reg, src0.reg, src1.reg, mask.reg, site); \
  }
#define ASCSIM_WITH_SCALAR(Name, bits)                                                             \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S>  \
  ASCSIM_REG_CALL void Name(S& dst, S& src, U scalar, MaskReg& mask, ASCSIM_SITE) {                \
    using namespace ascsim::reg;                                                                   \
    compute_with_scalar(kForm<Call::Name, T, S, 0, mode>, dst.reg, src.reg, bits, mask.reg, site); \
  }
#define ASCSIM_SHIFT(Name)                                                                \
  template <class T = DefaultType, class U = DefaultType,                                 \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>                \
  ASCSIM_REG_CALL void Name(S& dst, S& src, V& by, MaskReg& mask, ASCSIM_SITE) {          \
    using namespace ascsim::reg;                                                          \
    static_assert(held<U, V>().size == held<T, S>().size && V::REG_NUM == S::REG_NUM &&   \
                      std::is_integral_v<typename V::ActualT> &&                          \
                      std::is_signed_v<typename V::ActualT>,                              \
                  "a shift's distances are signed integers, as wide as what they shift"); \
    compute(kForm<Call::Name, T, S, 0, mode>, dst.reg, src.reg, by.reg, mask.reg, site);  \
  }
#define ASCSIM_REDUCE(Name, Id)                                                                   \
  template <class T = DefaultType, class U = DefaultType,                                         \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>                        \
  ASCSIM_REG_CALL void Name(S& dst, const V& src, const MaskReg& mask, ASCSIM_SITE) {             \
    Reduce<ReduceType::Id, T, U, mode>(dst, src, mask, site);                                     \
  }                                                                                               \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V> \
  ASCSIM_REG_CALL void Name##WithDataBlock(S& dst, const V& src, const MaskReg& mask,             \
                                           ASCSIM_SITE) {                                         \
    ReduceDataBlock<ReduceType::Id, T, mode>(dst, src, mask, site);                               \
  }

ASCSIM_UNARY(Abs, MaskMergeMode)
ASCSIM_UNARY(Neg, MaskMergeMode)
ASCSIM_UNARY(Relu, MaskMergeMode)
ASCSIM_UNARY(Not, MaskMergeMode)
ASCSIM_UNARY(Exp, auto)
ASCSIM_UNARY(Ln, auto)
ASCSIM_UNARY(Log, auto)
ASCSIM_UNARY(Log2, auto)
ASCSIM_UNARY(Log10, auto)
ASCSIM_UNARY(Sqrt, auto)

ASCSIM_BINARY(Add, Add, MaskMergeMode)
ASCSIM_BINARY(Sub, Sub, MaskMergeMode)
ASCSIM_BINARY(Mul, Mul, MaskMergeMode)
ASCSIM_BINARY(Div, Div, auto)
ASCSIM_BINARY(Max, Max, MaskMergeMode)
ASCSIM_BINARY(Min, Min, MaskMergeMode)
ASCSIM_BINARY(Prelu, Prelu, MaskMergeMode)
ASCSIM_BINARY(And, And, MaskMergeMode)
ASCSIM_BINARY(Or, Or, MaskMergeMode)
ASCSIM_BINARY(Xor, Xor, MaskMergeMode)
ASCSIM_BINARY(AbsSub, AbsSub, MaskMergeMode)
ASCSIM_BINARY(FusedAbsSub, AbsSub, MaskMergeMode)
ASCSIM_BINARY(MulAddDst, MulAddDst, MaskMergeMode)
ASCSIM_BINARY(MulDstAdd, MulDstAdd, MaskMergeMode)
ASCSIM_BINARY(FusedMulDstAdd, MulDstAdd, MaskMergeMode)

ASCSIM_WITH_SCALAR(Adds, scalar_for<S>(scalar))
ASCSIM_WITH_SCALAR(Muls, scalar_for<S>(scalar))
ASCSIM_WITH_SCALAR(Maxs, scalar_for<S>(scalar))
ASCSIM_WITH_SCALAR(Mins, scalar_for<S>(scalar))
ASCSIM_WITH_SCALAR(LeakyRelu, scalar_for<S>(scalar))
ASCSIM_WITH_SCALAR(Axpy, scalar_for<S>(scalar))
ASCSIM_WITH_SCALAR(ShiftLefts, static_cast<int64_t>(scalar))
ASCSIM_WITH_SCALAR(ShiftRights, static_cast<int64_t>(scalar))

ASCSIM_SHIFT(ShiftLeft)
ASCSIM_SHIFT(ShiftRight)

// The magnitude of a complex number.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S, class V>
ASCSIM_REG_CALL void Abs(S& dst, V& src, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kAbs = form_of(Call::Abs, held<T, S>(), held<U, V>(), 0, mode);
  compute(kAbs, dst.reg, src.reg, nullptr, mask.reg, site);
}

template <class T = DefaultType, class U>
ASCSIM_REG_CALL void Mull(U& low, U& high, U& src0, U& src1, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  multiply_wide(kForm<Call::Mull, T, U>, low.reg, high.reg, src0.reg, src1.reg, mask.reg, site);
}

template <class T = DefaultType, class U = DefaultType,
          const CastTrait& trait = ascsim::reg::kDefaultCast, class S, class V>
ASCSIM_REG_CALL void Cast(S& dst, V& src, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCast = form_of(Call::Cast, held<T, S>(), held<U, V>(), trait.roundMode,
                                        trait.mrgMode, trait.layoutMode, trait.satMode);
  compute(kCast, dst.reg, src.reg, nullptr, mask.reg, site);
}

template <class T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
ASCSIM_REG_CALL void Truncate(S& dst, S& src, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  compute(kForm<Call::Truncate, T, S, roundMode, mode>, dst.reg, src.reg, nullptr, mask.reg, site);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
ASCSIM_REG_CALL void Compare(MaskReg& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCompare = form_of(Call::Compare, {}, held<T, U>(), mode);
  compute(kCompare, dst.reg, src0.reg, src1.reg, mask.reg, site);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCSIM_REG_CALL void Reduce(S& dst, const V& src, const MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kReduce =
      form_of(reduction(Call::ReduceSum, type), held<T, S>(), held<U, V>(), 0, mode);
  reduce(kReduce, dst.reg, src.reg, mask.reg, site);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCSIM_REG_CALL void ReduceDataBlock(S& dst, const V& src, const MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kReduce =
      form_of(reduction(Call::BlockSum, type), held<T, S>(), held<DefaultType, V>(), 0, mode);
  reduce(kReduce, dst.reg, src.reg, mask.reg, site);
}

ASCSIM_REDUCE(ReduceSum, SUM)
ASCSIM_REDUCE(ReduceMax, MAX)
ASCSIM_REDUCE(ReduceMin, MIN)

template <PairReduce type = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
ASCSIM_REG_CALL void PairReduceElem(U& dst, const U& src, const MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  reduce(kForm<Call::PairReduceElem, T, U, 0, mode>, dst.reg, src.reg, mask.reg, site);
}
template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
ASCSIM_REG_CALL void PairReduceSum(U& dst, const U& src, const MaskReg& mask, ASCSIM_SITE) {
  PairReduceElem<PairReduce::SUM, T, mode>(dst, src, mask, site);
}

template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type,
          class S, class V>
ASCSIM_REG_CALL void Histograms(V& dst, S& src, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCount = form_of(Call::Histograms, held<U, V>(), held<T, S>(),
                                         2 * static_cast<int>(type) + static_cast<int>(mode));
  count_values(kCount, dst.reg, src.reg, mask.reg, site);
}

#undef ASCSIM_UNARY
#undef ASCSIM_BINARY
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_SHIFT
#undef ASCSIM_REDUCE

}  // namespace AscendC::Reg
