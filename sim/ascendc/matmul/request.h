// One piece of work for a cube core, with all that it needs. A Matmul object on a cube core runs
// its requests itself. One on a vector core sends them to the server.
#pragma once

#include "sim/abi/matmul.h"
#include "sim/ascendc/kernel_tiling/cube_tiling.h"
#include "sim/ascendc/matmul/sizes.h"
#include "sim/ascendc/matmul/types.h"

namespace ascsim::matmul_api {

// An input that lies in GM or, if `in_l1`, on the cube core already.
struct Source {
  abi::GmRef gm;
  abi::LocalRef l1;
  bool is_set = false;
  bool in_l1 = false;

  void advance(int64_t bytes) {
    gm = gm.advanced(bytes);
    l1 = l1.advanced(bytes);
  }
};

// A or B.
struct Factor {
  Source source;
  OperandForm form;
  bool is_nz = false;
  int64_t pitch = 0;  // for ND, the elements in a row; for NZ, the rows in a column of fractals
  int64_t outer = 0;  // the M or N of this product
  int64_t base = 0;   // baseM or baseN
  Caching caching;
  bool doubles_l0 = false;
  CopyIn copy_in = nullptr;

  int64_t outer_blocks() const { return ceil_div(outer, base); }
  int64_t outer_of(int64_t block) const { return std::min(base, outer - block * base); }
};

// Where the blocks of C go.
struct Destination {
  abi::GmRef gm;
  int64_t pitch = 0;  // as Factor's. With 0, the blocks are packed one after another.
  uint8_t atomic = 0;
};

// The layout of C.
struct ResultForm {
  CubeFormat format = CubeFormat::ND;
  int64_t element_bytes = 4;
  bool splits_channels = false;

  bool is_nz() const { return format == CubeFormat::NZ; }
  int64_t c0() const { return splits_channels ? 8 : element_bytes == 1 ? 32 : 16; }
  int64_t pitch(int64_t rows, int64_t columns) const {
    if (is_nz()) return round_up(rows, kFractalRows);
    return format == CubeFormat::ND_ALIGN ? round_up(columns, kBlockBytes / element_bytes)
                                          : columns;
  }
  int64_t offset_bytes(int64_t row, int64_t column, int64_t pitch) const {
    return (is_nz() ? column * pitch + row * c0() : row * pitch + column) * element_bytes;
  }
  int64_t packed_bytes(int64_t rows, int64_t columns) const {
    return pitch(rows, columns) * (is_nz() ? round_up(columns, c0()) : rows) * element_bytes;
  }
};

// A base block of C: its place in blocks, and its size in elements.
struct Block {
  int64_t row = 0;
  int64_t column = 0;
  int64_t rows = 0;
  int64_t columns = 0;
};

// Several products of one shape. Strides are in bytes.
struct Batch {
  int64_t count = 1;
  int64_t a_repeats = 1;  // how many products in a row share one A
  int64_t b_repeats = 1;
  int64_t a_stride = 0;
  int64_t b_stride = 0;
  int64_t c_stride = 0;
  int64_t bias_stride = 0;
};

struct Request {
  enum class Kind : uint8_t {
    multiply,  // computes blocks, and writes each out
    keep,      // computes one block, and leaves it in L0C
    collect,   // writes out the block that was kept
    settle,    // only replies, once the earlier requests have read their inputs
    end,
  };
  enum class Reply : uint8_t { none, at_end, each_block };
  enum class Scaling : uint8_t { none, scalar, by_column };

  int64_t blocks() const { return a.outer_blocks() * b.outer_blocks(); }
  // The blocks in the order of Iterate.
  Block block(int64_t index) const {
    const int64_t row = n_first ? index / b.outer_blocks() : index % a.outer_blocks();
    const int64_t column = n_first ? index % b.outer_blocks() : index / a.outer_blocks();
    return {row, column, a.outer_of(row), b.outer_of(column)};
  }

  Kind kind = Kind::multiply;
  Reply reply = Reply::none;
  const char* call = "";
  Site site;
  int32_t object = 0;   // its place in REGIST_MATMUL_OBJ
  uintptr_t owner = 0;  // differs between all the objects that share a cube core
  int64_t pass = 0;     // L1 keeps blocks only while the owner and this stay the same

  Factor a, b;
  int64_t depth = 0;  // K
  int64_t base_depth = 0;
  Source bias, scales;
  Scaling scaling = Scaling::none;
  uint64_t scale = 0;
  uint64_t callback_tiling = 0;
  uint64_t callback_data = 0;

  ResultForm result;
  Destination to;
  Destination also_to;      // used if it has a base
  abi::LocalRef user_sums;  // used if it has memory
  int64_t only_block = -1;  // -1 for all
  Batch batch;

  bool n_first = false;
  bool loads_panels = false;  // the MDL templates copy `step` base blocks at once
  bool doubles_l0c = false;
  bool uses_unit_flag = false;
  bool adds_to_kept = false;
  bool relu = false;
  bool hf32 = false;
  bool hf32_ties_to_zero = false;
  bool has_constant_tiling = false;
};

}  // namespace ascsim::matmul_api
