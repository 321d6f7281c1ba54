// The methods of Matmul that only describe the next product.
#pragma once

#include "sim/ascendc/base/pipe.h"
#include "sim/ascendc/matmul/link.h"
#include "sim/ascendc/matmul/rules.h"
#include "sim/ascendc/matmul/static_tiling.h"

namespace ascsim::matmul_api {

// A MatmulType as a value.
struct MatrixKind {
  template <class Type>
  static constexpr MatrixKind of(CopyIn copy_in = nullptr) {
    return {Type::pos,     Type::format, kBitsOf<typename Type::T>,
            Type::isTrans, Type::layout, copy_in};
  }

  AscendC::TPosition position;
  CubeFormat format;
  int bits;
  bool may_transpose;
  LayoutMode layout;
  CopyIn copy_in;
};

// Matmul's template arguments as values, so that most of its code is compiled only once.
struct ObjectKind {
  MatrixKind a, b, c, bias;
  MatmulApiStaticTiling constants;
};

class Settings {
 public:
  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) {
    whole_ = {m, n, ka, kb, kc};
    restart();
  }
  void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) {
    if (m != -1) single_.m = m;
    if (n != -1) single_.n = n;
    if (k != -1) single_.k = k;
    restart();
  }

  void DisableBias() { next_.bias.is_set = false; }
  void ClearBias() { DisableBias(); }
  void SetQuantScalar(uint64_t scale) {
    next_.scaling = Request::Scaling::scalar;
    next_.scale = scale;
  }
  void SetQuantVector(const AscendC::GlobalTensor<uint64_t>& scales) {
    next_.scaling = Request::Scaling::by_column;
    next_.scales = in_gm(scales.ref());
  }
  void SetQuantVector(const AscendC::LocalTensor<uint64_t>& scales, ASCSIM_SITE) {
    next_.scaling = Request::Scaling::by_column;
    next_.scales = in_l1(scales.ref(), "SetQuantVector", site);
  }
  void SetHF32(bool enabled = false, int32_t transMode = 0) {
    next_.hf32 = enabled;
    next_.hf32_ties_to_zero = transMode == 1;
  }
  void SetUserDefInfo(uint64_t tiling) { next_.callback_tiling = tiling; }
  void SetSelfDefineData(uint64_t data) { next_.callback_data = data; }

  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return sub_block_; }
  // Only older chips need this space.
  void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>& /*buffer*/) {}

 protected:
  Settings(const ObjectKind& kind, RunRequest run) : kind_(kind), link_(run) {}

  void set_tiling(const TCubeTiling* given, const char* call, Site site) {
    if (!link_.is_active()) return;
    TCubeTiling& tiling = tiling_ = given != nullptr ? *given : TCubeTiling{};
    override_with(tiling, kind_.constants);
    require(given != nullptr || tiling.singleCoreM > 0, call, site,
            "needs a TCubeTiling, unless GetMatmulApiTiling has fixed all of it");
    require(tiling.baseM > 0 && tiling.baseN > 0 && tiling.baseK > 0 &&
                tiling.baseM % kFractalRows == 0 && tiling.baseN % kFractalRows == 0 &&
                tiling.baseK % 8 == 0,
            call, site,
            "has a base block of %d x %d x %d, but baseM and baseN must be positive multiples of "
            "16, and baseK of 8",
            tiling.baseM, tiling.baseN, tiling.baseK);
    require(std::min({tiling.stepM, tiling.stepN, tiling.stepKa, tiling.stepKb, tiling.depthA1,
                      tiling.depthB1}) > 0,
            call, site, "has a tiling whose steps and depths are not all positive");
    single_ = {tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK};
    whole_ = {tiling.M, tiling.N, tiling.Ka, tiling.Kb, 0};
    if (given == nullptr && tiling.M == 0) SetOrgShape(single_.m, single_.n, single_.k);
    has_tiling_ = true;
    restart();
  }

  static Source in_gm(const abi::GmRef& gm) { return {gm, abi::LocalRef{}, true, false}; }
  Source in_l1(const abi::LocalRef& tensor, const char* call, Site site) const {
    if (link_.is_client()) abi::not_modelled("a vector core's Matmul with an input in L1", site);
    require(!kOnCubeCore || tensor.space == Space::l1, call, site,
            "on a cube core takes a LocalTensor only in L1");
    return {abi::GmRef{}, tensor, true, true};
  }
  // At most `bytes` of a tensor in UB go to the server.
  Source local(Link::Staged what, const abi::LocalRef& tensor, int64_t bytes, const char* call,
               Site site) {
    if (!link_.is_client() || tensor.space != Space::ub) return in_l1(tensor, call, site);
    return in_gm(link_.stage(what, tensor, std::min(bytes, tensor.bytes), call, site));
  }

  void set_factor(bool is_a, const Source& source, bool is_local, bool transposed, Site site) {
    const MatrixKind& kind = is_a ? kind_.a : kind_.b;
    require(!transposed || kind.may_transpose || !link_.is_active(),
            is_a ? "SetTensorA" : "SetTensorB", site,
            "transposes a matrix whose MatmulType does not allow it, which gives wrong values");
    (is_a ? next_.a : next_.b).source = source;
    (is_a ? a_ : b_) = {transposed, is_local};
    restart();
  }
  void set_local_factor(bool is_a, const abi::LocalRef& tensor, bool transposed, Site site) {
    // The kernel may yet change the shape, up to that of the tiling.
    const int64_t outer =
        is_a ? std::max(single_.m, tiling_.singleCoreM) : std::max(single_.n, tiling_.singleCoreN);
    const int64_t depth = std::max(single_.k, tiling_.singleCoreK);
    const MatrixKind& kind = is_a ? kind_.a : kind_.b;
    const OperandForm form = form_of(is_a, transposed);
    const int64_t bytes =
        kind.format == CubeFormat::NZ ? form.block_bytes(outer, depth) : form.bytes(outer * depth);
    const Source source = local(is_a ? Link::Staged::a : Link::Staged::b, tensor, bytes,
                                is_a ? "SetTensorA" : "SetTensorB", site);
    set_factor(is_a, source, /*is_local=*/true, transposed, site);
  }
  void set_bias(const Source& source, Site site) {
    if (tiling_.isBias != 0 && kind_.constants.cfg.enableSetBias) {
      next_.bias = source;
    } else if (link_.is_active()) {
      abi::matmul::warn("SetBias",
                        "has no effect, since the tiling or the config turns the bias off", site);
    }
  }

  // All of a request but what it is to do. The matrices need not be set.
  Request describe(const char* call, Site site) const {
    require(has_tiling_, call, site, "comes before Init or REGIST_MATMUL_OBJ has given a tiling");
    require(std::min({single_.m, single_.n, single_.k}) >= 0, call, site,
            "has a negative shape, %d x %d x %d", single_.m, single_.n, single_.k);
    const MatmulConfig& config = kind_.constants.cfg;
    Request request = next_;
    request.call = call;
    request.site = site;
    request.depth = single_.k;
    request.base_depth = tiling_.baseK;
    request.n_first = tiling_.iterateOrder == 1;
    request.loads_panels = config.doMultiDataLoad || config.doSpecialMDL;
    request.doubles_l0c = tiling_.dbL0C == 2;
    request.uses_unit_flag = config.enUnitFlag;
    request.relu = config.enableRelu;
    request.has_constant_tiling = kind_.constants.singleCoreK > 0;
    request.result = {kind_.c.format, kind_.c.bits / 8, config.isEnableChannelSplit};
    describe_factor(request, /*is_a=*/true);
    describe_factor(request, /*is_a=*/false);
    return request;
  }

  // Of C in GM.
  int64_t result_pitch(const ResultForm& form) const {
    return form.pitch(whole_.m, whole_.kc != 0 ? whole_.kc : whole_.n);
  }

  void restart() {
    ++next_.pass;
    begun_ = 0;
  }

  ObjectKind kind_;
  Link link_;
  TCubeTiling tiling_{};
  struct {
    int32_t m, n, k;
  } single_{};
  struct {
    int32_t m, n, ka, kb, kc;
  } whole_{};
  int64_t begun_ = 0;  // the blocks that Iterate has begun in this pass

 private:
  struct Given {
    bool transposed = false;
    bool is_local = false;  // it holds only this core's share, and not the whole matrix
  };

  OperandForm form_of(bool is_a, bool transposed) const {
    const MatrixKind& kind = is_a ? kind_.a : kind_.b;
    return {kind.bits, (transposed != (kind.format == CubeFormat::COLUMN_MAJOR)) == is_a};
  }

  void describe_factor(Request& request, bool is_a) const {
    const MatrixKind& kind = is_a ? kind_.a : kind_.b;
    const Given& given = is_a ? a_ : b_;
    Factor& factor = is_a ? request.a : request.b;
    factor.form = form_of(is_a, factor.source.is_set ? given.transposed : kind.may_transpose);
    factor.is_nz = kind.format == CubeFormat::NZ || factor.source.in_l1;
    factor.outer = is_a ? single_.m : single_.n;
    factor.base = is_a ? tiling_.baseM : tiling_.baseN;
    factor.caching = is_a ? Caching{tiling_.stepM, tiling_.stepKa, tiling_.depthA1}
                          : Caching{tiling_.stepN, tiling_.stepKb, tiling_.depthB1};
    factor.doubles_l0 = (is_a ? tiling_.dbL0A : tiling_.dbL0B) == 2;
    factor.copy_in = kind.copy_in;

    const bool is_share =
        given.is_local && !(__NPU_ARCH__ == 3510 && request.loads_panels && factor.source.in_l1);
    const int64_t outer = is_share ? factor.outer : is_a ? whole_.m : whole_.n;
    const int64_t depth = is_share ? single_.k : is_a ? whole_.ka : whole_.kb;
    const OperandForm form = factor.form;
    if (!factor.is_nz) {
      factor.pitch = form.depth_is_rows ? outer : depth;
      return;
    }
    const int64_t row_unit = factor.source.in_l1 ? form.square() : kFractalRows;
    factor.pitch = form.depth_is_rows ? round_up(depth, row_unit) : round_up(outer, kFractalRows);
    require((factor.outer <= factor.base || factor.base % form.outer_unit() == 0) &&
                (single_.k <= tiling_.baseK || tiling_.baseK % form.depth_unit() == 0),
            request.call, request.site, "has base blocks that split the fractals of an NZ matrix");
  }

  Request next_;
  Given a_, b_;
  uint8_t sub_block_ = 0;
  bool has_tiling_ = false;
};

}  // namespace ascsim::matmul_api
