// The names of the calls that ascsim does not model.
#pragma once

// clang-format off
#define ASCSIM_UNMODELLED_CALLS(X)                                                                 \
  X(LoadDataWithSparse, "sparsity") X(MmadWithSparse, "sparsity") X(MmadMx, "block scaling")       \
  X(LoadImageToLocal, "image preprocessing") X(SetAippFunctions, "image preprocessing")            \
  X(GetSsbufBaseAddr, "the message buffer of a group")

// A2, A3 and the 950 lack these.
#define ASCSIM_RETIRED_CALLS(X)                                                                    \
  X(BroadCastVecToMM) X(Conv2D) X(Gemm) X(LoadDataUnzip) X(LoadUnzipIndex) X(MrgSort4)             \
  X(ProposalConcat) X(ProposalExtract) X(RpSort16) X(SetFixPipeAddr) X(SetFixPipeClipRelu)         \
  X(VectorPadding)
// clang-format on
