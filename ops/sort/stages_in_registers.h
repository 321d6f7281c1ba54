// Compare-swap stages for the 950, in registers.
//
// Two registers hold 128 elements, and comparing them lane by lane is a stage of stride 64.
// Interleave then halves the stride that faces across them, and seven in a row restore the order.
// So all the strides from 64 down to 1 take one load and one store.
#pragma once

#include "network_data.h"

namespace vector_ops::sorting {

using Words = AscendC::Reg::RegTensor<int32_t>;

constexpr uint16_t kShuffles = 7;

// In each lane, `first` gets the greater key and `second` the other. Equal keys stay as they are.
template <bool kHasPositions>
__simd_callee__ inline void CompareSwap(Words& first, Words& second, Words& firstAt,
                                        Words& secondAt, Words& a, Words& b, Words& aAt, Words& bAt,
                                        AscendC::Reg::MaskReg& all) {
  AscendC::Reg::Max(first, a, b, all);
  AscendC::Reg::Min(second, a, b, all);
  if constexpr (kHasPositions) {
    AscendC::Reg::MaskReg stays;
    AscendC::Reg::Compare<int32_t, AscendC::CMPMODE::GE>(stays, a, b, all);
    AscendC::Reg::Select(firstAt, aAt, bAt, stays);
    AscendC::Reg::Select(secondAt, bAt, aAt, stays);
  }
}

template <bool kHasPositions>
__simd_callee__ inline void Shuffle(Words& a, Words& b, Words& aAt, Words& bAt, Words& first,
                                    Words& second, Words& firstAt, Words& secondAt) {
  AscendC::Reg::Interleave(a, b, first, second);
  if constexpr (kHasPositions) {
    AscendC::Reg::Interleave(aAt, bAt, firstAt, secondAt);
  }
}

template <bool kHasPositions>
__simd_callee__ inline void Load(Words& key, Words& at, __ubuf__ int32_t* keys,
                                 __ubuf__ int32_t* positions, uint32_t place) {
  AscendC::Reg::LoadAlign(key, keys + place);
  if constexpr (kHasPositions) {
    AscendC::Reg::LoadAlign(at, positions + place);
  }
}

template <bool kHasPositions>
__simd_callee__ inline void Store(__ubuf__ int32_t* keys, __ubuf__ int32_t* positions,
                                  uint32_t place, Words& key, Words& at,
                                  AscendC::Reg::MaskReg& all) {
  AscendC::Reg::StoreAlign(keys + place, key, all);
  if constexpr (kHasPositions) {
    AscendC::Reg::StoreAlign(positions + place, at, all);
  }
}

// One stage whose stride is `vectors` whole registers.
template <bool kHasPositions>
__simd_vf__ inline void WideStage(__ubuf__ int32_t* nextKeys, __ubuf__ int32_t* nextPositions,
                                  __ubuf__ int32_t* keys, __ubuf__ int32_t* positions,
                                  uint16_t groups, uint16_t vectors) {
  AscendC::Reg::MaskReg all = AscendC::Reg::CreateMask<int32_t, AscendC::Reg::MaskPattern::ALL>();
  Words a, b, aAt, bAt, first, second, firstAt, secondAt;
  for (uint16_t group = 0; group < groups; ++group) {
    for (uint16_t vector = 0; vector < vectors; ++vector) {
      const uint32_t low = (2 * group * vectors + vector) * kFloatLanes;
      const uint32_t high = low + vectors * kFloatLanes;
      Load<kHasPositions>(a, aAt, keys, positions, low);
      Load<kHasPositions>(b, bAt, keys, positions, high);
      CompareSwap<kHasPositions>(first, second, firstAt, secondAt, a, b, aAt, bAt, all);
      Store<kHasPositions>(nextKeys, nextPositions, low, first, firstAt, all);
      Store<kHasPositions>(nextKeys, nextPositions, high, second, secondAt, all);
    }
  }
}

// Of the strides 64, 32, ... 1, it passes over `before`, runs `stages` and passes over `after`.
template <bool kHasPositions>
__simd_vf__ inline void NarrowStages(__ubuf__ int32_t* nextKeys, __ubuf__ int32_t* nextPositions,
                                     __ubuf__ int32_t* keys, __ubuf__ int32_t* positions,
                                     uint16_t pairs, uint16_t before, uint16_t stages,
                                     uint16_t after) {
  AscendC::Reg::MaskReg all = AscendC::Reg::CreateMask<int32_t, AscendC::Reg::MaskPattern::ALL>();
  Words a, b, aAt, bAt, first, second, firstAt, secondAt;
  for (uint16_t pair = 0; pair < pairs; ++pair) {
    const uint32_t low = 2 * pair * kFloatLanes;
    Load<kHasPositions>(a, aAt, keys, positions, low);
    Load<kHasPositions>(b, bAt, keys, positions, low + kFloatLanes);
    for (uint16_t i = 0; i < before; ++i) {
      Shuffle<kHasPositions>(a, b, aAt, bAt, a, b, aAt, bAt);
    }
    for (uint16_t i = 0; i < stages; ++i) {
      CompareSwap<kHasPositions>(first, second, firstAt, secondAt, a, b, aAt, bAt, all);
      Shuffle<kHasPositions>(a, b, aAt, bAt, first, second, firstAt, secondAt);
    }
    for (uint16_t i = 0; i < after; ++i) {
      Shuffle<kHasPositions>(a, b, aAt, bAt, a, b, aAt, bAt);
    }
    Store<kHasPositions>(nextKeys, nextPositions, low, a, aAt, all);
    Store<kHasPositions>(nextKeys, nextPositions, low + kFloatLanes, b, bAt, all);
  }
}

// As in stages_in_memory.h, but the elements never leave their order in UB.
template <bool kHasPositions>
class Stages {
 public:
  __aicore__ inline Stages(const Scratch& /*scratch*/, uint32_t /*tile*/) {}

  __aicore__ inline void Run(NetworkData& data, uint32_t stride, uint32_t stages) {
    for (; stages > 0 && stride > kFloatLanes; --stages, stride /= 2) {
      Call<WideStage<kHasPositions>>(data, data.count / (2 * stride), stride / kFloatLanes);
    }
    if (stages > 0) {
      const uint32_t before = Log2(kFloatLanes / stride);
      Call<NarrowStages<kHasPositions>>(data, data.count / (2 * kFloatLanes), before, stages,
                                        kShuffles - before - stages);
    }
  }

  __aicore__ inline uint32_t Place(uint32_t bit) const { return bit; }
  __aicore__ inline void Finish(NetworkData& /*data*/) {}

 private:
  template <auto function, typename... Counts>
  __aicore__ static inline void Call(NetworkData& data, Counts... counts) {
    asc_vf_call<function>(AddressOf(data.nextKeys), AddressOf(data.nextPositions),
                          AddressOf(data.keys), AddressOf(data.positions),
                          static_cast<uint16_t>(counts)...);
    data.Advance();
  }
};

}  // namespace vector_ops::sorting
