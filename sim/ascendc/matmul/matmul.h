// The Matmul object. docs/matmul.md describes it, and docs/development.md this folder.
#pragma once

#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/matmul/batches.h"
#include "sim/ascendc/matmul/config_parts.h"
#ifdef __DAV_CUBE__
#include "sim/ascendc/matmul/cube/engine.h"
#endif

namespace ascsim::matmul_api {

class Registration;

template <class A, class B, class C, class Bias>
constexpr RunRequest engine_for() {
#ifdef __DAV_CUBE__
  return &Engine<A, B, C, Bias>::run;
#else
  return nullptr;
#endif
}

// Takes the L1 that a tiling needs, before the kernel's later buffers do.
inline void reserve_for([[maybe_unused]] const Request& request,
                        [[maybe_unused]] int64_t bias_element_bytes) {
#ifdef __DAV_CUBE__
  reserve_memory(Workbench::of_this_core(request.site), request, bias_element_bytes);
#endif
}

}  // namespace ascsim::matmul_api

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class Matmul : public ascsim::matmul_api::Batches {
  using SrcAT = typename A::T;
  using SrcBT = typename B::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;
  using MatrixKind = ascsim::matmul_api::MatrixKind;

 public:
  Matmul() : Batches(kind(), engine()) {}
  ~Matmul() {
    if (ascsim::matmul_api::kOnCubeCore && is_begun_) End(site_of_init_);
  }

  [[gnu::always_inline]] void Init(const TCubeTiling* tiling, TPipe* /*pipe*/ = nullptr,
                                   ASCSIM_SITE) {
    refuse_what_is_not_modelled(site);
    set_tiling(tiling, "Matmul's Init", site);
    if (!ascsim::matmul_api::kOnCubeCore) return;
    // A constant tiling only allows a bias, so that takes its memory when it comes.
    const bool has_bias = tiling_.isBias != 0 && kind_.constants.isBias < 0;
    ascsim::matmul_api::reserve_for(describe("Matmul's Init", site), has_bias ? sizeof(BiasT) : 0);
    is_begun_ = true;
    site_of_init_ = site;
  }

  void SetTensorA(const GlobalTensor<SrcAT>& a, bool transposed = false, ASCSIM_SITE) {
    set_factor(/*is_a=*/true, in_gm(a.ref()), /*is_local=*/false, transposed, site);
  }
  void SetTensorA(const LocalTensor<SrcAT>& a, bool transposed = false, ASCSIM_SITE) {
    set_local_factor(/*is_a=*/true, a.ref(), transposed, site);
  }
  void SetTensorB(const GlobalTensor<SrcBT>& b, bool transposed = false, ASCSIM_SITE) {
    set_factor(/*is_a=*/false, in_gm(b.ref()), /*is_local=*/false, transposed, site);
  }
  void SetTensorB(const LocalTensor<SrcBT>& b, bool transposed = false, ASCSIM_SITE) {
    set_local_factor(/*is_a=*/false, b.ref(), transposed, site);
  }
  void SetBias(const GlobalTensor<BiasT>& bias, ASCSIM_SITE) { set_bias(in_gm(bias.ref()), site); }
  void SetBias(const LocalTensor<BiasT>& bias, ASCSIM_SITE) {
    const int64_t elements =
        int64_t{std::max(single_.n, tiling_.singleCoreN)} * std::max(tiling_.BatchNum, 1);
    set_bias(local(ascsim::matmul_api::Link::Staged::bias, bias.ref(), elements * sizeof(BiasT),
                   "SetBias", site),
             site);
  }

  template <bool sync = true>
  void IterateAll(const GlobalTensor<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  bool waitIterateAll = false, bool fakeMsg = false, ASCSIM_SITE) {
    iterate_all(c.ref(), enAtomic, enSequentialWrite, waiting(sync, waitIterateAll), fakeMsg, site);
  }
  template <bool sync = true>
  void IterateAll(const LocalTensor<DstT>& c, uint8_t /*enAtomic*/ = 0, ASCSIM_SITE) {
    iterate_all(c.ref(), site);
  }

  template <bool sync = true>
  [[gnu::always_inline]] bool Iterate(bool enPartialSum = false, ASCSIM_SITE) {
    constexpr MatmulConfig options = kind().constants.cfg;
    if (options.scheduleType == ScheduleType::OUTER_PRODUCT) {
      ASCSIM_NOT_MODELLED("Iterate with ScheduleType::OUTER_PRODUCT");
    }
    return iterate(sync, enPartialSum, {}, site);
  }
  template <bool sync = true, class T>
  bool Iterate(bool enPartialSum, const LocalTensor<T>& sums, ASCSIM_SITE) {
    static_assert(C::pos == TPosition::CO1, "this form of Iterate needs C at TPosition::CO1");
    if (link_.is_client()) ascsim::abi::not_modelled("a vector core's Matmul with C in L0C", site);
    return iterate(sync, enPartialSum, sums.ref(), site);
  }

  template <bool sync = true>
  void GetTensorC(const GlobalTensor<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  ASCSIM_SITE) {
    get_block(sync, c.ref(), enAtomic, enSequentialWrite, {}, site);
  }
  template <bool sync = true>
  void GetTensorC(const LocalTensor<DstT>& c, uint8_t /*enAtomic*/ = 0,
                  bool enSequentialWrite = false, ASCSIM_SITE) {
    if (!link_.is_active()) return;
    require_ub(c.ref(), site);
    block_to_ub(sync, c.ref(), get_block_in_gm(sync, {}, site), enSequentialWrite, site);
  }
  template <bool sync = true>
  void GetTensorC(const GlobalTensor<DstT>& gm, const LocalTensor<DstT>& ub, uint8_t enAtomic = 0,
                  bool enSequentialWrite = false, ASCSIM_SITE) {
    if (!link_.is_active()) return;
    require_ub(ub.ref(), site);
    const ascsim::abi::GmRef staged = block_staging(site);
    get_block(sync, gm.ref(), enAtomic, enSequentialWrite, staged, site);
    block_to_ub(sync, ub.ref(), staged, enSequentialWrite, site);
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetTensorC(uint8_t /*enAtomic*/ = 0, bool /*enSequentialWrite*/ = false,
                                ASCSIM_SITE) {
    return GlobalTensor<DstT>(get_block_in_gm(sync, workspace_, site));
  }
  void AsyncGetTensorC(const LocalTensor<DstT>& c, ASCSIM_SITE) {
    GetTensorC<false>(c, 0, /*enSequentialWrite=*/true, site);
  }

  template <bool sync = true, bool waitIterateBatch = false>
  void IterateBatch(const GlobalTensor<DstT>& c, uint32_t batchA, uint32_t batchB,
                    bool /*enSequentialWrite*/, uint32_t strideA = 0, uint32_t strideB = 0,
                    uint32_t /*strideC*/ = 0, bool enPartialSum = false, uint8_t enAtomic = 0,
                    ASCSIM_SITE) {
    iterate_batch(c.ref(), {batchA, batchB}, {strideA, strideB}, enPartialSum, enAtomic,
                  waiting(sync, waitIterateBatch), site);
  }
  template <bool sync = true>
  void IterateBatch(const LocalTensor<DstT>& c, uint32_t batchA, uint32_t batchB,
                    bool /*enSequentialWrite*/, uint32_t strideA = 0, uint32_t strideB = 0,
                    uint32_t /*strideC*/ = 0, bool enPartialSum = false, uint8_t /*enAtomic*/ = 0,
                    ASCSIM_SITE) {
    iterate_batch(c.ref(), {batchA, batchB}, {strideA, strideB}, enPartialSum, site);
  }
  template <bool sync = true, bool waitIterateBatch = false>
  void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB,
                     bool /*enSequentialWrite*/, uint32_t strideA = 0, uint32_t strideB = 0,
                     uint32_t /*strideC*/ = 0, ASCSIM_SITE) {
    iterate_batches(batchLoop, {batchA, batchB}, {strideA, strideB},
                    waiting(sync, waitIterateBatch), site);
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetBatchTensorC(uint32_t batchA, uint32_t batchB,
                                     bool /*enSequentialWrite*/ = false, ASCSIM_SITE) {
    return GlobalTensor<DstT>(get_batch({batchA, batchB}, site));
  }
  template <bool sync = true>
  void GetBatchTensorC(const LocalTensor<DstT>& c, uint32_t batchA, uint32_t batchB,
                       bool /*enSequentialWrite*/ = false, ASCSIM_SITE) {
    if (!link_.is_active()) return;
    require_ub(c.ref(), site);
    copy_to_ub(c.ref(), get_batch({batchA, batchB}, site),
               {1, batch_bytes({batchA, batchB}, site), 0, 0, 0}, /*orders_vector=*/true, site);
  }

  [[gnu::always_inline]] void SetTensorA(SrcAT /*scalar*/, ASCSIM_SITE) {
    ASCSIM_NOT_MODELLED("SetTensorA with a scalar");
  }
  [[gnu::always_inline]] void SetTensorB(SrcBT /*scalar*/, ASCSIM_SITE) {
    ASCSIM_NOT_MODELLED("SetTensorB with a scalar");
  }
#define ASCSIM_METHOD(Name) \
  ASCSIM_REFUSING_OVERLOAD(Name, ASCSIM_NOT_MODELLED("Matmul::" #Name), bool...)
  // clang-format off
  ASCSIM_METHOD(SetAntiQuantScalar) ASCSIM_METHOD(SetAntiQuantVector) ASCSIM_METHOD(SetSparseIndex)
  ASCSIM_METHOD(SetTensorScaleA) ASCSIM_METHOD(SetTensorScaleB) ASCSIM_METHOD(GetOffsetC)
  ASCSIM_METHOD(GetBatchC)
  // clang-format on
#undef ASCSIM_METHOD

          private : friend class ascsim::matmul_api::Registration;

  static constexpr ascsim::matmul_api::ObjectKind constant_kind() {
    return {MatrixKind::of<A>(Callbacks::CopyA1Ptr), MatrixKind::of<B>(Callbacks::CopyB1Ptr),
            MatrixKind::of<C>(), MatrixKind::of<Bias>(),
            ascsim::matmul_api::as_static_tiling(config)};
  }
  static constexpr ascsim::matmul_api::ObjectKind kind() {
    return ASCSIM_VALUE_OF(constant_kind());
  }
  static constexpr ascsim::matmul_api::RunRequest engine() {
    return ascsim::matmul_api::engine_for<SrcAT, SrcBT, DstT, BiasT>();
  }
  static constexpr Waiting waiting(bool sync, bool later) {
    return sync ? Waiting::now : later ? Waiting::later : Waiting::never;
  }

  [[gnu::always_inline]] static void refuse_what_is_not_modelled(ascsim::Site site) {
    constexpr MatmulConfig options = kind().constants.cfg;
    constexpr bool has_default_policy =
        std::is_same_v<Policy<CFG_NORM>, Impl::Detail::MatmulPolicy<CFG_NORM>>;
#define ASCSIM_REFUSE_IF(condition, what) \
  if constexpr (condition) ASCSIM_NOT_MODELLED("Matmul with " what)
    ASCSIM_REFUSE_IF(!has_default_policy, "a MatmulPolicy");
    ASCSIM_REFUSE_IF(Callbacks::DataCopyOutPtr != nullptr, "a DataCopyOut callback");
    ASCSIM_REFUSE_IF(A::ibShare && B::ibShare, "IBShare for both A and B");
    ASCSIM_REFUSE_IF(C::format == CubeFormat::COLUMN_MAJOR, "a column-major C");
    ASCSIM_REFUSE_IF(options.enableMixDualMaster, "enableMixDualMaster");
    ASCSIM_REFUSE_IF(options.intraBlockPartSum, "intraBlockPartSum");
    ASCSIM_REFUSE_IF(options.isPartialOutput, "isPartialOutput");
#undef ASCSIM_REFUSE_IF
  }

  bool is_begun_ = false;
  ascsim::Site site_of_init_;
};

// On a cube core, Matmul does its own work too.
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using MatmulImpl = Matmul<A, B, C, Bias, config, Callbacks, Policy>;

}  // namespace AscendC
