// DataCopy and DataCopyPad, and the registers that steer them.
#pragma once

#include "sim/ascendc/base/copy_params.h"
#include "sim/ascendc/base/global_tensor.h"
#include "sim/ascendc/base/local_tensor.h"

namespace ascsim {

using CopyForm = abi::Bursts::Form;

// The count is multiplied by sizeof(T), so one of int4b_t is a count of bytes.
template <class T>
constexpr abi::Bursts bursts_of(int64_t count) {
  return {CopyForm::count, 1, bytes_of<char[sizeof(AscendC::PrimT<T>)]>(count)};
}

constexpr CopyForm form_of(AscendC::PaddingMode mode) {
  return mode == AscendC::PaddingMode::Compact ? CopyForm::compact : CopyForm::bytes;
}

}  // namespace ascsim

namespace AscendC {

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t count, ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of<T>(count), {}, site);
}
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of<T>(count), site);
}
template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of<T>(count), site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
              ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::CopyForm::blocks, params), {},
                    site);
}
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
              ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::CopyForm::blocks, params),
                    site);
}
template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
              ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::CopyForm::blocks, params),
                    site);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<T>& padding,
                 ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::form_of(mode), params),
                    ascsim::padding_of(padding), site);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params, ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::form_of(mode), params), site);
}
template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& padding, ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::CopyForm::narrow_bytes, params),
                    ascsim::padding_of(padding), site);
}
template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params, ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::CopyForm::narrow_bytes, params),
                    site);
}

template <class T, TPosition position = TPosition::MAX>
void SetPadValue(T value, ASCSIM_SITE) {
  ascsim::abi::set_pad_value(ascsim::element_bits(value), site);
}

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type, ASCSIM_SITE) {
  const auto loop = [](int64_t count, uint64_t source, uint64_t destination) {
    return ascsim::abi::CopyLoop{count, static_cast<int64_t>(source),
                                 static_cast<int64_t>(destination)};
  };
  ascsim::abi::set_copy_loops("SetLoopModePara", type == DataCopyMVType::OUT_TO_UB,
                              loop(params.loop1Size, params.loop1SrcStride, params.loop1DstStride),
                              loop(params.loop2Size, params.loop2SrcStride, params.loop2DstStride),
                              site);
}
inline void ResetLoopModePara(DataCopyMVType type, ASCSIM_SITE) {
  ascsim::abi::set_copy_loops("ResetLoopModePara", type == DataCopyMVType::OUT_TO_UB, {}, {}, site);
}

}  // namespace AscendC
