// The calls that have no table in the library, for docs/api-coverage.md.
#pragma once

#include <cstdint>

namespace ascsim::coverage {

enum class On : std::uint8_t { both, dav_2201, dav_3510 };

struct OtherCalls {
  const char* names;  // separated by spaces
  On on;
  const char* types;
  const char* time;  // the chip files' key that sets it or, where none is its own, a word
};

// clang-format off
inline constexpr OtherCalls kOtherCalls[] = {
    {"DataCopy DataCopyPad", On::both, "any", "mte2.bytes_per_cycle"},
    {"NdDmaParams NdDmaDci SetLoopModePara ResetLoopModePara PaddingMode", On::dav_3510, "any",
     "assumed"},
    {"SetPadValue", On::both, "any", "scalar.call_cycles"},
    {"SetAtomicAdd SetAtomicMax SetAtomicMin DisableDmaAtomic SetAtomicNone", On::both,
     "int8, int16, int32, half, bfloat16, float", "scalar.call_cycles"},
    {"AtomicAdd AtomicMax AtomicMin", On::dav_3510, "int32, uint32, int64, uint64, float",
     "assumed"},
    {"AtomicCas AtomicExch", On::dav_3510, "uint32, uint64", "assumed"},
    {"GetValue SetValue", On::both, "any", "scalar.ub_read_cycles"},
    {"ReadGmByPassDCache WriteGmByPassDCache", On::both, "integers", "assumed"},
    {"TPipe TBufPool InitBuffer InitBufPool LocalMemAllocator PopStackBuffer", On::both, "any",
     "scalar.setup_cycles"},
    {"AllocTensor EnQue DeQue FreeTensor", On::both, "any", "scalar.queue_cycles"},
    {"SetFlag WaitFlag set_flag wait_flag", On::both, "", "core.flag_cycles"},
    {"PipeBarrier pipe_barrier", On::both, "", "core.barrier_cycles"},
    {"Mutex AllocMutexID ReleaseMutexID", On::dav_3510, "", "assumed"},
    {"SyncAll CrossCoreSetFlag CrossCoreWaitFlag IBSet IBWait GroupBarrier WaitPreBlock "
     "NotifyNextBlock", On::both, "", "core.cross_core_ns"},
    {"SetMaskCount SetMaskNorm SetVectorMask ResetMask SetDeqScale GetMrgSortResult "
     "GetReduceRepeatSumSpr GetAccVal", On::both, "", "scalar.call_cycles"},
    {"GetReduceRepeatMaxMinSpr GetReduceMaxMinCount SetSaturationFlag GetSaturationFlag",
     On::dav_2201, "", "scalar.call_cycles"},
    {"SetCmpMask GetCmpMask", On::both, "any", "assumed"},
    {"SetCtrlSpr GetCtrlSpr GetSystemCycle InitSocState DataCacheCleanAndInvalid DataCachePreload "
     "ICachePreLoad DataSyncBarrier SetNextTaskStart WaitPreTaskEnd", On::both, "",
     "scalar.call_cycles"},
    {"ResetCtrlSpr Nop MarkStamp", On::dav_3510, "", "scalar.call_cycles"},
    {"GetBlockIdx GetBlockNum GetVecLen GetUserWorkspace ListTensorDesc printf DumpTensor "
     "ascendc_assert Trap", On::both, "", "free"},
};

inline constexpr OtherCalls kCubeCalls[] = {
    {"Nd2NzParams", On::both, "4 to 32 bits", "cube_mte2.bytes_per_cycle"},
    {"Dn2NzParams DataCopyL1ToUB", On::dav_3510, "8 to 32 bits", "assumed"},
    {"Fill InitConstValue", On::both, "16 and 32 bits", "assumed"},
    {"LoadData LoadDataWithTranspose", On::both, "4 to 32 bits", "mte1.l0a_bytes_per_cycle"},
    {"LoadData2DParamsV2 LoadDataWithStride", On::dav_3510, "4 to 32 bits",
     "mte1.l0a_bytes_per_cycle"},
    {"Mmad", On::both, "int8, half, bfloat16, float; int4 on A2 and A3; fp8 on the 950",
     "mac.k_per_cycle_16bit"},
    {"Fixpipe DataCopyCO12DstParams", On::both, "from int32 and float",
     "fixpipe.gm_bytes_per_cycle"},
    {"SetFmatrix SetLoadDataPaddingValue SetLoadDataRepeat SetHF32Mode SetHF32TransMode "
     "SetMMRowMajor SetMMColumnMajor SetMMLayoutTransform SetFixPipeConfig SetFixpipeNz2ndFlag "
     "SetFixpipePreQuantFlag", On::both, "", "scalar.call_cycles"},
    {"SetLoadDataBoundary", On::dav_2201, "", "scalar.call_cycles"},
    {"SetLoadDataRepeatWithStride", On::dav_3510, "", "scalar.call_cycles"},
};
// clang-format on

}  // namespace ascsim::coverage
