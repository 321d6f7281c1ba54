// The maximum or the minimum of a row, and its first index, by a vector function of the 950.
#pragma once

#include "sim/ascendc/triton/engine/tile.h"
#include "sim/ascendc/triton/registers.h"

namespace ascsim::triton {

template <class T>
ASCSIM_REG_CALL void load_as_floats(Reg::RegTensor<float>& floats, T* first, Reg::MaskReg& mask,
                                    Site site) {
  if constexpr (std::is_same_v<T, float>) {
    Reg::Load(floats, first, site);
  } else {
    Reg::RegTensor<T> packed, spread;
    Reg::Load(packed, first, site);
    Reg::UnPack(lanes_as<uint32_t>(spread), lanes_as<uint16_t>(packed), site);
    Reg::Cast<float, T,
              kCastTrait<Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, AscendC::RoundMode::UNKNOWN>>(
        floats, spread, mask, site);
  }
}

// Each lane keeps the best of its elements. Of the lanes that tie, the lowest index then wins.
template <bool highest, class T>
ASCSIM_REG_CALL void search_row(T* row, uint32_t count, T* value, int32_t* index, Site site) {
  using AscendC::CMPMODE;
  constexpr int32_t kLanes = 64;
  Reg::MaskReg all = Reg::CreateMask<float, Reg::MaskPattern::ALL>(site), wins;
  Reg::RegTensor<float> best, next;
  Reg::RegTensor<int32_t> found, places;
  Reg::Duplicate(best, highest ? -__builtin_inff() : __builtin_inff(), site);
  Reg::Arange(found, 0, site);
  for (int32_t start = 0; count > 0; start += kLanes) {
    Reg::MaskReg inside = Reg::UpdateMask<float>(count, site);
    load_as_floats(next, row + start, inside, site);
    Reg::Arange(places, start, site);
    Reg::Compare<float, highest ? CMPMODE::GT : CMPMODE::LT>(wins, next, best, inside, site);
    Reg::Select(best, next, best, wins, site);
    Reg::Select(found, places, found, wins, site);
  }
  if constexpr (highest) {
    Reg::ReduceMax(next, best, all, site);
  } else {
    Reg::ReduceMin(next, best, all, site);
  }
  Reg::Duplicate(next, next, all, site);
  Reg::Compare<float, CMPMODE::EQ>(wins, next, best, all, site);
  Reg::ReduceMin(found, found, wins, site);
  Reg::Store(index, found, 1, site);
  if constexpr (std::is_same_v<T, float>) {
    Reg::Store(value, next, 1, site);
  } else {
    Reg::RegTensor<T> narrow;
    Reg::Cast<
        T, float,
        kCastTrait<Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, AscendC::RoundMode::CAST_RINT>>(
        narrow, next, all, site);
    Reg::Store(value, narrow, 1, site);
  }
}

}  // namespace ascsim::triton
