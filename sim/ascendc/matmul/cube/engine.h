// Runs requests on a cube core.
#pragma once

#include "sim/ascendc/matmul/cube/block_product.h"
#include "sim/ascendc/matmul/cube/l1_layout.h"
#include "sim/ascendc/matmul/cube/sum_places.h"

namespace ascsim::matmul_api {

template <class A, class B, class C, class Bias>
class Engine {
 public:
  // `client` gets the replies that the request asks for.
  static void run(const Request& request, int client) {
    Engine(request, client).run();
    if (request.reply == Request::Reply::at_end) {
      reply(request, client, request.kind == Request::Kind::settle ? PIPE_M : PIPE_FIX);
    }
  }

 private:
  Engine(const Request& request, int client)
      : request_(request), client_(client), bench_(Workbench::of_this_core(request.site)) {}

  static void reply(const Request& request, int client, pipe_t pipe) {
    abi::matmul::reply(request.call, client, request.object, pipe, request.site);
  }

  void run() {
    const Site site = request_.site;
    if (request_.kind == Request::Kind::settle) return;
    if (request_.kind == Request::Kind::end) return bench_.finish(site);
    if (request_.a.outer == 0 || request_.b.outer == 0 || request_.depth == 0) return;
    take_over_l1(bench_, request_,
                 reserve_memory(bench_, request_, request_.bias.is_set ? sizeof(Bias) : 0));
    // An earlier request may have written the same part of C.
    if (request_.kind != Request::Kind::keep) AscendC::PipeBarrier<PIPE_FIX>(site);
    if (request_.kind == Request::Kind::collect) return collect();

    if (request_.hf32) {
      AscendC::SetHF32Mode(AscendC::HF32Mode::ENABLE, site);
      AscendC::SetHF32TransMode(request_.hf32_ties_to_zero ? AscendC::HF32TransMode::NEAREST_ZERO
                                                           : AscendC::HF32TransMode::NEAREST_EVEN,
                                site);
    }
    if (request_.kind == Request::Kind::keep) {
      keep();
    } else {
      multiply_batch();
    }
    if (request_.hf32) {
      AscendC::SetHF32Mode(AscendC::HF32Mode::DISABLE, site);
      AscendC::SetHF32TransMode(AscendC::HF32TransMode::NEAREST_EVEN, site);
    }
  }

  void keep() {
    const SumPlaces places(bench_, request_);
    const bool is_users = request_.user_sums.region != abi::LocalRef::kNoMemory;
    const Block block = request_.block(request_.only_block);
    const Sums sums = request_.adds_to_kept && !is_users ? places.kept() : places.place(block);
    if (request_.adds_to_kept && !is_users) {
      require(sums.block.rows == block.rows && sums.block.columns == block.columns &&
                  !sums.has_unit_flag,
              request_.call, request_.site, "adds a partial sum to a block of another shape");
      bench_.l0c_freed.await_all(request_.site);
    }
    BlockProduct<A, B, Bias>(bench_, request_).compute(sums, request_.adds_to_kept);
    if (!is_users && !request_.adds_to_kept) places.keep(sums);
  }

  void collect() {
    Sums& sums = SumPlaces(bench_, request_).kept();
    ResultWriter<SumOf<A>, C>(bench_, request_).write(sums);
    if (sums.has_unit_flag) sums.owner = 0;
  }

  void multiply_batch() {
    const Batch& batch = request_.batch;
    for (int64_t index = 0; index < batch.count; ++index) {
      Request one = request_;
      one.a.source.advance(index / batch.a_repeats * batch.a_stride);
      one.b.source.advance(index / batch.b_repeats * batch.b_stride);
      one.bias.advance(index * batch.bias_stride);
      one.to.gm = one.to.gm.advanced(index * batch.c_stride);
      multiply(one);
    }
  }

  void multiply(const Request& request) {
    BlockProduct<A, B, Bias> product(bench_, request);
    ResultWriter<SumOf<A>, C> writer(bench_, request);
    const bool is_one = request.only_block >= 0;
    for (int64_t index = 0; index < (is_one ? 1 : request.blocks()); ++index) {
      const Block block = is_one ? request.block(request.only_block) : nth_block(request, index);
      const Sums sums = SumPlaces(bench_, request).place(block);
      product.compute(sums, /*adds=*/false);
      writer.write(sums);
      if (request.reply == Request::Reply::each_block) reply(request, client_, PIPE_FIX);
    }
  }

  // Where the order cannot be seen, it finishes the blocks of one step before it moves on.
  static Block nth_block(const Request& request, int64_t index) {
    if (request.to.pitch == 0) return request.block(index);
    const Factor& slow = request.n_first ? request.a : request.b;
    const int64_t across = (request.n_first ? request.b : request.a).outer_blocks();
    const int64_t first = index / (slow.caching.outer_step * across) * slow.caching.outer_step;
    const int64_t width = std::min(slow.caching.outer_step, slow.outer_blocks() - first);
    const int64_t within = index - first * across;
    return request.block((first + within % width) * across + within / width);
  }

  const Request& request_;
  int client_;
  Workbench& bench_;
};

}  // namespace ascsim::matmul_api
