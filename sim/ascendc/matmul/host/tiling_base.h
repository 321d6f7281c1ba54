// What the three tiling classes of the host share. A setter returns 0, or -1 for a bad argument.
#pragma once

#include <cstdio>
#include <tuple>

#include "sim/ascendc/kernel_tiling/cube_tiling.h"
#include "sim/ascendc/matmul/host/core_tiler.h"
#include "sim/ascendc/matmul/host/terms.h"

namespace matmul_tiling {

class MatmulApiTilingBase {
 protected:
  using Extents = ascsim::matmul_api::Extents;
  using Int = std::int32_t;

 public:
  MatmulApiTilingBase() : MatmulApiTilingBase(platform_ascendc::PlatformAscendC()) {}
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
    using platform_ascendc::CoreMemType;
    const auto size = [&](CoreMemType memory) {
      std::uint64_t bytes = 0;
      platform.GetCoreMemSize(memory, bytes);
      return static_cast<std::int64_t>(bytes);
    };
    room_ = chip_ = {size(CoreMemType::L1),   size(CoreMemType::L0_A), size(CoreMemType::L0_B),
                     size(CoreMemType::L0_C), size(CoreMemType::BT),   size(CoreMemType::UB)};
  }
  explicit MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase() {
    const auto size = [](std::uint64_t bytes) { return static_cast<std::int64_t>(bytes); };
    room_ = chip_ = {size(platform.l1Size),  size(platform.l0ASize), size(platform.l0BSize),
                     size(platform.l0CSize), chip_.bias_table,       size(platform.ubSize)};
  }
  virtual ~MatmulApiTilingBase() = default;

  Int SetAType(TPosition /*position*/, CubeFormat format, DataType type, bool transposed = false) {
    a_ = {bits_of(type), transposed != (format == CubeFormat::COLUMN_MAJOR)};
    return a_.bits > 0 ? 0 : -1;
  }
  Int SetBType(TPosition /*position*/, CubeFormat format, DataType type, bool transposed = false) {
    b_ = {bits_of(type), transposed == (format == CubeFormat::COLUMN_MAJOR)};
    return b_.bits > 0 ? 0 : -1;
  }
  Int SetCType(TPosition position, CubeFormat /*format*/, DataType type) {
    const bool is_in_ub = position >= TPosition::VECIN && position <= TPosition::VECCALC;
    ub_result_bytes_ = is_in_ub ? bits_of(type) / 8 : 0;
    return bits_of(type) > 0 ? 0 : -1;
  }
  Int SetBiasType(TPosition /*position*/, CubeFormat /*format*/, DataType type) {
    bias_bytes_ = bits_of(type) / 8;
    return bias_bytes_ > 0 ? 0 : -1;
  }
  Int EnableBias(bool enabled = false) { return set(has_bias_, enabled); }
  Int SetBias(bool enabled = false) { return EnableBias(enabled); }
  Int SetDequantType(DequantType type) {
    return set(scales_by_column_, type == DequantType::TENSOR);
  }

