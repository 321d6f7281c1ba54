// The methods of Matmul that compute several products of one shape.
#pragma once

#include "sim/ascendc/matmul/iteration.h"

namespace ascsim::matmul_api {

// Where the matrices of a batch lie, in elements. Each has `rows` x `columns`.
struct BatchLayout {
  LayoutMode mode;
  int64_t batches;  // B
  int64_t rows;     // S
  int64_t heads;    // N x G
  int64_t columns;  // D

  bool is_interleaved() const { return mode == LayoutMode::BSNGD || mode == LayoutMode::SBNGD; }
  int64_t pitch() const { return (mode == LayoutMode::SBNGD ? batches : 1) * heads * columns; }
  // Of an interleaved layout.
  int64_t start_of(int64_t index) const {
    if (mode == LayoutMode::SBNGD) return index * columns;
    return index / heads * rows * pitch() + index % heads * columns;
  }
};

class Batches : public Iteration {
 public:
  void SetBatchNum(int32_t a, int32_t b) { counts_ = {a, b}; }
  void WaitIterateBatch(ASCSIM_SITE) { claim_reply("WaitIterateBatch", site); }

 protected:
  using Iteration::Iteration;

  struct Counts {
    int64_t a = 0;
    int64_t b = 0;
  };
  // In elements. With 0, the layout decides.
  struct Strides {
    int64_t a = 0;
    int64_t b = 0;
  };

  // The batch that follows `earlier` batches of the same counts.
  Request start_batch(const char* call, Counts counts, Strides strides, int64_t earlier,
                      const abi::GmRef& c, Site site) {
    restart();
    Request request = start(call, site);
    const TCubeTiling& t = tiling_;
    const int64_t count = std::max(counts.a, counts.b);
    require(kind_.a.layout != LayoutMode::NONE && kind_.b.layout != LayoutMode::NONE, call, site,
            "needs a LayoutMode in the MatmulType of A and of B");
    require(std::min(counts.a, counts.b) > 0 && count % std::min(counts.a, counts.b) == 0, call,
            site, "has batches of %ld and %ld, but one must be a positive multiple of the other",
            counts.a, counts.b);
    if (kind_.c.layout != LayoutMode::NORMAL && t.CLayoutInfoG == 1 &&
        std::max(t.ALayoutInfoG, t.BLayoutInfoG) > 1) {
      abi::not_modelled("a batch of Matmul that sums over the G axis", site);
    }
    Batch& batch = request.batch;
    batch = {count, count / counts.a, count / counts.b};
    batch.a_stride = place(request, request.a, strides.a, earlier * counts.a,
                           {kind_.a.layout, t.ALayoutInfoB, t.ALayoutInfoS,
                            int64_t{t.ALayoutInfoN} * t.ALayoutInfoG, t.ALayoutInfoD});
    batch.b_stride = place(request, request.b, strides.b, earlier * counts.b,
                           {kind_.b.layout, t.BLayoutInfoB, t.BLayoutInfoS,
                            int64_t{t.BLayoutInfoN} * t.BLayoutInfoG, t.BLayoutInfoD});
    if (kind_.constants.cfg.isBiasBatch) batch.bias_stride = single_.n * kind_.bias.bits / 8;
    request.bias.advance(earlier * count * batch.bias_stride);

    const ResultForm& form = request.result;
    const BatchLayout layout{kind_.c.layout, t.CLayoutInfoB, t.CLayoutInfoS1,
                             int64_t{t.CLayoutInfoN} * t.CLayoutInfoG, t.CLayoutInfoS2};
    if (layout.is_interleaved() && kind_.c.position == AscendC::TPosition::GM) {
      batch.c_stride = layout.columns * form.element_bytes;
      request.to = {c.advanced(layout.start_of(earlier * count) * form.element_bytes),
                    layout.pitch()};
    } else {
      batch.c_stride = form.packed_bytes(single_.m, single_.n);
      request.to = {c.advanced(earlier * count * batch.c_stride), form.pitch(single_.m, single_.n)};
    }
    return request;
  }

