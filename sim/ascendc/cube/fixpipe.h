// Fixpipe and DataCopy from L0C, and the registers that steer the latter.
#pragma once

#include "sim/ascendc/base/global_tensor.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/cube/fixpipe_params.h"

namespace ascsim {

// The fields that the two current structures share.
template <class Params>
constexpr abi::cube::SumBlock shared_fields_of(const Params& params, AscendC::CO2Layout layout) {
  abi::cube::SumBlock block{params.mSize, params.nSize, params.srcStride, params.dstStride, layout};
  block.quantisation = params.quantPre;
  block.scale = params.deqScalar;
  block.relu = params.reluEn;
  block.splits_channels = params.isChannelSplit;
  block.unit_flag = params.unitFlag;
  return block;
}

template <class Result>
constexpr abi::cube::SumBlock block_of(const AscendC::FixpipeParamsV220& params,
                                       AscendC::CO2Layout layout) {
  abi::cube::SumBlock block = shared_fields_of(params, layout);
  block.stride_counts_blocks = true;
  block.matrices = {params.ndNum, 16 * params.srcNdStride, params.dstNdStride};
  return block;
}

template <class Result, AscendC::CO2Layout format>
constexpr abi::cube::SumBlock block_of(const AscendC::FixpipeParamsArch3510<format>& params,
                                       AscendC::CO2Layout /*layout*/) {
  abi::cube::SumBlock block = shared_fields_of(params, format);
  const auto& series = params.params;
  if constexpr (format == AscendC::CO2Layout::ROW_MAJOR) {
    block.matrices = {series.ndNum, series.srcNdStride, series.dstNdStride};
  } else if constexpr (format == AscendC::CO2Layout::COLUMN_MAJOR) {
    block.matrices = {series.dnNum, series.srcNzMatrixStride, series.dstDnMatrixStride};
    block.source_row_stride = series.srcNzC0Stride;
  }
  block.dual_destination = params.dualDstCtl;
  block.sub_block = params.subBlockId;
  return block;
}

template <class Result, class Sum>
constexpr abi::cube::SumBlock block_of(const AscendC::FixpipeParams<Sum>& params,
                                       AscendC::CO2Layout /*layout*/) {
  const AscendC::Nz2NdParams& rows = params.nz2ndParams;
  const int64_t m = params.burstLen / 2;
  const AscendC::FixpipeParamsV220 fields(
      rows.nz2ndEn && rows.originalNSize != 0 ? rows.originalNSize : 16 * params.cburstNum, m,
      ((m + 15) / 16 + params.srcStride) * 16,
      params.dstStride + (rows.nz2ndEn ? 0 : params.burstLen * sizeof(Result) / sizeof(Sum)),
      params.reluEn, params.quantParams.quantPre, params.quantParams.deqScalar, rows.ndNum,
      rows.srcNdStride, rows.dstNdStride, params.unitFlag);
  return block_of<Result>(fields,
                          rows.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ);
}

template <class Result, class Ref, class Params>
void move_sums(const Ref& to, const abi::LocalRef& from, const abi::LocalRef* scales,
               const Params& params, AscendC::FixpipeConfig config, Site site) {
  abi::cube::SumBlock block = block_of<AscendC::PrimT<Result>>(params, config.format);
  block.scales = scales;
  block.to_ub = config.isToUB;
  abi::cube::move_sums(to, from, block, site);
}

}  // namespace ascsim

namespace AscendC {

// A braced list stands for a FixpipeParamsV220.
template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class To,
          class Params = FixpipeParamsV220>
void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const Params& params, ASCSIM_SITE) {
  ascsim::move_sums<T>(dst.ref(), src.ref(), nullptr, params, ASCSIM_VALUE_OF(config), site);
}
template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t,
          template <class> class To, class Params = FixpipeParamsV220>
void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales,
             const Params& params, ASCSIM_SITE) {
  ascsim::move_sums<T>(dst.ref(), src.ref(), &scales.ref(), params, ASCSIM_VALUE_OF(config), site);
}

template <class T, class U, template <class> class To>
void DataCopy(const To<T>& dst, const LocalTensor<U>& src,
              std::enable_if_t<sizeof(PrimT<U>) == 4, const DataCopyCO12DstParams&> params,
              ASCSIM_SITE) {
  ascsim::abi::cube::SumBlock block{params.mSize, params.nSize, params.srcStride, params.dstStride,
                                    params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ};
  block.stride_counts_blocks = block.uses_registers = true;
  block.quantisation = params.quantPre;
  block.relu = params.reluPre != 0;
  block.splits_channels = params.channelSplit;
  block.unit_flag = params.unitFlag;
  ascsim::abi::cube::move_sums(dst.ref(), src.ref(), block, site);
}

inline void SetFixpipeNz2ndFlag(int64_t ndNum, int64_t srcNdStride, int64_t dstNdStride,
                                ASCSIM_SITE) {
  ascsim::abi::cube::set_matrix_series({ndNum, srcNdStride, dstNdStride}, site);
}
template <class T = uint64_t>
void SetFixpipePreQuantFlag(uint64_t config, ASCSIM_SITE) {
  ascsim::abi::cube::set_scale(config, site);
}
// These chips have no use for a tensor of ReLU slopes.
template <class T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false, ASCSIM_SITE) {
  ascsim::abi::cube::set_scales(setRelu ? nullptr : &preData.ref(), isUnitFlag, site);
}
template <class T>
void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                      bool isUnitFlag = false, ASCSIM_SITE) {
  SetFixPipeConfig(quantPre, isUnitFlag, site);
}

}  // namespace AscendC
