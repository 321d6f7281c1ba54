// The Reg:: calls that fill a register, or move lanes between registers.
#pragma once

#include "sim/ascendc/reg/registers.h"

namespace AscendC::Reg {

template <class T = DefaultType, class U, class S>
ASCSIM_REG_CALL void Duplicate(S& dst, U scalar, ASCSIM_SITE) {
  using namespace ascsim::reg;
  duplicate(kForm<Call::Duplicate, T, S>, dst.reg, nullptr, scalar_for<S>(scalar), nullptr, site);
}
template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class S>
ASCSIM_REG_CALL void Duplicate(S& dst, U scalar, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  duplicate(kForm<Call::Duplicate, T, S, 0, mode>, dst.reg, nullptr, scalar_for<S>(scalar),
            mask.reg, site);
}
template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
ASCSIM_REG_CALL void Duplicate(S& dst, S& src, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  duplicate(kForm<Call::DuplicateLane, T, S, pos, mode>, dst.reg, src.reg, 0, mask.reg, site);
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class S>
ASCSIM_REG_CALL void Arange(S& dst, U start, ASCSIM_SITE) {
  using namespace ascsim::reg;
  arange(kForm<Call::Arange, T, S, order>, dst.reg, scalar_for<S>(start), site);
}

template <class T = DefaultType, class U>
ASCSIM_REG_CALL void Select(U& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  select(kForm<Call::Select, T, U>, dst.reg, src0.reg, src1.reg, mask.reg, site);
}

template <class T = DefaultType, class U>
ASCSIM_REG_CALL void Interleave(U& dst0, U& dst1, U& src0, U& src1, ASCSIM_SITE) {
  using namespace ascsim::reg;
  interleave(kForm<Call::Interleave, T, U>, dst0.reg, dst1.reg, src0.reg, src1.reg, site);
}
template <class T = DefaultType, class U>
ASCSIM_REG_CALL void DeInterleave(U& dst0, U& dst1, U& src0, U& src1, ASCSIM_SITE) {
  using namespace ascsim::reg;
  interleave(kForm<Call::DeInterleave, T, U>, dst0.reg, dst1.reg, src0.reg, src1.reg, site);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          class S, class V>
ASCSIM_REG_CALL void Pack(S& dst, V& src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kPack = form_of(Call::Pack, held<T, S>(), held<U, V>(), part);
  pack(kPack, dst.reg, src.reg, site);
}
template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          class S, class V>
ASCSIM_REG_CALL void UnPack(S& dst, V& src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kUnPack = form_of(Call::UnPack, held<T, S>(), held<U, V>(), part);
  unpack(kUnPack, dst.reg, src.reg, site);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
ASCSIM_REG_CALL void Gather(S& dst, S& src, V& index, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kGather =
      indexed(form_of(Call::GatherLanes, held<T, S>(), held<T, S>()), held<U, V>());
  gather_lanes(kGather, dst.reg, src.reg, index.reg, site);
}

}  // namespace AscendC::Reg
