// The tanh form of GELU in fp32, as x / (1 + exp(-1.5958 (x + 0.044715 x^3))).
#pragma once

#include "tile_loop.h"

constexpr float kGeluCubic = 0.044715f, kGeluScale = -1.595769f;

__aicore__ inline void GeluByCalls(const LocalTensor<float>& t, const LocalTensor<float>& in,
                                   uint32_t count) {
  Mul(t, in, in, count);
  PipeBarrier<PIPE_V>();
  Mul(t, t, in, count);
  PipeBarrier<PIPE_V>();
  Muls(t, t, kGeluCubic, count);
  PipeBarrier<PIPE_V>();
  Add(t, in, t, count);
  PipeBarrier<PIPE_V>();
  Muls(t, t, kGeluScale, count);
  PipeBarrier<PIPE_V>();
  Exp(t, t, count);
  PipeBarrier<PIPE_V>();
  Adds(t, t, 1.0f, count);
  PipeBarrier<PIPE_V>();
  Div(t, in, t, count);
}

#if __NPU_ARCH__ == 3510
template <uint32_t kElements>
__simd_vf__ inline void GeluFunction(__ubuf__ float* y, __ubuf__ float* x, uint32_t count) {
  Reg::RegTensor<float> in, t;
  for (uint16_t i = 0; i < kElements / 64; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(in, x + i * 64);
    Reg::Mul(t, in, in, mask);
    Reg::Mul(t, t, in, mask);
    Reg::Muls(t, t, kGeluCubic, mask);
    Reg::Add(t, in, t, mask);
    Reg::Muls(t, t, kGeluScale, mask);
    Reg::Exp(t, t, mask);
    Reg::Adds(t, t, 1.0f, mask);
    Reg::Div(t, in, t, mask);
    Reg::StoreAlign(y + i * 64, t, mask);
  }
}
#endif
