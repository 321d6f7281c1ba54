// Mmad, which makes sums in L0C, and Fixpipe, which moves them out.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"

// Each mode, with the type of the sums and that of the results. The first three have no scale. Each
// of the others has a second mode with a V in front, which takes a scale for each column.
#define ASCSIM_SCALED_MODES(X)        \
  X(DEQF16, i32, f16)                 \
  X(QF322B8_PRE, f32, i8)             \
  X(REQ8, i32, i8)                    \
  X(QF322FP8_PRE, f32, f8_e4m3)       \
  X(QF322HIF8_PRE, f32, other)        \
  X(QF322HIF8_PRE_HYBRID, f32, other) \
  X(QS322BF16_PRE, i32, bf16)         \
  X(QF322F16_PRE, f32, f16)           \
  X(QF322BF16_PRE, f32, bf16)         \
  X(QF322F32_PRE, f32, f32)

#define ASCSIM_ENUMERATORS(name, source, result) name, V##name,
enum QuantMode_t : std::uint8_t {
  NoQuant,
  F322F16,
  F322BF16,
  ASCSIM_SCALED_MODES(ASCSIM_ENUMERATORS)
};
#undef ASCSIM_ENUMERATORS

namespace AscendC {
enum class CO2Layout : std::uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
}

namespace ascsim::abi::cube {

struct Product {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t unit_flag = 0;
  bool starts_at_zero = true;
  bool starts_at_bias = false;  // unless it starts at zero; with neither, it adds to L0C
  bool aligns_k = false;
  bool disables_gemv = false;
};
// Without `bias`, the bias is at the start of BT.
void multiply(const LocalRef& sums, const LocalRef& left, const LocalRef& right,
              const LocalRef* bias, const Product& product, Site site);

enum class MatrixMode : std::uint8_t { hf32, hf32_ties_to_zero, row_major };
void set_mode(const char* call, MatrixMode mode, bool on, Site site);

// Several matrices that one Fixpipe moves.
struct MatrixSeries {
  std::int64_t count = 1;
  std::int64_t source_stride = 0;       // in rows of 16 sums
  std::int64_t destination_stride = 0;  // in elements
};

struct SumBlock {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t source_stride = 0;       // between columns of fractals, in rows of 16 sums
  std::int64_t destination_stride = 0;  // in elements, unless `stride_counts_blocks`
  AscendC::CO2Layout layout = AscendC::CO2Layout::ROW_MAJOR;
  bool stride_counts_blocks = false;
  QuantMode_t quantisation = NoQuant;
  bool relu = false;
  bool splits_channels = false;
  std::int64_t unit_flag = 0;

  // DataCopy takes these from the registers that the setters below fill.
  bool uses_registers = false;
  std::uint64_t scale = 0;
  const LocalRef* scales = nullptr;  // in L1
  MatrixSeries matrices{};

  std::int64_t source_row_stride = 1;  // for COLUMN_MAJOR
  bool to_ub = false;
  std::int64_t dual_destination = 0;  // 1 halves the rows, and 2 the columns
  std::int64_t sub_block = 0;
};
void move_sums(const GmRef& to, const LocalRef& from, const SumBlock& block, Site site);
void move_sums(const LocalRef& to, const LocalRef& from, const SumBlock& block, Site site);

// On the 2201 the source stride counts fractals here.
void set_matrix_series(const MatrixSeries& matrices, Site site);
void set_scale(std::uint64_t word, Site site);
// `scales` is null to leave them as they are.
void set_scales(const LocalRef* scales, bool clears_unit_flags, Site site);

}  // namespace ascsim::abi::cube
