// Computes one base block of C in L0C.
#pragma once

#include "sim/ascendc/matmul/cube/block_loads.h"
#include "sim/ascendc/matmul/cube/result_writer.h"

namespace ascsim::matmul_api {

template <class A>
using SumOf =
    std::conditional_t<std::is_same_v<A, int8_t> || std::is_same_v<A, int4b_t>, int32_t, float>;

template <class A, class B, class Bias>
class BlockProduct {
  using Sum = SumOf<A>;

 public:
  BlockProduct(Workbench& bench, const Request& request)
      : bench_(bench),
        request_(request),
        site_(request.site),
        a_(bench, bench.a, request, request.a, /*is_a=*/true),
        b_(bench, bench.b, request, request.b, /*is_a=*/false) {}

  // With `adds`, it adds to what the sums hold already.
  void compute(const Sums& sums, bool adds) {
    const int64_t steps = ceil_div(request_.depth, request_.base_depth);
    const bool has_bias = request_.bias.is_set && !adds;
    for (int64_t step = 0; step < steps; ++step) {
      using abi::matmul::Work;
      abi::matmul::work(request_.has_constant_tiling ? Work::constant_step : Work::step, site_);
      const int64_t depth =
          std::min(request_.base_depth, request_.depth - step * request_.base_depth);
      const abi::LocalRef l0a = take(bench_.l0a, request_.a);
      const abi::LocalRef l0b = take(bench_.l0b, request_.b);
      const bool starts_with_bias = has_bias && step == 0;
      if (starts_with_bias) load_bias(sums.block);
      load_factors(sums.block, step, depth, l0a, l0b);
      order<HardEvent::MTE1_M>(site_);

      AscendC::MmadParams params;
      params.m = sums.rows;
      params.n = sums.columns;
      params.k = depth;
      params.cmatrixInitVal = step == 0 && !adds && !has_bias;
      params.kDirectionAlign =
          __NPU_ARCH__ == 2201 && request_.a.form.depth_is_rows && std::is_same_v<A, float>;
      params.unitFlag = !sums.has_unit_flag ? 0 : step + 1 < steps ? 2 : 3;
      multiply(LocalTensor<Sum>(sums.at), LocalTensor<A>(l0a), LocalTensor<B>(l0b), params,
               starts_with_bias);

      const Mark freed = bench_.l0_freed.mark(site_);
      bench_.l0a.release(freed);
      bench_.l0b.release(freed);
      if (starts_with_bias) bench_.bias_table_freed = freed;
    }
  }

 private:
  abi::LocalRef take(Halves& l0, const Factor& factor) const {
    const int64_t bytes = factor.form.block_bytes(factor.base, request_.base_depth);
    return l0.take(factor.doubles_l0 && 2 * bytes <= l0.memory.bytes);
  }

  void load_factors(const Block& block, int64_t step, int64_t depth, const abi::LocalRef& l0a,
                    const abi::LocalRef& l0b) {
    a_.load(block.row, step);
    b_.load(block.column, step);
    const BlockInL1 a = a_.await(block.row, step);
    bench_.l0_freed.await(bench_.l0a.free_at(), site_);
    BlockLoad<A>(l0a, a, request_.a.form, block.rows, depth, site_).to_l0a();
    const BlockInL1 b = b_.await(block.column, step);
    bench_.l0_freed.await(bench_.l0b.free_at(), site_);
    BlockLoad<B>(l0b, b, request_.b.form, block.columns, depth, site_).to_l0b();

    if (a_.ends_panel(step) || b_.ends_panel(step)) {
      const Mark freed = bench_.l1_freed.mark(site_);
      if (a_.ends_panel(step)) a_.release(freed);
      if (b_.ends_panel(step)) b_.release(freed);
    }
    // The shorter panel runs out first.
    const bool a_is_first = a_.shape().depth <= b_.shape().depth;
    if (a_is_first) a_.prefetch(step);
    b_.prefetch(step);
    if (!a_is_first) a_.prefetch(step);
  }

  void load_bias(const Block& block) {
    bench_.l1_freed.await(bench_.bias_freed, site_);
    const LocalTensor<Bias> row =
        row_in_l1<Bias>(request_.bias, block.column * request_.b.base, block.columns,
                        bench_.l1.advanced(bench_.bias_start), site_);
    bench_.l1_loaded.await(bench_.l1_loaded.mark(site_), site_);
    bench_.l0_freed.await(bench_.bias_table_freed, site_);
    // A length counts 64 bytes on A2 and A3. On the 950 it counts 32, and must be even.
    const int64_t length =
        ceil_div(block.columns * sizeof(Bias), 64) * (__NPU_ARCH__ == 2201 ? 1 : 2);
    AscendC::DataCopy(LocalTensor<Sum>(bench_.bias_table), row,
                      AscendC::DataCopyParams(1, length, 0, 0), site_);
    bench_.bias_freed = bench_.l1_freed.mark(site_);
  }

  void multiply(const LocalTensor<Sum>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                const AscendC::MmadParams& params, bool with_bias) const {
    if (with_bias) {
      AscendC::Mmad(c, a, b, LocalTensor<Sum>(bench_.bias_table), params, site_);
    } else {
      AscendC::Mmad(c, a, b, params, site_);
    }
    if (is_small_product(params.m, params.n)) AscendC::PipeBarrier<PIPE_M>(site_);
  }

  Workbench& bench_;
  const Request& request_;
  Site site_;
  PanelFeed<A> a_;
  PanelFeed<B> b_;
};

}  // namespace ascsim::matmul_api
