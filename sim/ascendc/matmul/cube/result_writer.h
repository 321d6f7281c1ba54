// Moves blocks of C from L0C to GM.
#pragma once

#include "sim/ascendc/base/atomics.h"
#include "sim/ascendc/matmul/cube/workbench.h"

namespace ascsim::matmul_api {

// Whether Fixpipe can make a C of this type only with a scale.
template <class Sum, class C>
inline constexpr bool kNeedsScale =
    !std::is_same_v<Sum, C> && (std::is_integral_v<Sum> || sizeof(C) == 1);

template <class Sum, class C>
constexpr QuantMode_t quant_mode(Request::Scaling scaling) {
  const auto either = [=](QuantMode_t scalar, QuantMode_t by_column) {
    return scaling == Request::Scaling::by_column ? by_column : scalar;
  };
  // Only the 950 scales a float on its way to a float of 16 or 32 bits.
  const bool scales = __NPU_ARCH__ != 2201 && scaling != Request::Scaling::none;
  if constexpr (std::is_integral_v<Sum>) {
    if (std::is_same_v<C, half>) return either(DEQF16, VDEQF16);
    if (std::is_same_v<C, bfloat16_t>) return either(QS322BF16_PRE, VQS322BF16_PRE);
    return sizeof(C) == 1 ? either(REQ8, VREQ8) : NoQuant;
  }
  if (std::is_same_v<C, half>) return scales ? either(QF322F16_PRE, VQF322F16_PRE) : F322F16;
  if (std::is_same_v<C, bfloat16_t>)
    return scales ? either(QF322BF16_PRE, VQF322BF16_PRE) : F322BF16;
  if (std::is_same_v<C, float>) return scales ? either(QF322F32_PRE, VQF322F32_PRE) : NoQuant;
  if (std::is_same_v<C, fp8_e4m3fn_t>) return either(QF322FP8_PRE, VQF322FP8_PRE);
  if (std::is_same_v<C, hifloat8_t>) return either(QF322HIF8_PRE, VQF322HIF8_PRE);
  return either(QF322B8_PRE, VQF322B8_PRE);
}

// Returns where one row of a base block lies in L1. If the row is in GM, it is copied to `buffer`.
template <class T>
LocalTensor<T> row_in_l1(const Source& source, int64_t first, int64_t count,
                         const abi::LocalRef& buffer, Site site) {
  if (source.in_l1) return LocalTensor<T>(source.l1)[first];
  // ND2NZ reads no more than the row, and pads it with zeros.
  const int64_t halves = count * sizeof(T) / sizeof(half);
  AscendC::DataCopy(LocalTensor<half>(buffer),
                    GlobalTensor<half>(source.gm.advanced(first * sizeof(T))),
                    AscendC::Nd2NzParams(1, 1, halves, 0, halves, 1, 1, 0), site);
  return LocalTensor<T>(buffer);
}

template <class Sum, class C>
class ResultWriter {
 public:
  ResultWriter(Workbench& bench, const Request& request)
      : bench_(bench), request_(request), site_(request.site) {}

  void write(const Sums& sums) {
    if (kNeedsScale<Sum, C> && request_.scaling == Request::Scaling::none) {
      abi::matmul::reject(request_.call,
                          "needs SetQuantScalar or SetQuantVector for this type of C", site_);
    }
    if (scales_by_column()) load_scales(sums.block);
    if (!sums.has_unit_flag) order<HardEvent::M_FIX>(site_);
    write_to(request_.to, sums);
    if (request_.also_to.gm.base != nullptr) write_to(request_.also_to, sums);
    packed_bytes_ += request_.result.packed_bytes(sums.block.rows, sums.block.columns);
    const Mark freed = bench_.l0c_freed.mark(site_);
    bench_.l0c.freed[sums.first_half] = bench_.l0c.freed[sums.last_half] = freed;
    bench_.flags_guard_l0c &= sums.has_unit_flag;
  }

 private:
  bool scales_by_column() const {
    return quant_mode<Sum, C>(request_.scaling) != quant_mode<Sum, C>(Request::Scaling::scalar) &&
           request_.scaling == Request::Scaling::by_column;
  }

  void load_scales(const Block& block) {
    if (bench_.reads_scales) order<HardEvent::FIX_MTE2>(site_);
    scales_ = row_in_l1<uint64_t>(request_.scales, block.column * request_.b.base, block.columns,
                                  bench_.l1.advanced(bench_.scales_start), site_);
    order<HardEvent::MTE2_FIX>(site_);
    bench_.reads_scales = true;
  }

  void write_to(const Destination& to, const Sums& sums) const {
    const Block& block = sums.block;
    const ResultForm& form = request_.result;
    const int64_t pitch = to.pitch != 0 ? to.pitch : form.pitch(block.rows, block.columns);
    const int64_t offset = to.pitch != 0 ? form.offset_bytes(block.row * request_.a.base,
                                                             block.column * request_.b.base, pitch)
                                         : packed_bytes_;
    AscendC::FixpipeParamsV220 params;
    params.mSize = block.rows;
    params.nSize =
        form.is_nz() ? round_up(block.columns, std::min(form.c0(), kFractalRows)) : block.columns;
    params.srcStride = round_up(sums.rows, kFractalRows);
    params.dstStride = form.is_nz() ? pitch * form.c0() * sizeof(C) / kBlockBytes : pitch;
    params.quantPre = quant_mode<Sum, C>(request_.scaling);
    params.deqScalar = request_.scale;
    params.reluEn = request_.relu;
    params.unitFlag = sums.has_unit_flag ? 3 : 0;
    params.isChannelSplit = form.splits_channels;

    const GlobalTensor<C> c(to.gm.advanced(offset));
    if (to.atomic == 1) AscendC::SetAtomicAdd<C>(site_);
    if (to.atomic == 2) AscendC::SetAtomicMax<C>(site_);
    if (to.atomic == 3) AscendC::SetAtomicMin<C>(site_);
    if (form.is_nz()) {
      fixpipe<AscendC::CFG_NZ>(c, LocalTensor<Sum>(sums.at), params);
    } else {
      fixpipe<AscendC::CFG_ROW_MAJOR>(c, LocalTensor<Sum>(sums.at), params);
    }
    if (to.atomic != 0) AscendC::DisableDmaAtomic(site_);
  }

  template <const AscendC::FixpipeConfig& config>
  void fixpipe(const GlobalTensor<C>& c, const LocalTensor<Sum>& sums,
               const AscendC::FixpipeParamsV220& params) const {
    if (scales_by_column()) {
      AscendC::Fixpipe<C, Sum, config>(c, sums, scales_, params, site_);
    } else {
      AscendC::Fixpipe<C, Sum, config>(c, sums, params, site_);
    }
  }

  Workbench& bench_;
  const Request& request_;
  Site site_;
  LocalTensor<uint64_t> scales_;
  int64_t packed_bytes_ = 0;  // of the blocks so far
};

}  // namespace ascsim::matmul_api
