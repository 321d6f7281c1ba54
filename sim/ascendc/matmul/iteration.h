// The methods of Matmul that compute one product, whole or block by block.
#pragma once

#include "sim/ascendc/matmul/settings.h"

namespace ascsim::matmul_api {

class Iteration : public Settings {
 public:
  template <class T>
  void SetWorkspace(const AscendC::GlobalTensor<T>& workspace) {
    workspace_ = workspace.ref();
  }
  template <class T>
  void SetWorkspace(const T* workspace, int /*elements*/) {
    workspace_ = gm_ref(workspace);
  }

  void WaitIterateAll(ASCSIM_SITE) { claim_reply("WaitIterateAll", site); }
  void WaitGetTensorC(ASCSIM_SITE) {
    if (link_.is_client()) order<AscendC::HardEvent::MTE2_V>(site);
  }
  void End(ASCSIM_SITE) {
    restart();
    if (!link_.is_active() || (link_.is_client() && !is_kept_)) return;
    Request request;
    request.kind = Request::Kind::end;
    request.call = "End";
    request.site = site;
    link_.submit(request);
    is_kept_ = false;
  }

 protected:
  using Settings::Settings;

  // What the caller of a method does about its end.
  enum class Waiting { now, later, never };

  Request start(const char* call, Site site) {
    const Request request = describe(call, site);
    require(request.a.source.is_set && request.b.source.is_set, call, site,
            "comes before SetTensorA or SetTensorB");
    abi::matmul::work(abi::matmul::Work::call, site);
    return request;
  }

  void submit(Request request, Waiting waiting) {
    require(request.to.atomic <= 3, request.call, request.site,
            "has enAtomic = %d, which must lie in 0..3", request.to.atomic);
    if (waiting != Waiting::never) request.reply = Request::Reply::at_end;
    const int64_t reply = link_.submit(request);
    if (waiting == Waiting::now) link_.await(reply, request.call, request.site);
    if (waiting == Waiting::later) ++unclaimed_;
  }

  void claim_reply(const char* call, Site site) {
    if (!link_.is_client()) return;
    require(unclaimed_ > 0, call, site,
            "would wait for ever, since no asynchronous call has asked to be waited for");
    link_.await(link_.last_reply() - --unclaimed_, call, site);
  }

  void iterate_all(const abi::GmRef& c, uint8_t atomic, bool packed, Waiting waiting, bool is_fake,
                   Site site) {
    if (!link_.computes("IterateAll", site)) return;
    restart();
    Request request = is_fake ? describe("IterateAll", site) : start("IterateAll", site);
    if (is_fake) request.kind = Request::Kind::settle;
    request.to = {c, packed ? 0 : result_pitch(request.result), atomic};
    submit(request, waiting);
  }

  void iterate_all(const abi::LocalRef& c, Site site) {
    if (!link_.computes("IterateAll", site)) return;
    require_ub(c, site);
    restart();
    Request request = start("IterateAll", site);
    const ResultForm& form = request.result;
    const int64_t bytes = form.packed_bytes(single_.m, single_.n);
    request.to = {link_.staging(Link::Staged::result, bytes, site),
                  form.pitch(single_.m, single_.n)};
    submit(request, Waiting::now);
    copy_to_ub(c, request.to.gm, {1, bytes, 0, 0, 0}, /*orders_vector=*/true, site);
  }

  bool iterate(bool is_sync, bool adds, const abi::LocalRef& user_sums, Site site) {
    if (!link_.computes("Iterate", site)) return false;
    if (begun_ == 0) {
      current_ = start("Iterate", site);
      taken_ = taken_bytes_ = 0;
      is_streaming_ = false;
    }
    if (current_.depth == 0 || begun_ >= current_.blocks()) return false;
    const bool is_one_block = current_.blocks() == 1;
    require(!adds || is_one_block, "Iterate", site,
            "can add a partial sum only if the core's share of C is one base block");
    current_.site = site;
    current_.only_block = begun_++;
    // A server's L0C serves both clients. So it keeps a block only if a partial sum may follow, and
    // otherwise computes the block when it is asked for.
    is_kept_ = kOnCubeCore || is_one_block;
    if (is_kept_) {
      Request request = current_;
      request.kind = Request::Kind::keep;
      request.adds_to_kept = adds;
      request.user_sums = user_sums;
      request.uses_unit_flag &= !is_one_block;
      submit(request, Waiting::never);
    } else if (!is_sync && begun_ == 1 && kind_.c.position != AscendC::TPosition::GM) {
      stream_blocks();
    }
    return true;
  }

  // `also` gets the block packed, if it has a base.
  void get_block(bool is_sync, const abi::GmRef& c, uint8_t atomic, bool packed,
                 const abi::GmRef& also, Site site) {
    if (!link_.is_active()) return;
    if (is_streaming_) abi::not_modelled("GetTensorC to GM for an asynchronous C in UB", site);
    Request request = next_block(is_sync, site);
    request.to = {c, packed ? 0 : result_pitch(request.result), atomic};
    request.also_to.gm = also;
    submit(request, Waiting::now);
  }