  Int SetShape(Int m, Int n, Int k) { return set(shape_, {m, n, k}); }
  Int SetOrgShape(Int m, Int n, Int k) { return SetOrgShape(m, n, k, k); }
  Int SetOrgShape(Int m, Int n, Int ka, Int kb) {
    whole_kb_ = kb;
    return set(whole_, {m, n, ka});
  }
  Int SetFixSplit(Int baseM = -1, Int baseN = -1, Int baseK = -1) {
    const auto is_valid = [](Int size) { return size == -1 || (size > 0 && size % 16 == 0); };
    if (!is_valid(baseM) || !is_valid(baseN) || !is_valid(baseK)) return -1;
    return set(fixed_base_, {std::max(baseM, 0), std::max(baseN, 0), std::max(baseK, 0)});
  }
  Int SetBufferSpace(Int l1 = -1, Int l0c = -1, Int ub = -1, Int biasTable = -1) {
    if (std::min({l1, l0c, ub, biasTable}) < -1) return -1;
    const auto part = [](std::int64_t bytes, std::int64_t all) {
      return bytes == -1 ? all : std::min(bytes, all);
    };
    return set(room_, {part(l1, chip_.l1), chip_.l0a, chip_.l0b, part(l0c, chip_.l0c),
                       part(biasTable, chip_.bias_table), part(ub, chip_.ub)});
  }
  Int SetTraverse(MatrixTraverse traverse) { return set(traverse_, traverse); }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    if (params.traverse != MatrixTraverse::NOSET) traverse_ = params.traverse;
    if (params.scheduleType == ScheduleType::N_BUFFER_33) lacks("ScheduleType::N_BUFFER_33");
  }
  void SetMatmulConfigParams(Int type = 1, bool cachesUb = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverse = MatrixTraverse::NOSET,
                             bool convertsByVector = false) {
    SetMatmulConfigParams(MatmulConfigParams(type, cachesUb, schedule, traverse, convertsByVector));
  }

  Int SetALayout(Int b, Int s, Int n, Int g, Int d) { return set(a_axes_, {b, s, n, g, d}); }
  Int SetBLayout(Int b, Int s, Int n, Int g, Int d) { return set(b_axes_, {b, s, n, g, d}); }
  Int SetCLayout(Int b, Int s, Int n, Int g, Int d) { return set(c_axes_, {b, s, n, g, d}); }
  Int SetBatchNum(Int batch) { return set(batch_, batch); }
  Int SetBatchInfoForNormal(Int batchA, Int batchB, Int m, Int n, Int k) {
    a_axes_ = {batchA, m, 1, 1, k};
    b_axes_ = {batchB, n, 1, 1, k};
    c_axes_ = {std::max(batchA, batchB), m, 1, 1, n};
    return SetBatchNum(std::max(batchA, batchB));
  }

  // The vendor's tiler ignores these two as well.
  Int SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  Int SetSplitRange(Int = -1, Int = -1, Int = -1, Int = -1, Int = -1, Int = -1) { return 0; }
  bool EnableL1BankConflictOptimise() { return false; }

  Int SetSparse(bool is_sparse = false) { return is_sparse ? lacks("a sparse Matmul") : 0; }
  Int SetMadType(MatrixMadType type) {
    return type == MatrixMadType::MXMODE ? lacks("MxMatmul") : 0;
  }
  Int SetScaleAType(TPosition, CubeFormat, bool = false) { return lacks("MxMatmul"); }
  Int SetScaleBType(TPosition, CubeFormat, bool = false) { return lacks("MxMatmul"); }

  // Returns 0. If there is no tiling, it prints the reason to standard error and returns -1.
  std::int64_t GetTiling(TCubeTiling& tiling) {
    const Extents shape = or_else(shape_, {whole_.m, whole_.n, std::min(whole_.k, whole_kb_)});
    if (lacking_ != nullptr) return fail("ascsim does not model ", lacking_);
    if (a_.bits == 0 || b_.bits == 0) return fail("the cube cannot multiply these types");
    if (std::min({shape.m, shape.n, shape.k}) <= 0) return fail("M, N and K must be positive");
    const std::optional<Extents> share = share_of(shape);
    if (!share) return fail("no share for a core meets the given limits");
    if (fixed_base_.m > ascsim::round_up(share->m, a_.outer_unit()) ||
        fixed_base_.n > ascsim::round_up(share->n, std::max(b_.c0(), b_.outer_unit()))) {
      return fail("the block of SetFixSplit is larger than a core's share");
    }
    std::optional<bool> n_first;
    if (traverse_ != MatrixTraverse::NOSET) n_first = traverse_ == MatrixTraverse::FIRSTN;
    const std::optional<ascsim::matmul_api::CoreTiling> core =
        ascsim::matmul_api::CoreTiler({*share, fixed_base_, a_, b_, has_bias_ ? bias_bytes_ : 0,
                                       ub_result_bytes_, scales_by_column_, n_first, room_})
            .choose();
    if (!core) return fail("no base block fits the memories");
    cores_ = {ascsim::ceil_div(shape.m, share->m), ascsim::ceil_div(shape.n, share->n),
              ascsim::ceil_div(shape.k, share->k)};
    write(shape, *share, *core);
    tiling = result_;
    return 0;
  }
  Int GetBaseM() const { return result_.baseM; }
  Int GetBaseN() const { return result_.baseN; }
  Int GetBaseK() const { return result_.baseK; }

 protected:
  // The part of the product that one core computes.
  virtual std::optional<Extents> share_of(const Extents& shape) const { return shape; }

  template <class T>
  static Int set(T& setting, const T& value) {
    setting = value;
    return 0;
  }
  static Extents or_else(const Extents& given, const Extents& other) {
    return {given.m >= 0 ? given.m : other.m, given.n >= 0 ? given.n : other.n,
            given.k >= 0 ? given.k : other.k};
  }

  ascsim::matmul_api::OperandForm a_{16, false};
  ascsim::matmul_api::OperandForm b_{16, true};
  Extents fixed_base_;
  Extents cores_;  // along each axis; 0 before GetTiling
  TCubeTiling result_{};

 private:
  struct Axes {
    Int b = 0, s = 0, n = 0, g = 0, d = 0;
  };

  // 0 for a type that Matmul does not take.
  static int bits_of(DataType type) {
    // Where a kernel shares the file, the types' names are macros. So this goes by their codes.
    constexpr std::pair<int, int> kBitsByCode[] = {{0, 32},  {1, 16}, {2, 8},  {3, 32}, {4, 8},
                                                   {27, 16}, {29, 4}, {34, 8}, {35, 8}, {36, 8}};
    for (const auto& [code, bits] : kBitsByCode) {
      if (code == static_cast<int>(type)) return bits;
    }
    return 0;
  }

  Int lacks(const char* feature) {
    lacking_ = feature;
    return -1;
  }
  static std::int64_t fail(const char* reason, const char* detail = "") {
    std::fprintf(stderr, "MatmulApi Tiling: %s%s\n", reason, detail);
    return -1;
  }

  void write(const Extents& shape, const Extents& share,
             const ascsim::matmul_api::CoreTiling& core) {
    TCubeTiling& t = result_ = {};
    const Extents whole = or_else(whole_, shape);
    t.usedCoreNum = cores_.m * cores_.n * cores_.k;
    std::tie(t.M, t.N, t.Ka) = std::tie(whole.m, whole.n, whole.k);
    t.Kb = whole_kb_ >= 0 ? whole_kb_ : shape.k;
    std::tie(t.singleCoreM, t.singleCoreN, t.singleCoreK) = std::tie(share.m, share.n, share.k);
    std::tie(t.baseM, t.baseN, t.baseK) = std::tie(core.base.m, core.base.n, core.base.k);
    std::tie(t.stepM, t.stepKa, t.depthA1) =
        std::tie(core.a.outer_step, core.a.depth_step, core.a.blocks);
    std::tie(t.stepN, t.stepKb, t.depthB1) =
        std::tie(core.b.outer_step, core.b.depth_step, core.b.blocks);
    t.dbL0A = core.doubles_l0a ? 2 : 1;
    t.dbL0B = core.doubles_l0b ? 2 : 1;
    t.dbL0C = core.doubles_l0c ? 2 : 1;
    t.iterateOrder = core.n_first;
    t.isBias = has_bias_;
    t.shareL1Size = t.depthA1 * a_.block_bytes(t.baseM, t.baseK) +
                    t.depthB1 * b_.block_bytes(t.baseN, t.baseK) +
                    ascsim::matmul_api::row_bytes(t.baseN, has_bias_ ? bias_bytes_ : 0) +
                    ascsim::matmul_api::row_bytes(t.baseN, scales_by_column_ ? 8 : 0);
    t.shareL0CSize = t.dbL0C * ascsim::matmul_api::sum_bytes(a_, b_, t.baseM, t.baseN);
    t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
    t.BatchNum = batch_;
    const auto axes = [](const Axes& of) { return std::tie(of.b, of.s, of.n, of.g, of.d); };
    std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) =
        axes(a_axes_);
    std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) =
        axes(b_axes_);
    std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
        axes(c_axes_);
  }

  ascsim::matmul_api::CubeRoom chip_, room_;
  Extents shape_{-1, -1, -1};
  Extents whole_{-1, -1, -1};
  std::int64_t whole_kb_ = -1;
  std::int64_t bias_bytes_ = 4;
  std::int64_t ub_result_bytes_ = 0;
  bool has_bias_ = false;
  bool scales_by_column_ = false;
  MatrixTraverse traverse_ = MatrixTraverse::NOSET;
  Axes a_axes_, b_axes_, c_axes_;
  Int batch_ = 0;
  const char* lacking_ = nullptr;
};

}  // namespace matmul_tiling
