// What the translated vector functions of the 950 need beside the Reg:: calls.
#pragma once

#include "sim/ascendc/reg/arithmetic.h"
#include "sim/ascendc/reg/function.h"
#include "sim/ascendc/reg/masks.h"
#include "sim/ascendc/reg/rearrange.h"
#include "sim/ascendc/reg/spellings.h"
#include "sim/ascendc/triton/ub_accesses.h"

namespace ascsim::triton {

using RegisterPair = Reg::RegTensor<int64_t, Reg::RegTraitNumTwo>;

template <Reg::RegLayout layout, Reg::SatMode saturation, AscendC::RoundMode rounding>
inline constexpr Reg::CastTrait kCastTrait{layout, saturation, Reg::MaskMergeMode::ZEROING,
                                           rounding};

// The compiler's integers have no sign, and a register that it reads as another type stays put.
template <class T, class Own, const Reg::RegTrait& trait>
ASCSIM_REG_CALL Reg::RegTensor<T, trait>& lanes_as(Reg::RegTensor<Own, trait>& lanes) {
  return reinterpret_cast<Reg::RegTensor<T, trait>&>(lanes);
}

constexpr uint32_t lanes_within(int64_t count, int64_t most) {
  return static_cast<uint32_t>(count < 0 ? 0 : count > most ? most : count);
}

// ---- Masks. In UB, a mask has one bit for each lane of type `Lane`.

ASCSIM_REG_CALL void fill_mask(Reg::MaskReg& mask, bool value, ASCSIM_SITE) {
  mask = value ? Reg::CreateMask<uint8_t, Reg::MaskPattern::ALL>(site)
               : Reg::CreateMask<uint8_t, Reg::MaskPattern::ALLF>(site);
}

template <class Lane>
ASCSIM_REG_CALL void load_mask(Reg::MaskReg& mask, uint8_t* bits, ASCSIM_SITE) {
  Reg::LoadAlign(mask, bits, site);
  if constexpr (sizeof(Lane) > 1) Reg::UnPack(mask, mask, site);
  if constexpr (sizeof(Lane) > 2) Reg::UnPack(mask, mask, site);
}

template <class Lane>
ASCSIM_REG_CALL void load_unaligned_mask(Reg::MaskReg& mask, uint8_t* bits, ASCSIM_SITE) {
  if constexpr (sizeof(Lane) == 1) {
    load_mask<Lane>(mask, bits, site);
  } else {
    Reg::RegTensor<Lane> loaded;
    Reg::Load(lanes_as<uint8_t>(loaded), bits, site);
    Reg::MaskGenWithRegTensor<Lane, 0>(mask, loaded, site);
  }
}

template <class Lane>
ASCSIM_REG_CALL void store_mask(uint8_t* bits, Reg::MaskReg& mask, ASCSIM_SITE) {
  if constexpr (sizeof(Lane) == 1) {
    Reg::StoreAlign(bits, mask, site);
  } else {
    auto* next = reinterpret_cast<Lane*>(bits);
    Reg::UnalignReg pending;
    Reg::StoreUnAlign(next, mask, pending, site);
    Reg::StoreUnAlignPost(next, pending, 0, site);
  }
}

// ---- What has no single call.

// One 64-bit element goes to every lane. A pair keeps the low words apart from the high ones.
ASCSIM_REG_CALL void load_one(RegisterPair& pair, int64_t* element, ASCSIM_SITE) {
  for (int half = 0; half < 2; ++half) {
    Reg::RegTensor<int32_t> words;
    Reg::LoadAlign<int32_t, Reg::LoadDist::DIST_BRC_B32>(
        words, reinterpret_cast<int32_t*>(element) + half, site);
    pair.reg[half] = words.reg[0];
  }
}

template <class Lanes>
ASCSIM_REG_CALL void remainder(Lanes& dst, Lanes& a, Lanes& b, Reg::MaskReg& mask, ASCSIM_SITE) {
  Lanes multiple;
  Reg::Div(multiple, a, b, mask, site);
  Reg::Mul(multiple, multiple, b, mask, site);
  Reg::Sub(dst, a, multiple, mask, site);
}

inline constexpr Reg::DivSpecificMode kExactDivision{Reg::MaskMergeMode::ZEROING, true};

template <class Lanes>
ASCSIM_REG_CALL void divide_exactly(Lanes& dst, Lanes& a, Lanes& b, Reg::MaskReg& mask,
                                    ASCSIM_SITE) {
  Reg::Div<Reg::DefaultType, &kExactDivision>(dst, a, b, mask, site);
}

}  // namespace ascsim::triton
