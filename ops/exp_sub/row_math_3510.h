// The functions of row_math.h for the 950, as vector functions on registers. They need no scratch.
//
// A row is some whole vectors and then a last one, of 1 to 64 lanes, so the masks are made once.
// Loops count uint16_t from 0 and do not branch, which makes them hardware loops.
#pragma once

#include "row_math.h"

namespace vector_ops {

namespace Reg = AscendC::Reg;

// Element i of 64 goes to the low bytes of float lane i.
template <typename T>
__simd_callee__ inline void LoadLanes(Reg::RegTensor<T>& dst, __ubuf__ T* src) {
  constexpr Reg::LoadDist kDist = sizeof(T) == 1   ? Reg::LoadDist::DIST_UNPACK4_B8
                                  : sizeof(T) == 2 ? Reg::LoadDist::DIST_UNPACK_B16
                                                   : Reg::LoadDist::DIST_NORM;
  Reg::LoadAlign<T, kDist>(dst, src);
}

template <typename T>
__simd_callee__ inline void LoadToEveryLane(Reg::RegTensor<T>& dst, __ubuf__ T* src) {
  Reg::LoadAlign<T, sizeof(T) == 2 ? Reg::LoadDist::DIST_BRC_B16 : Reg::LoadDist::DIST_BRC_B32>(
      dst, src);
}

constexpr Reg::CastTrait kWidenEvenLanes = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                            Reg::MaskMergeMode::ZEROING,
                                            AscendC::RoundMode::UNKNOWN};

// dst = exp(a - b) for operands as LoadLanes leaves them, and 0 in the lanes that are off.
template <bool fused, typename A, typename B>
__simd_callee__ inline void ExpSubLanes(Reg::RegTensor<float>& dst, Reg::RegTensor<A>& a,
                                        Reg::RegTensor<B>& b, Reg::MaskReg& on) {
  constexpr bool kHalves =
      AscendC::Std::is_same<A, half>::value && AscendC::Std::is_same<B, half>::value;
  if constexpr (fused && (kHalves || (kIsFloat<A> && kIsFloat<B>))) {
    Reg::ExpSub<float, A, Reg::RegLayout::ZERO>(dst, a, b, on);  // of halves, it takes the even
  } else if constexpr (!kIsFloat<A>) {
    Reg::RegTensor<float> wide;
    Reg::Cast<float, A, kWidenEvenLanes>(wide, a, on);
    ExpSubLanes<fused>(dst, wide, b, on);
  } else if constexpr (!kIsFloat<B>) {
    Reg::RegTensor<float> wide;
    Reg::Cast<float, B, kWidenEvenLanes>(wide, b, on);
    ExpSubLanes<fused>(dst, a, wide, on);
  } else {
    Reg::Sub(dst, a, b, on);
    Reg::Exp(dst, dst, on);
  }
}

template <bool bPerRow, bool masked, bool fused, typename A, typename B>
__simd_callee__ inline void ExpSubVector(__ubuf__ float* dst, __ubuf__ A* a, __ubuf__ B* b,
                                         __ubuf__ uint8_t* mask, uint32_t at,
                                         Reg::RegTensor<B>& subtrahend, Reg::MaskReg& lanes) {
  Reg::RegTensor<A> minuend;
  Reg::RegTensor<float> result;
  LoadLanes(minuend, a + at);
  if constexpr (!bPerRow) {
    LoadLanes(subtrahend, b + at);
  }
  if constexpr (masked) {
    // A mask register has a bit for each byte, and a float lane obeys that of its lowest.
    Reg::RegTensor<uint8_t> bytes;
    Reg::MaskReg kept;
    LoadLanes(bytes, mask + at);
    Reg::Compares<uint8_t, AscendC::CMPMODE::NE>(kept, bytes, static_cast<uint8_t>(0), lanes);
    ExpSubLanes<fused>(result, minuend, subtrahend, kept);
  } else {
    ExpSubLanes<fused>(result, minuend, subtrahend, lanes);
  }
  Reg::StoreAlign(dst + at, result, lanes);
}

template <bool bPerRow, bool masked, bool fused, typename A, typename B>
__simd_vf__ inline void ExpSubFunction(__ubuf__ float* dst, __ubuf__ A* a, __ubuf__ B* b,
                                       __ubuf__ uint8_t* mask, uint16_t rows, uint32_t pitch,
                                       uint16_t whole, uint32_t lastLanes) {
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::MaskReg last = Reg::UpdateMask<float>(lastLanes);
  Reg::RegTensor<B> subtrahend;
  for (uint16_t row = 0; row < rows; ++row) {
    if constexpr (bPerRow) {
      LoadToEveryLane(subtrahend, b + row);
    }
    for (uint16_t i = 0; i < whole; ++i) {
      ExpSubVector<bPerRow, masked, fused>(dst, a, b, mask, row * pitch + i * kFloatLanes,
                                           subtrahend, all);
    }
    ExpSubVector<bPerRow, masked, fused>(dst, a, b, mask, row * pitch + whole * kFloatLanes,
                                         subtrahend, last);
  }
}

