// The names of the calls that ascsim does not model.
#pragma once

// clang-format off
#define ASCSIM_UNMODELLED_CUBE_CALLS(X)                                                            \
  X(BroadCastVecToMM) X(Conv2D) X(Fixpipe) X(Gemm) X(InitConstValue) X(LoadData)                   \
  X(LoadDataWithSparse) X(LoadDataWithStride) X(LoadDataWithTranspose) X(LoadImageToLocal)         \
  X(Mmad) X(MmadMx) X(MmadWithSparse) X(SetFixPipeConfig) X(SetFmatrix) X(SetHF32Mode)

#define ASCSIM_UNMODELLED_VECTOR_CALLS(X)                                                          \
  X(Acos) X(Acosh) X(AdjustSoftMaxRes) X(AntiQuantize) X(Arange) X(ArithProgression)               \
  X(AscendAntiQuant) X(AscendDequant) X(AscendQuant) X(Asin) X(Asinh) X(Atan) X(Atanh)             \
  X(BatchNorm) X(BilinearInterpolation) X(BitwiseAnd) X(BitwiseNot) X(BitwiseOr) X(BitwiseXor)     \
  X(Clamp) X(ClampMax) X(ClampMin) X(Cos) X(Cosh) X(CumSum) X(DeepNorm) X(Dequantize) X(Digamma)   \
  X(DropOut) X(Erf) X(Erfc) X(FasterGelu) X(FasterGeluV2) X(Fill) X(Fma) X(Fmod) X(GeGLU) X(Gelu)  \
  X(GroupNorm) X(Hypot) X(InitGlobalMemory) X(InitOutput) X(IsFinite) X(IsInf) X(IsNan)            \
  X(LayerNorm) X(LayerNormGrad) X(LayerNormGradBeta) X(Lgamma) X(Log) X(Log10) X(Log2)             \
  X(LogSoftMax) X(LogicalAnd) X(LogicalAnds) X(LogicalNot) X(LogicalOr) X(LogicalOrs)              \
  X(LogicalXor) X(Mean) X(Normalize) X(Pad) X(PhiloxRandom) X(Power) X(Quantize) X(ReGlu)          \
  X(ReduceAll) X(ReduceAny) X(ReduceMean) X(ReduceProd) X(ReduceXorSum) X(SelectWithBytesMask)     \
  X(Sign) X(Silu) X(SimpleSoftMax) X(Sin) X(SinCos) X(Sinh) X(SoftmaxFlash) X(SoftmaxFlashV2)      \
  X(SoftmaxFlashV3) X(SoftmaxGrad) X(SoftmaxGradFront) X(SwiGLU) X(Swish) X(Tan) X(Tanh) X(TopK)   \
  X(TransData) X(UnPad) X(WelfordFinalize) X(WelfordUpdate) X(Where) X(Xor)
// clang-format on