  // Returns where the next block lies in GM, packed.
  abi::GmRef get_block_in_gm(bool is_sync, const abi::GmRef& buffer, Site site) {
    if (!link_.is_active()) return buffer;
    if (!is_streaming_) {
      const abi::GmRef to = buffer.base != nullptr ? buffer : block_staging(site);
      get_block(is_sync, to, 0, /*packed=*/true, {}, site);
      return to;
    }
    const Block block = next_block(/*is_sync=*/false, site).block(taken_ - 1);
    link_.await(replies_before_stream_ + taken_, "GetTensorC", site);
    const abi::GmRef at = stream_.advanced(taken_bytes_);
    taken_bytes_ += current_.result.packed_bytes(block.rows, block.columns);
    return at;
  }

  abi::GmRef block_staging(Site site) const {
    return link_.staging(Link::Staged::result,
                         current_.result.packed_bytes(current_.a.base, current_.b.base), site);
  }

  // Brings the block that was taken last from `from`, where it is packed.
  void block_to_ub(bool is_sync, const abi::LocalRef& c, const abi::GmRef& from, bool packed,
                   Site site) const {
    const Block block = current_.block(taken_ - 1);
    const ResultForm& form = current_.result;
    const int64_t bytes = form.packed_bytes(block.rows, block.columns);
    if (packed) return copy_to_ub(c, from, {1, bytes, 0, 0, 0}, is_sync, site);
    const int64_t pitch =
        form.pitch(current_.a.outer, whole_.kc != 0 ? whole_.kc : current_.b.outer);
    const abi::LocalRef to = c.advanced(
        form.offset_bytes(block.row * current_.a.base, block.column * current_.b.base, pitch));
    const int64_t unit = form.element_bytes * (form.is_nz() ? form.c0() : 1);
    const int64_t line = form.pitch(block.rows, block.columns) * unit;
    if (line == pitch * unit) return copy_to_ub(to, from, {1, bytes, 0, 0, 0}, is_sync, site);
    require(pitch * unit % kBlockBytes == 0, "GetTensorC", site,
            "needs the rows of a C in UB to be multiples of 32 bytes, or the format ND_ALIGN");
    copy_to_ub(to, from, {bytes / line, line, 0, (pitch * unit - line) / kBlockBytes, 0}, is_sync,
               site);
  }

  void require_ub(const abi::LocalRef& c, Site site) const {
    if (kOnCubeCore) abi::not_modelled("a cube core's own Matmul with C in a LocalTensor", site);
    if (c.space != Space::ub) abi::not_modelled("Matmul with C in L1", site);
  }

  static void copy_to_ub(const abi::LocalRef& to, const abi::GmRef& from,
                         const AscendC::DataCopyExtParams& params, bool orders_vector, Site site) {
    order<AscendC::HardEvent::V_MTE2>(site);
    AscendC::DataCopyPad(bytes_at(AscendC::TPosition::VECIN, to),
                         AscendC::GlobalTensor<uint8_t>(from), params,
                         AscendC::DataCopyPadExtParams<uint8_t>(), site);
    // The next message must not let the server overwrite what this still reads.
    order<AscendC::HardEvent::MTE2_MTE3>(site);
    if (orders_vector) order<AscendC::HardEvent::MTE2_V>(site);
  }

  abi::GmRef workspace_;

 private:
  // The server computes all blocks into the workspace, and tells of each.
  void stream_blocks() {
    require(workspace_.base != nullptr, "Iterate", current_.site,
            "needs SetWorkspace first, since it is asynchronous");
    Request request = current_;
    request.only_block = -1;
    request.to.gm = stream_ = workspace_;
    request.reply = Request::Reply::each_block;
    replies_before_stream_ = link_.last_reply();
    link_.submit(request);
    is_streaming_ = true;
  }

  Request next_block(bool is_sync, Site site) {
    require(current_.only_block >= 0, "GetTensorC", site, "comes before Iterate");
    // One asynchronous Iterate stands for all the blocks.
    taken_ = is_sync || is_kept_ ? current_.only_block + 1 : taken_ + 1;
    require(taken_ <= current_.blocks(), "GetTensorC", site,
            "asks for more than the %ld blocks of C", current_.blocks());
    Request request = current_;
    request.call = "GetTensorC";
    request.site = site;
    request.only_block = taken_ - 1;
    request.kind = is_kept_ ? Request::Kind::collect : Request::Kind::multiply;
    return request;
  }

  Request current_;  // the product that Iterate works through
  bool is_kept_ = false;
  bool is_streaming_ = false;
  abi::GmRef stream_;
  int64_t replies_before_stream_ = 0;
  int64_t taken_ = 0;  // blocks
  int64_t taken_bytes_ = 0;
  int64_t unclaimed_ = 0;  // replies that the kernel has yet to wait for
};

}  // namespace ascsim::matmul_api