template <Reduction reduction>
__simd_vf__ inline void ReduceFunction(__ubuf__ float* dst, __ubuf__ float* src, uint16_t rows,
                                       uint32_t pitch, uint16_t whole, uint32_t lastLanes) {
  constexpr bool kIsMax = reduction == Reduction::kMax;
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::MaskReg last = Reg::UpdateMask<float>(lastLanes);
  Reg::RegTensor<float> neutral, total, next;
  Reg::Duplicate(neutral, kIsMax ? kLowestFloat : 0.0f);
  for (uint16_t row = 0; row < rows; ++row) {
    Reg::LoadAlign(next, src + row * pitch + whole * kFloatLanes);
    Reg::Select(total, next, neutral, last);
    for (uint16_t i = 0; i < whole; ++i) {
      Reg::LoadAlign(next, src + row * pitch + i * kFloatLanes);
      if constexpr (kIsMax) {
        Reg::Max(total, total, next, all);
      } else {
        Reg::Add(total, total, next, all);
      }
    }
    Reg::Reduce<kIsMax ? Reg::ReduceType::MAX : Reg::ReduceType::SUM>(total, total, all);
    Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(dst + row, total, all);
  }
}

__simd_callee__ inline void ScaleVector(__ubuf__ float* vector, Reg::RegTensor<float>& factor,
                                        Reg::MaskReg& lanes) {
  Reg::RegTensor<float> values;
  Reg::LoadAlign(values, vector);
  Reg::Mul(values, values, factor, lanes);
  Reg::StoreAlign(vector, values, lanes);
}

__simd_vf__ inline void DivideFunction(__ubuf__ float* tile, __ubuf__ float* divisors,
                                       uint16_t rows, uint32_t pitch, uint16_t whole,
                                       uint32_t lastLanes) {
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::MaskReg last = Reg::UpdateMask<float>(lastLanes);
  Reg::RegTensor<float> one, factor;
  Reg::Duplicate(one, 1.0f);
  for (uint16_t row = 0; row < rows; ++row) {
    LoadToEveryLane(factor, divisors + row);
    Reg::Div(factor, one, factor, all);
    for (uint16_t i = 0; i < whole; ++i) {
      ScaleVector(tile + row * pitch + i * kFloatLanes, factor, all);
    }
    ScaleVector(tile + row * pitch + whole * kFloatLanes, factor, last);
  }
}

// Calls one of the vector functions above on a tile.
template <auto function, typename... Addresses>
__aicore__ inline void CallOnRows(const TileShape& shape, Addresses... addresses) {
  const uint16_t whole = (shape.columns - 1) / kFloatLanes;
  asc_vf_call<function>(addresses..., static_cast<uint16_t>(shape.rows), shape.pitch, whole,
                        shape.columns - whole * kFloatLanes);
  AscendC::PipeBarrier<PIPE_V>();
}

// Turns the mode's flags into template arguments, one at a time.
template <typename A, typename B, bool... flags>
__aicore__ inline void CallExpSub(ExpSubMode mode, const TileShape& shape, __ubuf__ float* dst,
                                  __ubuf__ A* a, __ubuf__ B* b, __ubuf__ uint8_t* mask) {
  constexpr uint32_t kKnown = sizeof...(flags);
  if constexpr (kKnown == 3) {
    CallOnRows<ExpSubFunction<flags..., A, B>>(shape, dst, a, b, mask);
  } else if (kKnown == 0 ? mode.bPerRow : kKnown == 1 ? mode.masked : mode.fused) {
    CallExpSub<A, B, flags..., true>(mode, shape, dst, a, b, mask);
  } else {
    CallExpSub<A, B, flags..., false>(mode, shape, dst, a, b, mask);
  }
}

template <typename A, typename B>
__aicore__ inline void ExpSubTile(const Floats& dst, const AscendC::LocalTensor<A>& a,
                                  const AscendC::LocalTensor<B>& b,
                                  const AscendC::LocalTensor<uint8_t>& mask, ExpSubMode mode,
                                  const TileShape& shape, const Floats& /*scratch*/) {
  CallExpSub<A, B>(mode, shape, AddressOf(dst), AddressOf(a), AddressOf(b),
                   mode.masked ? AddressOf(mask) : nullptr);
}

__aicore__ inline void ExpSubRows(const Floats& dst, const Floats& a, const Floats& b,
                                  const TileShape& shape, const Floats& /*scratch*/) {
  CallExpSub<float, float, true, false, true>({}, shape, AddressOf(dst), AddressOf(a), AddressOf(b),
                                              nullptr);
}

template <Reduction reduction>
__aicore__ inline void ReduceRows(const Floats& dst, const Floats& src, const TileShape& shape,
                                  const Floats& /*scratch*/) {
  CallOnRows<ReduceFunction<reduction>>(shape, AddressOf(dst), AddressOf(src));
}

__aicore__ inline void DivideRows(const Floats& tile, const Floats& divisors,
                                  const TileShape& shape, const Floats& /*scratch*/) {
  CallOnRows<DivideFunction>(shape, AddressOf(tile), AddressOf(divisors));
}

}  // namespace vector_ops
