// The names of the calls that ascsim does not model.
#pragma once

// clang-format off
#define ASCSIM_UNMODELLED_CUBE_CALLS(X)                                                            \
  X(BroadCastVecToMM) X(Conv2D) X(DataCopyL1ToUB) X(Fixpipe) X(Gemm) X(GetSsbufBaseAddr)           \
  X(InitConstValue) X(LoadData) X(LoadDataUnzip) X(LoadDataWithSparse) X(LoadDataWithStride)       \
  X(LoadDataWithTranspose) X(LoadImageToLocal) X(LoadUnzipIndex) X(Mmad) X(MmadMx)                 \
  X(MmadWithSparse) X(SetAippFunctions) X(SetFixPipeAddr) X(SetFixPipeClipRelu)                    \
  X(SetFixPipeConfig) X(SetFixpipeNz2ndFlag) X(SetFixpipePreQuantFlag) X(SetFmatrix)               \
  X(SetHF32Mode) X(SetHF32TransMode) X(SetLoadDataBoundary) X(SetLoadDataPaddingValue)             \
  X(SetLoadDataRepeat) X(SetLoadDataRepeatWithStride) X(SetMMColumnMajor) X(SetMMLayoutTransform)  \
  X(SetMMRowMajor)

#define ASCSIM_UNMODELLED_CUBE_INTRINSICS(X)                                                       \
  X(copy_cbuf_to_bt) X(copy_cbuf_to_fbuf) X(copy_cbuf_to_gm) X(copy_gm_to_cbuf)                    \
  X(copy_gm_to_cbuf_multi_nd2nz_b16) X(copy_gm_to_cbuf_multi_nd2nz_b32s)                           \
  X(copy_gm_to_cbuf_multi_nd2nz_b8) X(copy_matrix_cc_to_gm) X(load_cbuf_to_ca)                     \
  X(load_cbuf_to_ca_transpose) X(load_cbuf_to_cb) X(load_cbuf_to_cb_transpose) X(mad) X(set_fpc)   \
  X(set_nd_para) X(set_padding)

// A2, A3 and the 950 lack these.
#define ASCSIM_RETIRED_CALLS(X)                                                                    \
  X(MrgSort4) X(ProposalConcat) X(ProposalExtract) X(RpSort16) X(VectorPadding)
// clang-format on
