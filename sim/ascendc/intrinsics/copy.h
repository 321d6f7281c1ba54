// The device compiler's intrinsics for copies, which take pointers where DataCopy takes tensors.
#pragma once

#include "sim/ascendc/base/copy.h"
#include "sim/ascendc/base/debug.h"
#include "sim/ascendc/intrinsics/scalar.h"

namespace ascsim {

template <class T>
AscendC::LocalTensor<T> tensor_at(const char* call, const volatile void* pointer, Site site) {
  return AscendC::LocalTensor<T>(abi::tensor_at(call, pointer, site));
}

template <class T>
AscendC::GlobalTensor<T> global_at(const volatile void* pointer) {
  return AscendC::GlobalTensor<T>(gm_ref(static_cast<const volatile T*>(pointer)));
}

// An atomic copy needs its element type, which a pointer to void does not give.
template <class T>
using Pointee = std::conditional_t<std::is_void_v<T>, uint8_t, std::remove_cv_t<T>>;

}  // namespace ascsim

namespace ascsim::built_in {

// The length and the gaps are in blocks. The stream's id has no effect.
#define ASCSIM_BLOCK_COPY(name, to, from)                                                       \
  template <class Destination, class Source, class T = Pointee<Destination>>                    \
  void name(Destination* dst, Source* src, int64_t /*sid*/, int64_t bursts, int64_t length,     \
            int64_t srcGap, int64_t dstGap, ASCSIM_SITE) {                                      \
    AscendC::DataCopy(to, from, AscendC::DataCopyParams(bursts, length, srcGap, dstGap), site); \
  }
ASCSIM_BLOCK_COPY(copy_gm_to_ubuf, tensor_at<T>(__func__, dst, site), global_at<T>(src))
ASCSIM_BLOCK_COPY(copy_ubuf_to_gm, global_at<T>(dst), tensor_at<T>(__func__, src, site))
ASCSIM_BLOCK_COPY(copy_ubuf_to_ubuf, tensor_at<T>(__func__, dst, site),
                  tensor_at<T>(__func__, src, site))
#undef ASCSIM_BLOCK_COPY

// As DataCopyPad. The padding counts elements of `T`, and takes the value of set_mov_pad_val.
#define ASCSIM_BYTE_COPIES(suffix, T)                                                           \
  ASCSIM_INTRINSIC void copy_gm_to_ubuf_align_##suffix(                                         \
      void* dst, const void* src, int64_t /*sid*/, int64_t bursts, int64_t bytes, int64_t left, \
      int64_t right, int64_t srcGap, int64_t dstGap, ASCSIM_SITE) {                             \
    AscendC::DataCopyPad(tensor_at<T>(__func__, dst, site), global_at<T>(src),                  \
                         {bursts, bytes, srcGap, dstGap, 0}, {false, left, right, 0}, site);    \
  }                                                                                             \
  ASCSIM_INTRINSIC void copy_ubuf_to_gm_align_##suffix(                                         \
      void* dst, const void* src, int64_t /*sid*/, int64_t bursts, int64_t bytes,               \
      int64_t /*left*/, int64_t /*right*/, int64_t srcGap, int64_t dstGap, ASCSIM_SITE) {       \
    AscendC::DataCopyPad(global_at<T>(dst), tensor_at<T>(__func__, src, site),                  \
                         AscendC::DataCopyExtParams{bursts, bytes, srcGap, dstGap, 0}, site);   \
  }
ASCSIM_BYTE_COPIES(b8, uint8_t)
ASCSIM_BYTE_COPIES(b16, uint16_t)
ASCSIM_BYTE_COPIES(b32, uint32_t)
#undef ASCSIM_BYTE_COPIES

ASCSIM_INTRINSIC void set_mov_pad_val(uint64_t bits, ASCSIM_SITE) {
  abi::set_pad_value(bits, site);
}

// DumpTensor, for a pointer.
template <class T>
void asc_dump_gm(T* from, uint32_t tag, int64_t count, ASCSIM_SITE) {
  AscendC::DumpTensor(global_at<Pointee<T>>(from), tag, count, {}, site);
}
template <class T>
void asc_dump_ubuf(T* from, uint32_t tag, int64_t count, ASCSIM_SITE) {
  AscendC::DumpTensor(tensor_at<Pointee<T>>(__func__, from, site), tag, count, {}, site);
}
template <class T>
void asc_dump(T* from, uint32_t tag, int64_t count, ASCSIM_SITE) {
  const bool in_ub = reinterpret_cast<uintptr_t>(from) - abi::host_address(0) < ASC_UB_SIZE;
  in_ub ? asc_dump_ubuf(from, tag, count, site) : asc_dump_gm(from, tag, count, site);
}

}  // namespace ascsim::built_in