  // On a cube core, the two arguments that count the batches mean enPartialSum and enAtomic.
  void iterate_batch(const abi::GmRef& c, Counts counts, Strides strides, bool adds, uint8_t atomic,
                     Waiting waiting, Site site) {
    if (!link_.computes("IterateBatch", site)) return;
    if (kOnCubeCore) {
      adds = counts.a != 0;
      atomic = counts.b;
      counts = counts_.a != 0 ? counts_ : counts_in_tiling();
    }
    if (adds) abi::not_modelled("IterateBatch with enPartialSum", site);
    Request request = start_batch("IterateBatch", counts, strides, 0, c, site);
    request.to.atomic = atomic;
    submit(request, waiting);
  }

  void iterate_batch(const abi::LocalRef& c, Counts counts, Strides strides, bool adds, Site site) {
    if (!link_.computes("IterateBatch", site)) return;
    require_ub(c, site);
    const int64_t bytes = batch_bytes(counts, site);
    const abi::GmRef staged = link_.staging(Link::Staged::result, bytes, site);
    iterate_batch(staged, counts, strides, adds, 0, Waiting::now, site);
    copy_to_ub(c, staged, {1, bytes, 0, 0, 0}, /*orders_vector=*/true, site);
  }

  // The results go to the workspace.
  void iterate_batches(int64_t loops, Counts counts, Strides strides, Waiting waiting, Site site) {
    if (!link_.computes("IterateNBatch", site)) return;
    require(workspace_.base != nullptr, "IterateNBatch", site, "needs SetWorkspace first");
    replies_before_batches_ = link_.last_reply();
    taken_batches_ = 0;
    batches_ = loops;
    for (int64_t loop = 0; loop < loops; ++loop) {
      Request request = start_batch("IterateNBatch", counts, strides, loop, workspace_, site);
      request.reply = Request::Reply::at_end;
      submit(request, loop + 1 == loops ? waiting : Waiting::never);
    }
  }

  abi::GmRef get_batch(Counts counts, Site site) {
    if (!link_.is_active()) return workspace_;
    require(taken_batches_ < batches_, "GetBatchTensorC", site,
            "asks for more than the %ld batches of IterateNBatch", batches_);
    if (link_.is_client()) {
      link_.await(replies_before_batches_ + taken_batches_ + 1, "GetBatchTensorC", site);
    }
    return workspace_.advanced(taken_batches_++ * batch_bytes(counts, site));
  }

  int64_t batch_bytes(Counts counts, Site site) const {
    return std::max(counts.a, counts.b) *
           describe("IterateBatch", site).result.packed_bytes(single_.m, single_.n);
  }

 private:
  Counts counts_in_tiling() const {
    if (kind_.a.layout == LayoutMode::NORMAL) return {tiling_.ALayoutInfoB, tiling_.BLayoutInfoB};
    const int64_t groups = std::max({tiling_.ALayoutInfoG, tiling_.BLayoutInfoG, 1});
    return {tiling_.BatchNum * tiling_.ALayoutInfoG / groups,
            tiling_.BatchNum * tiling_.BLayoutInfoG / groups};
  }

  // Points the factor at matrix `first`, and returns the bytes from one matrix to the next.
  static int64_t place(const Request& request, Factor& factor, int64_t stride, int64_t first,
                       const BatchLayout& layout) {
    const OperandForm form = factor.form;
    const int64_t rows = form.depth_is_rows ? request.depth : factor.outer;
    const int64_t columns = form.depth_is_rows ? factor.outer : request.depth;
    if (layout.is_interleaved()) {
      factor.pitch = layout.pitch();
      factor.source.advance(form.bytes(layout.start_of(first)));
      return form.bytes(stride != 0 ? stride : layout.columns);
    }
    if (!factor.source.in_l1) factor.pitch = factor.is_nz ? round_up(rows, kFractalRows) : columns;
    if (stride == 0) stride = factor.pitch * (factor.is_nz ? round_up(columns, form.c0()) : rows);
    factor.source.advance(form.bytes(first * stride));
    return form.bytes(stride);
  }

  Counts counts_;
  int64_t batches_ = 0;
  int64_t taken_batches_ = 0;
  int64_t replies_before_batches_ = 0;
};

}  // namespace ascsim::matmul_api
