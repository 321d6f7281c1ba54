// The Reg:: calls on registers that have an old name too. Only spellings.h includes this, twice.

namespace AscendC::Reg {

template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCSIM_REG_CALL void ASCSIM_NAMED(ExpSub, FusedExpSub)(S& dst, V& src0, V& src1, MaskReg& mask,
                                                       ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall = form_of(Call::ExpSub, held<T, S>(), held<U, V>(), 0, mode, layout);
  compute(kCall, dst.reg, src0.reg, src1.reg, mask.reg, site);
}

template <class T = DefaultType, class U = DefaultType, class Scalar,
          RegLayout layout = RegLayout::ZERO, class S, class V>
ASCSIM_REG_CALL void ASCSIM_NAMED(MulsCast, FusedMulsCast)(S& dst, V& src, Scalar scalar,
                                                           MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall = form_of(Call::MulsCast, held<T, S>(), held<U, V>(),
                                        RoundMode::CAST_ROUND, MaskMergeMode::ZEROING, layout);
  compute_with_scalar(kCall, dst.reg, src.reg, scalar_for<V>(scalar), mask.reg, site);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>
ASCSIM_REG_CALL void ASCSIM_NAMED(Compares, CompareScalar)(MaskReg& dst, U& src, S scalar,
                                                           MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall = form_of(Call::Compares, {}, held<T, U>(), mode);
  compute_with_scalar(kCall, dst.reg, src.reg, scalar_for<U>(scalar), mask.reg, site);
}

#define ASCSIM_CARRYING(Name)                                                                      \
  template <class T = DefaultType, class U>                                                        \
  ASCSIM_REG_CALL void ASCSIM_NAMED(Name, Name##CarryOut)(MaskReg & carry, U & dst, U & src0,      \
                                                          U & src1, MaskReg & mask, ASCSIM_SITE) { \
    using namespace ascsim::reg;                                                                   \
    compute_with_carry(kForm<Call::Name##Carry, T, U>, carry.reg, dst.reg, src0.reg, src1.reg,     \
                       nullptr, mask.reg, site);                                                   \
  }                                                                                                \
  template <class T = DefaultType, class U>                                                        \
  ASCSIM_REG_CALL void ASCSIM_NAMED(Name##C, Name##CarryOuts)(MaskReg & carry, U & dst, U & src0,  \
                                                              U & src1, MaskReg & carryIn,         \
                                                              MaskReg & mask, ASCSIM_SITE) {       \
    using namespace ascsim::reg;                                                                   \
    compute_with_carry(kForm<Call::Name##C, T, U>, carry.reg, dst.reg, src0.reg, src1.reg,         \
                       carryIn.reg, mask.reg, site);                                               \
  }
ASCSIM_CARRYING(Add)
ASCSIM_CARRYING(Sub)
#undef ASCSIM_CARRYING

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U>
ASCSIM_REG_CALL void ASCSIM_NAMED(Move, Copy)(U& dst, U& src, const MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  select(kForm<Call::Move, T, U, 0, mode>, dst.reg, src.reg, nullptr, mask.reg, site);
}
template <class T = DefaultType, class U>
ASCSIM_REG_CALL void ASCSIM_NAMED(Move, Copy)(U& dst, U& src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  select(kForm<Call::Move, T, U, 0, MaskMergeMode::MERGING>, dst.reg, src.reg, nullptr, nullptr,
         site);
}

template <class T = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, class U>
ASCSIM_REG_CALL void ASCSIM_NAMED(Squeeze, GatherMask)(U& dst, U& src, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  squeeze(kForm<Call::Squeeze, T, U, mode>, dst.reg, src.reg, mask.reg, site);
}
template <class T = DefaultType, class U>
ASCSIM_REG_CALL void ASCSIM_NAMED(Unsqueeze, PrefixSum)(U& dst, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  unsqueeze(kForm<Call::Unsqueeze, T, U>, dst.reg, mask.reg, site);
}

// ---- On masks.

#define ASCSIM_MASK_CALL(Name, Old, parameters, a, b, mask)              \
  ASCSIM_REG_CALL void ASCSIM_NAMED(Name, Old) parameters {              \
    using namespace ascsim::reg;                                         \
    mask_logic(kPlainForm<Call::Mask##Name>, dst.reg, a, b, mask, site); \
  }
#define ASCSIM_MASK_UNARY(Name, Old)                                                       \
  ASCSIM_MASK_CALL(Name, Old, (MaskReg & dst, MaskReg & src, MaskReg & mask, ASCSIM_SITE), \
                   src.reg, nullptr, mask.reg)
#define ASCSIM_MASK_BINARY(Name, Old)                                                            \
  ASCSIM_MASK_CALL(Name, Old,                                                                    \
                   (MaskReg & dst, MaskReg & src0, MaskReg & src1, MaskReg & mask, ASCSIM_SITE), \
                   src0.reg, src1.reg, mask.reg)
#define ASCSIM_MASK_INTERLEAVE(Name)                                                           \
  template <class T>                                                                           \
  ASCSIM_REG_CALL void ASCSIM_NAMED(Name, Mask##Name)(                                         \
      MaskReg & dst0, MaskReg & dst1, MaskReg & src0, MaskReg & src1, ASCSIM_SITE) {           \
    using namespace ascsim::reg;                                                               \
    interleave(kPlainForm<Call::Mask##Name, T>, dst0.reg, dst1.reg, src0.reg, src1.reg, site); \
  }

ASCSIM_MASK_UNARY(Not, MaskNot)
ASCSIM_MASK_UNARY(Move, MaskMov)
ASCSIM_MASK_CALL(Move, MaskMov, (MaskReg & dst, MaskReg& src, ASCSIM_SITE), src.reg, nullptr,
                 nullptr)
ASCSIM_MASK_BINARY(And, MaskAnd)
ASCSIM_MASK_BINARY(Or, MaskOr)
ASCSIM_MASK_BINARY(Xor, MaskXor)
ASCSIM_MASK_BINARY(Select, MaskSel)
ASCSIM_MASK_INTERLEAVE(Interleave)
ASCSIM_MASK_INTERLEAVE(DeInterleave)

#undef ASCSIM_MASK_CALL
#undef ASCSIM_MASK_UNARY
#undef ASCSIM_MASK_BINARY
#undef ASCSIM_MASK_INTERLEAVE

template <HighLowPart part = HighLowPart::LOWEST>
ASCSIM_REG_CALL void ASCSIM_NAMED(Pack, MaskPack)(MaskReg& dst, MaskReg& src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall = form_of(Call::MaskPack, {}, element_of<uint16_t>(), part);
  pack(kCall, dst.reg, src.reg, site);
}
template <HighLowPart part = HighLowPart::LOWEST>
ASCSIM_REG_CALL void ASCSIM_NAMED(UnPack, MaskUnPack)(MaskReg& dst, MaskReg& src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall = form_of(Call::MaskUnPack, element_of<uint16_t>(), {}, part);
  unpack(kCall, dst.reg, src.reg, site);
}

}  // namespace AscendC::Reg
