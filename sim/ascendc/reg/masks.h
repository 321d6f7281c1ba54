// The Reg:: calls that make a mask.
#pragma once

#include "sim/ascendc/reg/registers.h"

namespace AscendC::Reg {

template <class T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
ASCSIM_REG_CALL MaskReg CreateMask(ASCSIM_SITE) {
  using namespace ascsim::reg;
  MaskReg mask;
  create_mask(kForm<Call::CreateMask, T, RegTensor<T, regTrait>, mode>, mask.reg, site);
  return mask;
}

template <class T, const RegTrait& regTrait = RegTraitNumOne>
ASCSIM_REG_CALL MaskReg UpdateMask(uint32_t& count, ASCSIM_SITE) {
  using namespace ascsim::reg;
  MaskReg mask;
  count = update_mask(kForm<Call::UpdateMask, T, RegTensor<T, regTrait>>, mask.reg, count, site);
  return mask;
}

template <class T>
ASCSIM_REG_CALL MaskReg MoveMask(ASCSIM_SITE) {
  using namespace ascsim::reg;
  MaskReg mask;
  widen_to_mask(kPlainForm<Call::MoveMask, T>, mask.reg, nullptr, site);
  return mask;
}

template <class T = DefaultType, int16_t offset, class U>
ASCSIM_REG_CALL void MaskGenWithRegTensor(MaskReg& dst, U& src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  widen_to_mask(kForm<Call::MaskGenWithRegTensor, T, U, offset>, dst.reg, src.reg, site);
}

}  // namespace AscendC::Reg
