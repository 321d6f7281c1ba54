// Takes a Matmul object's requests to the cube core that runs them.
#pragma once

#include "sim/ascendc/base/copy.h"
#include "sim/ascendc/matmul/fence.h"
#include "sim/ascendc/matmul/request.h"

namespace ascsim::matmul_api {

inline constexpr bool kOnCubeCore = g_coreType == AscendC::AIC;

// The library copies a tensor of UB whatever its position is, which DataCopyPad alone would not.
inline AscendC::LocalTensor<uint8_t> bytes_at(AscendC::TPosition position, abi::LocalRef tensor) {
  tensor.position = static_cast<uint8_t>(position);
  return AscendC::LocalTensor<uint8_t>(tensor);
}

using RunRequest = void (*)(const Request& request, int client);

// On a cube core it runs each request at once. On a vector core it sends them to the server, or
// drops them if REGIST_MATMUL_OBJ has not connected it, as in a cube-only kernel.
class Link {
 public:
  // What a client copies through GM, since the server cannot reach its UB.
  enum class Staged { a, b, bias, result, count };

  explicit Link(RunRequest run) : run_(run) {}

  void connect(int object) { object_ = object; }
  bool is_client() const { return object_ >= 0; }
  bool is_active() const { return kOnCubeCore || is_client(); }

  // As is_active(), for a call that computes. Such a call must run on some core.
  bool computes(const char* call, Site site) const {
    if (!is_active()) abi::matmul::require_cube_core(call, site);
    return is_active();
  }

  // Returns the number of its last reply, for await().
  int64_t submit(Request request) {
    if (kOnCubeCore) {
      request.reply = Request::Reply::none;
      request.owner = reinterpret_cast<uintptr_t>(this);
      run_(request, abi::matmul::kAnyClient);
    } else if (is_client()) {
      request.object = object_;
      abi::matmul::send(request.call, &request, sizeof request, request.site);
      if (request.reply == Request::Reply::each_block) promised_ += request.blocks();
      if (request.reply == Request::Reply::at_end) ++promised_;
      if (request.kind == Request::Kind::multiply || request.kind == Request::Kind::keep) {
        inputs_read_ = promised_ + (request.reply == Request::Reply::none ? 1 : 0);
      }
    }
    return promised_;
  }

  void await(int64_t reply, const char* call, Site site) {
    for (; received_ < reply; ++received_) abi::matmul::await_reply(call, object_, site);
  }
  int64_t last_reply() const { return promised_; }

  abi::GmRef staging(Staged what, int64_t bytes, Site site) const {
    return abi::matmul::staging(object_ * static_cast<int>(Staged::count) + static_cast<int>(what),
                                bytes, site);
  }

  // Copies an input from UB to GM. The kernel may change the tensor as soon as this returns.
  abi::GmRef stage(Staged what, const abi::LocalRef& tensor, int64_t bytes, const char* call,
                   Site site) {
    if (inputs_read_ > promised_) {
      Request settle;
      settle.kind = Request::Kind::settle;
      settle.reply = Request::Reply::at_end;
      settle.call = call;
      settle.site = site;
      submit(settle);
    }
    await(inputs_read_, call, site);
    const abi::GmRef gm = staging(what, bytes, site);
    order<AscendC::HardEvent::V_MTE3>(site);
    order<AscendC::HardEvent::MTE2_MTE3>(site);
    AscendC::PipeBarrier<PIPE_MTE3>(site);
    AscendC::DataCopyPad(AscendC::GlobalTensor<uint8_t>(gm),
                         bytes_at(AscendC::TPosition::VECOUT, tensor),
                         AscendC::DataCopyExtParams(1, bytes, 0, 0, 0), site);
    order<AscendC::HardEvent::MTE3_V>(site);
    order<AscendC::HardEvent::MTE3_MTE2>(site);
    return gm;
  }

 private:
  RunRequest run_;
  int object_ = -1;
  int64_t promised_ = 0;  // replies
  int64_t received_ = 0;
  int64_t inputs_read_ = 0;  // the reply after which the server reads no more inputs
};

}  // namespace ascsim::matmul_api
